use super::*;
use crate::search::Budget;

fn lab(nodes: u64, games: usize) -> Lab<'static> {
    Lab { nodes: Some(nodes), games: Some(games), ..Lab::new(Budget::default(), 1) }
}

#[track_caller]
fn assert_finds(report: &Report, words: &str) {
    let findings: Vec<&str> = report.findings.iter().map(|finding| finding.text.as_str()).collect();
    assert!(findings.iter().any(|finding| finding.contains(words)), "no `{words}` in {findings:#?}");
}

#[test]
fn three_d_is_a_trivial_win_for_the_first_player() {
    let report = report(&Game::shipped("three-d", &[]), &lab(256, 40)).unwrap();
    assert_eq!(report.proved, Some(Value::Win { player: 0, moves: Some(7) }));
    assert_eq!(report.verdict.is_fair, Some(false));
    assert_finds(&report, "Play favours X");
    assert_finds(&report, "It is trivial");
    assert_finds(&report, "decided early");
    assert_finds(&report, "Never used in");
    assert_eq!(report.openings.all.iter().map(|opening| opening.moves.len()).max(), Some(12));
    assert_eq!((report.openings.all.len(), report.pie.evens()), (4, Some(false)));
}

#[test]
fn tit_tat_toe_is_pure_luck() {
    for seats in [2, 3] {
        let report = report(&Game::shipped("tit-tat-toe", &[("seats", seats)]), &lab(16, 24)).unwrap();
        assert_finds(&report, "pure luck");
        assert_eq!((report.verdict.rewards_thought, report.course.choices), (Some(false), Some(0.0)));
        assert!(report.course.lead_changes > Some(0.2));
        for rung in report.ladder.iter().chain(&report.against_random) {
            // The same dice for each seat leave nothing to luck either.
            assert!((rung.score.seen().unwrap() - report.even()).abs() < 1e-9);
        }
    }
}

#[test]
fn hex_rewards_thought_at_every_step() {
    let report = report(&Game::shipped("hex", &[("size", 7)]), &lab(64, 60)).unwrap();
    assert_eq!(report.ladder.iter().map(|rung| (rung.nodes, rung.against)).collect::<Vec<_>>(), [(16, 4), (64, 16)]);
    assert_finds(&report, "at every step");
    assert_eq!(report.openings.all.len(), 25);
}

#[test]
fn a_handful_of_games_supports_no_finding() {
    let report = report(&Game::shipped("reversi", &[]), &lab(16, 2)).unwrap();
    assert_eq!(report.verdict, Verdict { is_fair: None, rewards_thought: None });
    assert!(report.findings.iter().all(|finding| finding.tone == crate::play::render::board::Tone::Even));
}

#[test]
fn the_pie_rule_evens_a_win_that_has_a_drawing_opening() {
    let rules = "game \"Pick\"\nplayers X, O\nboard cells(pot)\nchoose 1..3 then add chosen to score\n\
        X wins when moves = 2 and score(X) = 3\nO wins when moves = 2 and score(X) = 1\ndraw when moves = 2";
    let plain = report(&Game::of_text(rules), &lab(256, 20)).unwrap();
    assert_finds(&plain, "would even the game: 2 is proved");
    assert_eq!((plain.verdict.is_fair, plain.strongest().unwrap().results.wins[0]), (Some(false), 20));
    let swapped = report(&Game::of_text(&format!("{rules}\nmay swap")), &lab(256, 20)).unwrap();
    assert_eq!((swapped.verdict.is_fair, swapped.strongest().unwrap().results.draws), (Some(true), 20));
}

#[test]
fn each_rule_is_counted_once_a_game() {
    let rules = "game \"Ways\" extends \"tic-tac-toe\"\nmark: place on empty & row(n) for n in 1..3\n\
        late: take mine when moves > 20";
    let usage = report(&Game::of_text(rules), &lab(16, 20)).unwrap().usage;
    let counts: Vec<_> = usage.rules.iter().map(|rule| (rule.label.as_deref().unwrap(), rule.games)).collect();
    let [("mark", marks), ("late", 0), ("three", won), ("full", drawn)] = counts[..] else { panic!("{counts:?}") };
    assert_eq!((marks, won + drawn, usage.games), (40, 40, 40));
}

#[test]
fn a_game_without_end_is_given_up() {
    let game = Game::of_text("game \"Idle\"\nplayers X, O\nboard cells(pot)\nchoose 1..2");
    let report = report(&game, &Lab { longest: 12, ..lab(4, 4) }).unwrap();
    assert_finds(&report, "4 of 4 games had not ended after 12 moves");
}
