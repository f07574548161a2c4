//! Every search's proofs, against plain minimax on seeded random small games.

use super::alpha_beta::Aim;
use super::*;
use crate::model::typed::PlayerId;
use crate::search::learning::tests::nonsense;
use crate::search::perft::perft;
use crate::testing::random_rules::{SMALL_BOARDS, random_rules};

const ROUNDS: usize = 160;
/// Minimax goes no deeper, and a longer claim is left unchecked.
const DEEPEST: u32 = 6;

/// A small game of placing, sliding or capturing.
fn plain_rules(rng: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[rng.below(choices.len())];
    let players = pick(&["X, O", "X, O", "X, O", "X, O, Z"]);
    let board = pick(&["grid(3, 3)", "grid(4, 2)", "torus(3, 3)", "hex(3, 3)", "triangle(4)"]);
    let moves = pick(&[
        "place on empty",
        "place on empty then again if x(to) = 2",
        "place on empty then change flanked(to) into me",
        "place on empty & (row(1) | step(filled))",
        "hand 2\nplace on empty\nmove mine to step(from) & empty when hand = 0",
        "start on home(1)\nmove mine to step(from) - mine",
        "hand 3\nplace on empty\nmust move mine to jump(from, theirs) & empty then remove between(from, to)",
    ]);
    let goal = pick(&[
        "win when mine has line(3)",
        "win when mine has line(3)",
        "lose when mine has line(2)",
        "win when mine has line(3)\nlose when mine has [{a1, b1}, {a2, b2}]",
        "win when connects(mine, column(1), column(3))",
        "win when to in edge(forward) and moves > 3",
    ]);
    let stuck =
        pick(&["lose when stuck", "draw when stuck", "pass when stuck\nhighest count(mine) wins when everyone stuck"]);
    let repeated = pick(&["", "draw when repeated(2)", "draw when repeated(3)", "lose when repeated(2)"]);
    format!("game \"Random\"\nplayers {players}\nboard {board}\n{moves}\n{goal}\n{stuck}\n{repeated}\n")
}

/// Whether `player` can force a position that is `wanted` within so many moves, against the others and chance.
fn can_force(machine: &mut dyn Machine, player: PlayerId, moves: u32, wanted: &dyn Fn(&dyn Machine) -> bool) -> bool {
    if wanted(machine) || moves == 0 || machine.move_count() == 0 {
        return wanted(machine);
    }
    let (position, history) = (machine.position().to_vec(), machine.history().len());
    let (is_own_turn, choices) = (machine.status().to_move() == player && machine.weights().is_empty(), legal(machine));
    let succeeds = |choice| {
        machine.history().truncate(history);
        machine.play_from(&position, choice).unwrap();
        can_force(machine, player, moves - 1, wanted)
    };
    if is_own_turn { choices.into_iter().any(succeeds) } else { choices.into_iter().all(succeeds) }
}

struct Case<'a> {
    start: Start<'a>,
    /// For each legal move, who can force a win by it and how soon, as far as minimax sees.
    truth: Vec<(Move, Option<(PlayerId, u32)>)>,
}

impl<'a> Case<'a> {
    fn new(root: Root<'a>) -> Self {
        let (start, mut machine) = Start::new(root, &mut Played::default()).unwrap();
        let choices = legal(&*machine);
        let mut forced_win = |choice| {
            let mut attempts =
                (1..=DEEPEST).flat_map(|moves| (0..root.game.rules.seats).map(move |player| (player, moves)));
            attempts.find(|&(player, moves)| {
                start.play(&mut *machine, choice).unwrap();
                let has_won = |machine: &dyn Machine| machine.status().outcome() == Some(Outcome::Win(player));
                can_force(&mut *machine, player, moves - 1, &has_won)
            })
        };
        let truth = choices.into_iter().map(|choice| (choice, forced_win(choice))).collect();
        Self { start, truth }
    }

    /// Checks what is claimed of each move, and counts the claims.
    fn check(&self, claims: &[(Move, Prospect)], context: &str) -> usize {
        for (choice, claim) in claims {
            let truth = self.truth.iter().find(|(legal, _)| legal == choice).unwrap().1;
            let is_borne_out = |by_me: bool, claimed: Option<u32>| match truth {
                Some((winner, moves)) => (winner == self.start.me) == by_me && moves <= claimed.unwrap_or(u32::MAX),
                None => claimed.is_none_or(|claimed| claimed > DEEPEST),
            };
            let holds = match *claim {
                Prospect::Win(moves) => is_borne_out(true, moves),
                Prospect::Loss(moves) if self.start.is_duel => is_borne_out(false, moves),
                // Among three, a player who drops out has lost before anyone has won.
                Prospect::Loss(_) => truth.is_none_or(|(winner, _)| winner != self.start.me),
                Prospect::Draw => truth.is_none(),
                Prospect::Odds { .. } | Prospect::Estimate(_) => true,
            };
            assert!(holds, "{choice:?} is claimed to be {claim:?}, but is {truth:?}\n{context}");
        }
        claims.iter().filter(|(_, claim)| claim.is_proven()).count()
    }

