//! Says why a rule never applies.

use std::sync::Arc;

use foldhash::HashMap;

use super::Rule;
use super::proofs::Proof;
use crate::analysis::check::explore::{Allowance, Coverage, Exploration};
use crate::analysis::check::findings::with_game;
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::{abridged, counted, listed, quoted};
use crate::model::plain::Referee;
use crate::model::position::{Duplicates, Machine, Move};
use crate::model::rng::Rng;
use crate::model::typed::{Demand, Op, Priority, Rules, Trigger, Uses};
use crate::search::Meter;
use crate::search::Root;

/// How many endings get a search for a game that shows what comes before them.
const MOST_SEARCHES: usize = 4;

pub(super) fn warnings(
    game: &Game,
    dead: &[Rule],
    proofs: &HashMap<Rule, Proof>,
    allowance: &Allowance,
) -> Vec<Diagnostic> {
    let rules = &*game.rules;
    let mut searches = 0..MOST_SEARCHES;
    let warning = |rule: &Rule| {
        let location = &rule.origin(rules).location;
        let (proof, name) = (proofs.get(rule).copied(), named(rules, *rule));
        let never =
            |what: &str| Diagnostic::new(Code::NeverApplies, format!("{name} never {what}")).at(location.clone());
        match (*rule, proof) {
            (Rule::Move(index), _) => never("gives a move").help(about_a_move(rules, index, proof)),
            (Rule::Leave(index), _) => never("rules out a move").help(about_a_demand(rules, index)),
            (Rule::Ending(index), None | Some(Proof::Behind(_))) => {
                let example = searches.next().and_then(|_| overruled(game, index, allowance));
                match (example, proof) {
                    (Some((rival, moves)), _) => with_game(behind(never("applies"), rules, rival), game, &moves),
                    (None, Some(Proof::Behind(rival))) => behind(never("applies"), rules, rival),
                    (None, _) => never("applies").help(about_an_ending(rules, index)),
                }
            }
            (Rule::Ending(index), _) if matches!(rules.terms[rules.endings[index].condition].op, Op::Repeated(_)) => {
                never("applies").help(about_an_ending(rules, index))
            }
            (Rule::Ending(_), Some(proof)) => never("applies").help(about_a_proof(rules, proof)),
        }
    };
    dead.iter().map(warning).collect()
}

fn named(rules: &Rules, rule: Rule) -> String {
    rule.origin(rules).quoted()
}

pub(super) fn not_seen(rules: &Rules, unseen: &[Rule], exploration: &Exploration) -> Option<String> {
    let names: Vec<String> = unseen.iter().map(|rule| named(rules, *rule)).collect();
    let (positions, games) = (counted(exploration.positions, "position"), counted(exploration.games, "random game"));
    let tried = match exploration.coverage {
        Coverage::Part => format!("the {positions} and {games} that were tried"),
        Coverage::AllButCounts | Coverage::All => "any game that `repeated` allows".to_owned(),
    };
    (!names.is_empty()).then(|| format!("{} never applied in {tried}", listed(&names, 6)))
}

pub(super) fn not_in_other_settings(rules: &Rules, open: &[Rule]) -> Option<String> {
    let first = named(rules, *open.first()?);
    let subject = match open.len() - 1 {
        0 => format!("{first} never applies"),
        more => format!("{first} and {more} more never apply"),
    };
    Some(format!("{subject} with these options; the other settings are too many or too large to be sure"))
}

fn about_a_proof(rules: &Rules, proof: Proof) -> String {
    match proof {
        Proof::EmptyFamily => {
            "nothing on this board has that shape: ask for a shorter line, or enlarge the board".into()
        }
        Proof::NeverHolds | Proof::AlwaysMet | Proof::Behind(_) => {
            "with this board and these pieces its condition cannot hold: mend it, or remove the rule".into()
        }
        Proof::NothingToOffer => "there is nothing that it could ever offer: look at its cells and weights".into(),
        Proof::NothingInHand => "nobody has such a piece in hand: give them some with `hand`".into(),
        Proof::StageNotEntered(stage) => {
            format!("no move that can be made leads to `continue {}`", abridged(&rules.stages[stage].name))
        }
    }
}

