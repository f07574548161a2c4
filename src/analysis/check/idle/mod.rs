//! Finds the rules that never apply, whatever the options are set to.

mod bounds;
mod proofs;
mod stock;
mod wording;

use foldhash::{HashMap, HashSet};

use super::explore::{Coverage, Event, Limits, Survey};
use super::settings;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::position::Outcome;
use crate::search::Root;
use crate::source::Span;
use crate::syntax::tree::StatementKind;
use crate::typed::{Origin, Rules, Uses};
use proofs::Proof;

/// With more combinations of options than this, nothing is proved about them all.
const MOST_SETTINGS: usize = 1024;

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
        Some(self.origin(rules)).filter(|origin| !origin.inherited).map(|origin| origin.place.span)
    }
}

/// The warnings, and a note if some rules are idle here but other settings could not all be tried.
pub(super) fn find(game: &Game, survey: &Survey, limits: &Limits) -> (Vec<Diagnostic>, Option<String>) {
    let rules = &*game.rules;
    let proofs: HashMap<Rule, Proof> = proofs::prove(game).into_iter().collect();
    let unused_stages = unused_stages(game);
    let is_explained = |span: Span| {
        let before = unused_stages.partition_point(|stage| stage.start <= span.start);
        unused_stages[..before].last().is_some_and(|stage| span.end <= stage.end)
    };
    let mut idle: Vec<Rule> = Rule::all(rules)
        .filter(|rule| proofs.contains_key(rule) || was_never_seen(rules, *rule, survey))
        .filter(|rule| rule.own_span(rules).is_some_and(|span| !is_explained(span)))
        .collect();
    let open = keep_those_idle_in_every_setting(game, &mut idle, &proofs, limits);
    (wording::warnings(game, &idle, &proofs, limits), wording::note(rules, &open))
}

/// The stages that have a warning of their own, in file order.
fn unused_stages(game: &Game) -> Vec<Span> {
    let mut warned: Vec<usize> = game.unused().iter().filter_map(|it| Some(it.place.as_ref()?.span.start)).collect();
    warned.sort_unstable();
    let has_warning =
        |span: &Span| warned.get(warned.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end);
    let stages = game.program.files[0].1.statements.iter().filter(|it| matches!(it.kind, StatementKind::Stage { .. }));
    stages.map(|stage| stage.span).filter(has_warning).collect()
}

fn was_never_seen(rules: &Rules, rule: Rule, survey: &Survey) -> bool {
    // What lies behind a fault, or a start that is stuck, may come alive when that is mended.
    let is_cut_short = survey.has_fault() || survey.game_showing(Event::Ends(Outcome::Stuck)) == Some(&[]);
    let is_about_repeating = match rule {
        Rule::Move(_) => false,
        Rule::Ending(index) => rules.terms[rules.endings[index].condition].uses.contains(Uses::REPEATED),
    };
    let applies = was_used(rule, survey) || is_about_repeating && survey.usage.goes_round;
    survey.coverage != Coverage::Part && !is_cut_short && !applies
}

/// Takes out the rules that another setting uses, and returns those of which that is not known.
fn keep_those_idle_in_every_setting(
    game: &Game,
    idle: &mut Vec<Rule>,
    proofs: &HashMap<Rule, Proof>,
    limits: &Limits,
) -> Vec<Rule> {
    let rules = &*game.rules;
    let mut limits = Limits { sampling_work: limits.sampling_work / 16, ..limits.clone() };
    let (others, are_all) = settings::others(rules, MOST_SETTINGS);
    let (mut open, mut work_left) = (Vec::new(), limits.listing_work.saturating_mul(4));
    for setting in &others {
        if idle.is_empty() {
            break;
        }
        if work_left == 0 || limits.is_stopped() {
            open.append(idle);
            break;
        }
        work_left = work_left.saturating_sub(settings::compiling_work(game));
        let Ok(other) = game.with_settings(setting) else { continue };
        let span_there = |rule: Rule| rule.own_span(&other.rules);
        let proved: HashSet<Span> = proofs::prove(&other).iter().filter_map(|(rule, _)| span_there(*rule)).collect();
        let is_proved = |rule: &Rule| rule.own_span(rules).is_some_and(|span| proved.contains(&span));
        if idle.iter().all(is_proved) {
            continue;
        }
        let survey = Survey::of(Root { game: &other, moves: &[] }, &limits);
        limits.listing_work -= survey.work;
        work_left = work_left.saturating_sub(if survey.games > 0 { limits.sampling_work } else { 0 });
        let twins: HashMap<Span, Rule> = Rule::all(&other.rules).filter_map(|it| Some((span_there(it)?, it))).collect();
        idle.retain(|rule| {
            let Some(twin) = rule.own_span(rules).and_then(|span| twins.get(&span)) else { return true };
            let is_idle = is_proved(rule) || was_never_seen(&other.rules, *twin, &survey);
            // If a proof for the present options fails for these, the rule is plainly meant for them.
            if !is_idle && survey.coverage == Coverage::Part && !was_used(*twin, &survey) && !proofs.contains_key(rule)
            {
                open.push(*rule);
            }
            is_idle
        });
    }
    if !are_all {
        open.append(idle);
    }
    open
}

fn was_used(rule: Rule, survey: &Survey) -> bool {
    match rule {
        Rule::Move(index) => survey.usage.moves[index],
        Rule::Ending(index) => survey.usage.endings[index],
    }
}