    fn quickest_win(&self) -> Option<u32> {
        self.truth
            .iter()
            .filter_map(|(_, truth)| *truth)
            .filter(|(winner, _)| *winner == self.start.me)
            .map(|it| it.1)
            .min()
    }

    /// What one search finds by itself.
    fn claims(&self, search: impl FnOnce(&mut Candidates) -> u64) -> Vec<(Move, Prospect)> {
        let mut candidates = Candidates::new(self.truth.iter().map(|(choice, _)| *choice).collect(), &mut Rng::new(1));
        search(&mut candidates);
        candidates.decision(0).moves
    }
}

#[test]
fn proofs_agree_with_minimax() {
    let (mut rng, mut proofs) = (Rng::new(11), [0; 5]);
    for round in 0..ROUNDS {
        let is_plain = round % 4 != 3;
        let text = if is_plain { plain_rules(&mut rng) } else { random_rules(&mut rng, SMALL_BOARDS) };
        let game = Game::of_text(&text);
        let mut moves = random_game(&game, 12, &mut rng);
        moves.truncate(moves.len().saturating_sub(1 + rng.below(5)));
        let root = Root { game: &game, moves: &moves };
        let is_small = matches!(perft(root, DEEPEST as usize + 1, &nodes(1000)), Ok(Some(counts)) if counts[0] > 0);
        if !is_small || !machine_after(&game, &moves).weights().is_empty() {
            continue;
        }
        let (case, context) = (Case::new(root), format!("{text}after {moves:?}"));
        let (start, every_move) = (&case.start, rng.below(2) == 0);
        let budget = Budget { threads: 1 + round % 3, ..nodes(1500) };
        let insight = if is_plain { Insight::of(&game, &budget) } else { None };
        // However wrong what was learnt is, the proofs must hold.
        let known = nonsense(&game, &mut Rng::new(round as u64));
        let run_alpha_beta = |aim, knowledge| {
            let settings = alpha_beta::Settings {
                aim,
                insight: insight.as_ref(),
                knowledge,
                every_move,
                adventurous: round % 5 == 0,
                depth: None,
                seed: 1,
            };
            case.claims(|candidates| alpha_beta::search(start, settings, &budget, candidates, &|_, _| {}))
        };
        let few = Budget { nodes: Some(if is_plain { 2400 } else { 400 }), ..budget.clone() };
        let claims = [
            run_alpha_beta(Aim::Proofs, None),
            // The solver, which is slow on wild rules, is tried on them by its own tests.
            if is_plain {
                decide(&game, &moves, &nodes(1000), Request { every_move, ..seeded(1) }).moves
            } else {
                Vec::new()
            },
            run_alpha_beta(Aim::Play, None),
            run_alpha_beta(Aim::Play, Some(&known)),
            case.claims(|candidates| monte_carlo::search(start, every_move, &few, &mut rng, candidates, &|_, _| {})),
        ];
        for (search, claims) in claims.iter().enumerate() {
            proofs[search] += case.check(claims, &format!("search {search} of {context}"));
        }
        if let Some(moves) = case.quickest_win().filter(|_| is_plain) {
            assert_eq!([claims[0][0].1, claims[1][0].1], [Prospect::Win(Some(moves)); 2], "{context}");
        }
    }
    assert!(proofs.iter().all(|proofs| *proofs > ROUNDS / 2), "{proofs:?}");
}

/// On a roomy board a learnt search drops most moves unseen, and with bad knowledge the only defence among them.
#[test]
fn moves_that_are_sifted_out_still_count_against_a_proof() {
    let game =
        Game::of_text("game \"Roomy\"\nplayers X, O\nboard grid(9, 9)\nplace on empty\nwin when mine has line(4)");
    let mut checked = 0;
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (known, mut moves) = (nonsense(&game, &mut rng), random_game(&game, 16, &mut rng));
        moves.pop();
        let (start, mut machine) = Start::new(Root { game: &game, moves: &moves }, &mut Played::default()).unwrap();
        let mut candidates = Candidates::new(legal(&*machine), &mut rng);
        let settings = alpha_beta::Settings {
            aim: Aim::Play,
            insight: None,
            knowledge: Some(&known),
            every_move: true,
            adventurous: false,
            depth: Some(3),
            seed,
        };
        alpha_beta::search(&start, settings, &nodes(20_000), &mut candidates, &|_, _| {});
        for (choice, claim) in candidates.decision(0).moves {
            let (winner, length) = match claim {
                Prospect::Win(Some(length @ ..=3)) => (start.me, length),
                Prospect::Loss(Some(length @ ..=4)) => (1 - start.me, length),
                _ => continue,
            };
            start.play(&mut *machine, choice).unwrap();
            let has_won = |machine: &dyn Machine| machine.status().outcome() == Some(Outcome::Win(winner));
            assert!(
                can_force(&mut *machine, winner, length - 1, &has_won),
                "{choice:?} is no {claim:?} after {moves:?}"
            );
            checked += 1;
            if checked % 12 == 0 {
                break;
            }
        }
    }
    assert!(checked > 10, "{checked}");
}
