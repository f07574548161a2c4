//! Finds the rules that never apply, whatever the options are set to.

mod proofs;
mod wording;

use foldhash::HashMap;

use super::explore::{Allowance, Event, Exploration, Usage};
use super::settings;
use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::language::syntax::tree::StatementKind;
use crate::language::text::Span;
use crate::model::position::Outcome;
use crate::model::resolve::Setting;
use crate::model::typed::{Origin, Rules, Uses};
use crate::search::Root;
use proofs::Proof;

/// With more combinations of options than this, nothing is proved about them all.
const MOST_SETTINGS: usize = 1024;
/// Enough to compile a file of the usual size with each of them.
const LEAST_WORK: u64 = 600_000_000;

/// An index into the move rules, the `must leave` rules or the endings. A rule with `for` goes by its first copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Rule {
    Move(usize),
    Leave(usize),
    Ending(usize),
}

/// The indexes of all the copies of a move rule.
fn copies(rules: &Rules, first: usize) -> impl Iterator<Item = usize> {
    (first..rules.moves.len()).take_while(move |copy| rules.moves[*copy].first_copy == first)
}

impl Rule {
    fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        let moves = (0..rules.moves.len()).filter(|index| rules.moves[*index].first_copy == *index).map(Self::Move);
        moves.chain((0..rules.leaves.len()).map(Self::Leave)).chain((0..rules.endings.len()).map(Self::Ending))
    }

    fn origin(self, rules: &Rules) -> &Origin {
        match self {
            Self::Move(index) => &rules.moves[index].origin,
            Self::Leave(index) => &rules.leaves[index].origin,
            Self::Ending(index) => &rules.endings[index].origin,
        }
    }

    fn was_used(self, rules: &Rules, usage: &Usage) -> bool {
        match self {
            Self::Move(first) => copies(rules, first).any(|copy| usage.moves[copy]),
            Self::Leave(index) => usage.leaves[index],
            Self::Ending(index) => usage.endings[index],
        }
    }

    fn is_about_repeating(self, rules: &Rules) -> bool {
        let term = match self {
            Self::Move(_) => return false,
            Self::Leave(index) => rules.leaves[index].demand.term(),
            Self::Ending(index) => rules.endings[index].condition,
        };
        rules.terms[term].uses.contains(Uses::REPEATED)
    }

    /// Where it stands, unless that is in a base.
    fn own_span(self, rules: &Rules) -> Option<Span> {
        Some(self.origin(rules)).filter(|origin| !origin.inherited).map(|origin| origin.location.span)
    }
}

/// The warnings, and notes on the rules that never applied as far as was tried.
pub(super) fn find(game: &Game, exploration: &Exploration, allowance: &Allowance) -> (Vec<Diagnostic>, Vec<String>) {
    let rules = &*game.rules;
    let proofs: HashMap<Rule, Proof> = proofs::prove(game).into_iter().collect();
    let unused_stages = unused_stages(game);
    let is_explained = |span: Span| {
        let before = unused_stages.partition_point(|stage| stage.start <= span.start);
        unused_stages[..before].last().is_some_and(|stage| span.end <= stage.end)
    };
    let (dead, unseen): (Vec<Rule>, Vec<Rule>) = Rule::all(rules)
        .filter(|rule| proofs.contains_key(rule) || was_never_seen(rules, *rule, exploration))
        .filter(|rule| rule.own_span(rules).is_some_and(|span| !is_explained(span)))
        .partition(|rule| proofs.contains_key(rule) || is_in_no_position(rules, *rule, exploration));
    let brief = Allowance { sampling_work: allowance.sampling_work / 16, ..allowance.clone() };
    let work_left = allowance.listing_work.max(LEAST_WORK);
    let mut others = OtherSettings { game, proofs: &proofs, allowance: brief, work_left, dead, open: Vec::new() };
    if !others.dead.is_empty() {
        others.run();
    }
    let notes = [wording::not_in_other_settings(rules, &others.open), wording::not_seen(rules, &unseen, exploration)];
    (wording::warnings(game, &others.dead, &proofs, allowance), notes.into_iter().flatten().collect())
}

/// The stages that have a warning of their own, in file order.
fn unused_stages(game: &Game) -> Vec<Span> {
    let mut warned: Vec<usize> = game.unused().iter().filter_map(|it| Some(it.location.as_ref()?.span.start)).collect();
    warned.sort_unstable();
    let has_warning =
        |span: &Span| warned.get(warned.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end);
    let stages = game.program.files[0].1.statements.iter().filter(|it| matches!(it.kind, StatementKind::Stage { .. }));
    stages.map(|stage| stage.span).filter(has_warning).collect()
}