fn about_a_move(rules: &Rules, index: usize, proof: Option<Proof>) -> String {
    let rule = &rules.moves[index];
    let is_outranked =
        rule.priority != Priority::Chance && rules.moves.iter().take(64).any(|it| it.priority < rule.priority);
    let cause = match (proof, &rule.when) {
        (Some(proof), _) => return about_a_proof(rules, proof),
        (None, Some((_, when))) => format!("{} does not hold for any move that it could offer", quoted(when)),
        (None, None) => "it has nothing to offer".to_owned(),
    };
    let otherwise = if is_outranked { ", or a `must` or `chance` rule comes first" } else { "" };
    let forbidden = if rule.priority == Priority::Chance || rules.leaves.is_empty() {
        ""
    } else {
        ", or `must leave` rules its moves out"
    };
    format!("in every position that can arise, {cause}{otherwise}{forbidden}")
}

fn about_a_demand(rules: &Rules, index: usize) -> &'static str {
    match rules.leaves[index].demand {
        _ if Rule::Leave(index).is_about_repeating(rules) => "no position can come round again, so the rule can go",
        Demand::Holds(_) => "every move that the other rules allow meets it; `me` is the player who has just moved",
        Demand::Highest(_) | Demand::Lowest(_) => {
            "in every position, all the moves that stay can reach the same number"
        }
    }
}

fn about_an_ending(rules: &Rules, index: usize) -> &'static str {
    let ending = &rules.endings[index];
    match ending.trigger {
        Trigger::AfterMove if rules.terms[ending.condition].uses.contains(Uses::REPEATED) => {
            "no position can come round again, so the rule can go"
        }
        Trigger::AfterMove => "in every game, its condition fails or an earlier ending decides first",
        _ => "no game leaves a player without a move for this rule to speak of, so it can go",
    }
}

fn behind(warning: Diagnostic, rules: &Rules, rival: usize) -> Diagnostic {
    let origin = &rules.endings[rival].origin;
    let cure = match &origin.label {
        Some(label) if origin.inherited => format!("to replace that rule, label this one `{}:`", abridged(label)),
        _ => "endings are tried in order, so put this one first or change a condition".to_owned(),
    };
    let help = format!("whenever it holds, an earlier ending has decided: {cure}");
    warning.help(help).also(origin.location.clone(), "this decides first")
}

/// A game at the end of which an ending holds, and the earlier ending that decides it.
fn overruled(game: &Game, ending: usize, allowance: &Allowance) -> Option<(usize, Vec<Move>)> {
    const MOST_WORK: u64 = 1_000_000;
    // Until the ending holds, it makes no difference that it is tried first.
    let mut promoted = Rules::clone(&game.rules);
    promoted.endings[..=ending].rotate_right(1);
    let mut referee = Referee::new(&Arc::new(promoted), Duplicates::Merge);
    let (meter, mut rng) =
        (Meter::of_work(MOST_WORK.min(allowance.sampling_work / 8), &allowance.stop), Rng::new(allowance.seed));
    let mut shortest: Option<Vec<Move>> = None;
    while !meter.is_spent() {
        referee.history().begin();
        meter.run(&mut referee, |referee| referee.start()).ok()?;
        let mut moves = Vec::new();
        while referee.move_count() > 0
            && !meter.is_spent()
            && shortest.as_ref().is_none_or(|it| moves.len() + 1 < it.len())
        {
            let chosen = referee.random_move(&mut rng);
            moves.push(chosen);
            meter.run(&mut referee, |referee| referee.play(chosen)).ok()?;
            if referee.endings_applied().contains(&0) {
                shortest = Some(moves.clone());
            }
        }
    }
    let moves = shortest?;
    let rival = Root { game, moves: &moves }.machine().ok()?.endings_applied().first().copied()?;
    Some((rival, moves))
}
