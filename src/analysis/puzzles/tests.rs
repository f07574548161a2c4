use super::answer::only_answer;
use super::prover::{Prover, Unsure};
use super::*;
use crate::model::position::Machine;
use crate::model::rng::Rng;
use crate::model::typed::MAIN_STAGE;
use crate::search::{Budget, Root};
use crate::testing::random_rules::{SMALL_BOARDS, random_rules};
use crate::testing::small_games::{line_game, moving_game, small_game};

fn puzzles(game: &Game, turns: usize, count: usize) -> Puzzles {
    find(game, &Lab { nodes: Some(8), ..Lab::new(Budget::default(), 1) }, Wanted { turns, count }).unwrap()
}

fn session(game: &Game, moves: &str) -> Session {
    let mut session = Session::new(game.clone()).unwrap();
    session.play_text(moves).unwrap();
    session
}

/// Tries everything, and remembers nothing. `None` if that takes too long, or the rules fail.
struct Minimax {
    machine: Box<dyn Machine>,
    player: PlayerId,
    moves_left: usize,
}

impl Minimax {
    /// The moves after which the player to move wins, beginning at most so many more turns.
    fn winning_moves(root: Root, turns: usize, moves_left: usize) -> Option<Vec<Move>> {
        let machine = root.machine().ok()?;
        let mut minimax = Self { player: machine.status().to_move(), machine, moves_left };
        Some(minimax.each_move(turns, 0)?.into_iter().filter(|(_, wins)| *wins).map(|(made, _)| made).collect())
    }

    fn each_move(&mut self, turns: usize, depth: usize) -> Option<Vec<(Move, bool)>> {
        let (position, history, mut moves) =
            (self.machine.position().to_vec(), self.machine.history().len(), Vec::new());
        self.machine.moves(&mut moves);
        self.moves_left = self.moves_left.checked_sub(moves.len()).filter(|_| depth < 60)?;
        let after = |made| {
            self.machine.history().truncate(history);
            self.machine.play_from(&position, made).ok()?;
            let status = self.machine.status();
            let (is_mine, is_chance) = (status.to_move() == self.player, !self.machine.weights().is_empty());
            let wins = match (status.outcome(), turns.checked_sub((is_mine && status.stage() == MAIN_STAGE).into())) {
                (Some(outcome), _) => outcome.winner() == Some(self.player),
                (None, None) => false,
                (None, _) if status.is_out(self.player) => false,
                (None, Some(turns)) if is_mine && !is_chance => self.each_move(turns, depth + 1)?.iter().any(|it| it.1),
                (None, Some(turns)) => self.each_move(turns, depth + 1)?.iter().all(|it| it.1),
            };
            Some((made, wins))
        };
        moves.into_iter().map(after).collect()
    }
}

#[test]
fn the_prover_agrees_with_minimax_on_random_rules() {
    let (mut rng, mut compared, mut answers) = (Rng::new(13), 0, 0);
    for round in 0..400 {
        let text =
            [|rng: &mut Rng| random_rules(rng, SMALL_BOARDS), small_game, line_game, moving_game][round % 4](&mut rng);
        let Ok(game) = Game::compile(&crate::language::text::Source::new("sample.tat", None, &text), &[]) else {
            continue;
        };
        let (Ok(mut machine), mut trail) = (Root { game: &game, moves: &[] }.machine(), Vec::new()) else { continue };
        let _ = machine.playout(&mut rng, 60, Some(&mut trail));
        let moves: Vec<Move> = trail.into_iter().map(|(_, made)| made).collect();
        for (made, turns) in (0..moves.len()).rev().take(5).flat_map(|made| [(made, 1), (made, 2), (made, 3)]) {
            let root = Root { game: &game, moves: &moves[..made] };
            let Some(winning) = Minimax::winning_moves(root, turns - 1, 1500) else { continue };
            let is_sooner = turns > 1 && !Minimax::winning_moves(root, turns - 2, 1500).unwrap().is_empty();
            let machine = root.machine().unwrap();
            let is_puzzle =
                winning.len() == 1 && !is_sooner && machine.move_count() > 1 && machine.weights().is_empty();
            let (mut prover, place) = Prover::new(root, &Budget::default()).unwrap();
            let found = only_answer(&mut prover, &place, turns, moves[made]);
            assert_eq!(found, Ok(is_puzzle.then(|| winning[0])), "{text}\n{turns} after {:?}", root.moves);
            (compared, answers) = (compared + 1, answers + usize::from(is_puzzle));
        }
    }
    assert!(compared > 200 && answers > 5, "{compared} {answers}");
}