fn was_never_seen(rules: &Rules, rule: Rule, exploration: &Exploration) -> bool {
    // What lies behind a fault, or behind a stuck player in every game, may come alive when that is mended.
    let always_sticks =
        exploration.game_showing(Event::Ends(Outcome::Stuck)).is_some() && exploration.longest_seen.is_none();
    let is_cut_short = exploration.has_fault() || always_sticks;
    let guards_a_cycle = rule.is_about_repeating(rules) && exploration.may_repeat;
    !is_cut_short && !guards_a_cycle && !rule.was_used(rules, &exploration.usage)
}

/// A rule that only `repeated` keeps from applying is a fair safeguard, and gets no warning.
fn is_in_no_position(rules: &Rules, rule: Rule, exploration: &Exploration) -> bool {
    let is_unused = exploration.usage_in_positions.as_ref().is_some_and(|usage| !rule.was_used(rules, usage));
    is_unused && was_never_seen(rules, rule, exploration)
}

/// Whether a proof rests on no other ending.
fn stands_alone(proof: Option<&Proof>) -> bool {
    proof.is_some_and(|proof| !matches!(proof, Proof::Behind(_)))
}

/// Tries the rules that are dead with the present options under the other settings.
struct OtherSettings<'a> {
    game: &'a Game,
    proofs: &'a HashMap<Rule, Proof>,
    allowance: Allowance,
    work_left: u64,
    /// The rules that are dead in every setting so far.
    dead: Vec<Rule>,
    /// The rules that were not seen to apply, nor proved not to.
    open: Vec<Rule>,
}

impl OtherSettings<'_> {
    fn run(&mut self) {
        let rules = &*self.game.rules;
        // If any setting uses a rule, an extreme one is the likeliest to.
        self.try_each(settings::extremes(rules), false);
        if let Some(others) = settings::combinations(&rules.options.iter().collect::<Vec<_>>(), MOST_SETTINGS) {
            return self.try_each(others, false);
        }
        // A proof that stands alone holds whatever those options are that only other endings mention.
        self.open.extend(self.dead.extract_if(.., |rule| !stands_alone(self.proofs.get(rule))));
        let bearing = settings::bearing_on(self.game, self.dead.iter().map(|rule| &rule.origin(rules).location));
        match settings::combinations(&bearing, MOST_SETTINGS) {
            Some(others) => self.try_each(settings::extremes(rules).chain(others), true),
            None => self.open.append(&mut self.dead),
        }
    }

    fn try_each(&mut self, others: impl IntoIterator<Item = Vec<Setting>>, must_stand_alone: bool) {
        for settings in others {
            if self.dead.is_empty() || self.work_left == 0 || self.allowance.is_stopped() {
                return self.open.append(&mut self.dead);
            }
            self.work_left = self.work_left.saturating_sub(settings::compiling_work(self.game));
            if let Ok(other) = self.game.with_settings(&settings) {
                self.try_one(&other, must_stand_alone);
            }
        }
    }

    fn try_one(&mut self, other: &Game, must_stand_alone: bool) {
        let proofs: HashMap<Rule, Proof> = proofs::prove(other).into_iter().collect();
        let twins: HashMap<_, Rule> = Rule::all(&other.rules).map(|it| (it.own_span(&other.rules), it)).collect();
        let twin = |rule: &Rule| twins.get(&rule.own_span(&self.game.rules));
        if must_stand_alone {
            return self.dead.retain(|rule| twin(rule).is_none_or(|twin| stands_alone(proofs.get(twin))));
        }
        if self.dead.iter().filter_map(twin).all(|twin| proofs.contains_key(twin)) {
            return;
        }
        let exploration = Exploration::of(Root { game: other, moves: &[] }, &self.allowance);
        self.allowance.listing_work -= exploration.work;
        self.work_left =
            self.work_left.saturating_sub(if exploration.games > 0 { self.allowance.sampling_work } else { 0 });
        self.dead.retain(|rule| {
            let Some(twin) = twin(rule) else { return true };
            let is_dead = proofs.contains_key(twin) || is_in_no_position(&other.rules, *twin, &exploration);
            // If a proof for the present options fails for these, the rule is plainly meant for them.
            let is_meant = !exploration.has_fault() && twin.was_used(&other.rules, &exploration.usage)
                || self.proofs.contains_key(rule);
            self.open.extend((!is_dead && !is_meant && exploration.usage_in_positions.is_none()).then_some(rule));
            is_dead
        });
    }
}
