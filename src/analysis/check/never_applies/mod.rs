//! Finds the rules that never apply, whatever the options are set to.

mod proofs;
mod wording;

use foldhash::HashMap;

use super::explore::{Allowance, Coverage, Event, Exploration};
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

/// An index into the move rules or the endings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Rule {
    Move(usize),
    Ending(usize),
}

impl Rule {
    fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        (0..rules.moves.len()).map(Self::Move).chain((0..rules.endings.len()).map(Self::Ending))
    }

    fn origin(self, rules: &Rules) -> &Origin {
        match self {
            Self::Move(index) => &rules.moves[index].origin,
            Self::Ending(index) => &rules.endings[index].origin,
        }
    }

    /// Where it stands, unless that is in a base.
    fn own_span(self, rules: &Rules) -> Option<Span> {
        Some(self.origin(rules)).filter(|origin| !origin.inherited).map(|origin| origin.location.span)
    }
}

/// The warnings, and a note if some rules are dead here but other settings could not all be tried.
pub(super) fn find(game: &Game, exploration: &Exploration, allowance: &Allowance) -> (Vec<Diagnostic>, Option<String>) {
    let rules = &*game.rules;
    let proofs: HashMap<Rule, Proof> = proofs::prove(game).into_iter().collect();
    let unused_stages = unused_stages(game);
    let is_explained = |span: Span| {
        let before = unused_stages.partition_point(|stage| stage.start <= span.start);
        unused_stages[..before].last().is_some_and(|stage| span.end <= stage.end)
    };
    let dead: Vec<Rule> = Rule::all(rules)
        .filter(|rule| proofs.contains_key(rule) || was_never_seen(rules, *rule, exploration))
        .filter(|rule| rule.own_span(rules).is_some_and(|span| !is_explained(span)))
        .collect();
    let brief = Allowance { sampling_work: allowance.sampling_work / 16, ..allowance.clone() };
    let work_left = allowance.listing_work.max(LEAST_WORK);
    let mut others = OtherSettings { game, proofs: &proofs, allowance: brief, work_left, dead, open: Vec::new() };
    if !others.dead.is_empty() {
        others.run();
    }
    (wording::warnings(game, &others.dead, &proofs, allowance), wording::note(rules, &others.open))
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
    // What lies behind a fault, or a start that is stuck, may come alive when that is mended.
    let is_cut_short = exploration.has_fault() || exploration.game_showing(Event::Ends(Outcome::Stuck)) == Some(&[]);
    let is_about_repeating = match rule {
        Rule::Move(_) => false,
        Rule::Ending(index) => rules.terms[rules.endings[index].condition].uses.contains(Uses::REPEATED),
    };
    let applies = was_used(rule, exploration) || is_about_repeating && exploration.usage.goes_round;
    exploration.coverage != Coverage::Part && !is_cut_short && !applies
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
            let is_dead = proofs.contains_key(twin) || was_never_seen(&other.rules, *twin, &exploration);
            // If a proof for the present options fails for these, the rule is plainly meant for them.
            let is_meant = was_used(*twin, &exploration) || self.proofs.contains_key(rule);
            self.open.extend((!is_dead && !is_meant && exploration.coverage == Coverage::Part).then_some(rule));
            is_dead
        });
    }
}

fn was_used(rule: Rule, exploration: &Exploration) -> bool {
    match rule {
        Rule::Move(index) => exploration.usage.moves[index],
        Rule::Ending(index) => exploration.usage.endings[index],
    }
}