#[test]
fn each_puzzle_has_one_answer_and_a_line_that_wins_on_its_last_turn() {
    let games = [
        ("tic-tac-toe", 2),
        ("misere", 2),
        ("vanishing", 3),
        ("connect-four", 2),
        ("three-player", 2),
        ("two-part", 2),
    ];
    for (name, turns) in games {
        let game = Game::shipped(name, &[]);
        let found = puzzles(&game, turns, 1).all;
        assert_eq!(found.len(), 1, "{name}");
        for Puzzle { moves, answer, line, player, position, .. } in found {
            let root = Root { game: &game, moves: &moves };
            assert_eq!(root.machine().unwrap().position(), position);
            assert_eq!(Minimax::winning_moves(root, turns - 1, usize::MAX), Some(vec![answer]), "{name}");
            assert_eq!(Minimax::winning_moves(root, turns - 2, usize::MAX), Some(vec![]), "{name}");
            let (mut machine, mut begun) = (root.machine().unwrap(), 0);
            for made in &line {
                begun += usize::from(machine.status().to_move() == player);
                machine.play(*made).unwrap();
            }
            assert_eq!((line[0], begun), (answer, turns), "{name}");
            assert_eq!(machine.status().outcome().and_then(|outcome| outcome.winner()), Some(player));
        }
    }
}

#[test]
fn mirror_images_are_one_puzzle() {
    // Nothing in these rules is symmetric, but the boards still look alike.
    let lopsided =
        Game::of_text("game \"A\" extends \"tic-tac-toe\"\nmark: place on empty then add x(to) * y(to) to score");
    for game in [Game::shipped("tic-tac-toe", &[]), lopsided] {
        let mut seen = Seen::new(&game);
        let is_new = ["a1 b1", "a1 a2", "c3 c2", "a1 c1"].map(|moves| seen.insert(session(&game, moves).position()));
        assert_eq!(is_new, [true, false, false, true]);
    }
}

#[test]
fn a_win_that_repetition_would_spoil_is_no_answer() {
    let rules = "game \"Shuffle\"\nplayers X, O\nboard grid(4, 2)\nstart X on b1\nstart O on a2\n\
        move mine to step(from, left | right)\nX wins when d1 in X\ndraw when repeated(2)";
    let game = Game::of_text(rules);
    let answer = |moves: &str| {
        let session = session(&game, moves);
        let (mut prover, place) = Prover::new(session.root(), &Budget::default()).unwrap();
        only_answer(&mut prover, &place, 2, session.legal()[0]).unwrap().map(|made| made.written(&game.rules))
    };
    assert_eq!(answer("").as_deref(), Some("b1-c1"));
    assert_eq!(answer("b1-c1 a2-b2 c1-b1 b2-c2").as_deref(), None);
    assert_eq!(answer("b1-a1 a2-b2 a1-b1 b2-c2").as_deref(), Some("b1-c1"));
}

#[test]
fn chance_defends_and_a_turn_without_end_is_left_alone() {
    let dice = "game \"Dice\"\nplayers X, O\nboard cells(pot)\nchoose 1..3 then add chosen to score, continue luck\n\
        stage luck { chance choose 0..1 then add chosen to score }\nwin when score >= 4 and moves % 2 = 0\ndraw when moves > 8";
    let endless = "game \"Endless\"\nplayers X, O\nboard cells(pot)\nchoose 1..2 then continue more\n\
        stage more { choose 1..2 then continue more }";
    let answer = |rules: &str, moves: &str| {
        let session = session(&Game::of_text(rules), moves);
        let (mut prover, place) = Prover::new(session.root(), &Budget::default()).unwrap();
        only_answer(&mut prover, &place, 1, session.legal()[0]).map(|found| found.map(|it| it.written(session.rules())))
    };
    assert_eq!(answer(dice, ""), Ok(None));
    assert_eq!(answer(dice, "1 0 1 0"), Ok(Some("3".to_owned())));
    assert_eq!(answer(endless, ""), Err(Unsure));
}

#[test]
fn a_game_of_luck_has_no_puzzles() {
    let found = puzzles(&Game::shipped("tit-tat-toe", &[]), 1, 1);
    assert!(found.all.is_empty() && found.has_run_dry);
}

#[test]
fn moves_are_judged() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let judged = |before: &str, turns, tried: &str| {
        let chosen = *session(&game, &format!("{before} {tried}")).moves().last().unwrap();
        judge(session(&game, before).root(), turns, chosen, &Budget::default())
    };
    let Judgement::Wrong { escape: Some(escape) } = judged("a1 b1 b2 c3", 2, "c1") else { panic!() };
    assert_eq!(escape.written(&game.rules), "a3");
    assert!(
        matches!(judged("a1 b1 b2 c3", 2, "a2"), Judgement::Right { replies, turns_left: 1 } if replies.len() == 1)
    );
    assert_eq!(judged("a1 b1 b2 c3 a2 a3", 1, "c2"), Judgement::Solved { replies: vec![] });
    assert_eq!(judged("a1 b1 b2 c3 a2 a3", 1, "b3"), Judgement::Wrong { escape: None });
    let session = session(&game, "a1 b1 b2 c3");
    assert_eq!(winning_line(session.root(), 2, &Budget::default()).map(|line| line.len()), Some(3));
}
