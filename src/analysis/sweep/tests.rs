use super::*;

fn swept(game: &Game, axes: &[&str], games: usize) -> Result<Sweep, Vec<Diagnostic>> {
    let axes: Vec<Axis> = axes.iter().map(|text| Axis::read(text).unwrap()).collect();
    sweep(game, &axes, &Lab { nodes: Some(8), games: Some(games), ..Lab::new(Budget::default(), 1) })
}

fn written(axis: &Axis) -> String {
    format!("{}={}", axis.name, axis.values.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
}

#[test]
fn values_are_ranges_and_lists() {
    let read = |text| Axis::read(text).map(|axis| written(&axis));
    assert_eq!(read(" n = -1..1, 5,0").as_deref(), Ok("n=-1,0,1,5"));
    assert_eq!(read("on=yes,false").as_deref(), Ok("on=true,false"));
    for wrong in ["n", "=3", "n=", "n=3..", "n=5..3", "n=1,,2", "n=x", "n=0..9223372036854775807"] {
        assert!(read(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn without_values_the_ranges_are_tried_round_the_defaults() {
    let declared = |game: Game| Axis::declared(&game.rules).iter().map(written).collect::<Vec<_>>();
    assert_eq!(declared(Game::shipped("mnk", &[])), ["width=3,4,5", "height=3,4,5", "length=3,4,5"]);
    let options = "option low = 1 in 1..4\noption flag = true\noption free = 7";
    assert_eq!(
        declared(Game::of_text(&format!("game \"A\" extends \"tic-tac-toe\"\n{options}"))),
        ["low=1,2,3,4", "flag=false,true"]
    );
    assert_eq!(swept(&Game::shipped("tic-tac-toe", &[]), &[], 1).unwrap().rows.len(), 1);
}

#[test]
fn the_classic_table_is_proved_and_the_draws_come_first() {
    let sweep = swept(&Game::shipped("mnk", &[]), &["width=3..4", "height=2..3", "length=3"], 2).unwrap();
    let rows: Vec<_> =
        sweep.rows.iter().map(|row| (sweep.name_of(row), row.trial.as_ref().unwrap().summary())).collect();
    assert!(rows[..3].iter().all(|(_, summary)| summary == "draw"), "{rows:?}");
    assert_eq!(rows[3], ("width=4 height=3".to_owned(), "X wins".to_owned()));
}

#[test]
fn a_sample_is_ranked_by_what_it_shows() {
    // The wide choice of numbers keeps the solver out, and `bias` decides the game by a lottery.
    let rules = "game \"Lottery\"\noption bias = 5 in 0..10\nplayers X, O\nboard cells(pot)\nvar drawn = 0\n\
        chance choose 0..999 then set drawn = drawn * 1000 + chosen\n\
        X wins when moves = 4 and drawn % 10 < bias\nO wins when moves = 4";
    let sweep = swept(&Game::of_text(rules), &["bias=1,5,8"], 400).unwrap();
    let rows: Vec<_> =
        sweep.rows.iter().map(|row| (sweep.name_of(row), row.trial.as_ref().unwrap().summary())).collect();
    let expected = [("bias=5", "even"), ("bias=8", "favours X"), ("bias=1", "favours O")];
    assert_eq!(rows, expected.map(|(name, summary)| (name.to_owned(), summary.to_owned())));
}

#[test]
fn a_setting_that_breaks_the_rules_spoils_only_its_own_row() {
    let game = Game::of_text(
        "game \"A\" extends \"tic-tac-toe\"\noption n = 1 in 0..1\nmark: place on empty then add 6 / (n + moves) to score",
    );
    let sweep = swept(&game, &[], 2).unwrap();
    assert_eq!(sweep.rows.iter().map(|row| row.trial.is_ok()).collect::<Vec<_>>(), [true, false]);
    assert_eq!(swept(&game, &["n=0..2"], 2).err().unwrap()[0].code, Code::BadOption);
    assert_eq!(swept(&game, &["n=0", "n=1"], 2).err().unwrap()[0].code, Code::Usage);
}
