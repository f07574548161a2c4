//! The generator leaves out no part of the language.

use std::collections::BTreeSet;

use super::{SMALL_BOARDS, random_rules};
use crate::engine::game::Game;
use crate::model::rng::Rng;
use crate::model::typed::{Action, Demand, Effect, Op, TermId, Verdict};

/// Lists the variants of each enum, in a match that a new variant breaks.
macro_rules! variants {
    ($($enum:ident: $($variant:ident)*;)*) => {
        const ALL: &[&str] = &[$($(concat!(stringify!($enum), "::", stringify!($variant)),)*)*];

        $(impl Variant for $enum {
            fn variant(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => concat!(stringify!($enum), "::", stringify!($variant)),)*
                }
            }
        })*
    };
}

trait Variant {
    fn variant(&self) -> &'static str;
}

variants! {
    Op: Constant ByPlayer Local Bind If Otherwise Me Next Previous From To Last Chosen Moves Var Hand Repeated Before
        Empty Filled Theirs Pieces Pile And Or Not Equal Less Has In Some Where Sum For Within Through Union Intersection
        Difference Add Subtract Multiply Divide Remainder Min Max Abs Stretch Slice Cell Home Edge Step Slide Hit Jump
        Between Beyond Flanked Group Cover List Count CellValues Worth Coordinate Connects;
    Effect: Remove ChangeOwner ChangeKind Put Shift SetHand Set Again Continue Say If Bind;
    Action: Place Move Take Pass ChooseCell ChooseNumber ChooseKind ChooseWord PlaceSet MoveSet TakeSet ChooseSet
        ChoosePair Sow;
    Demand: Holds Highest Lowest;
    Verdict: Wins Lose Draw Highest Lowest Pass;
}

#[test]
fn random_rules_reach_every_operation_effect_and_action() {
    let mut missing: BTreeSet<&str> = ALL.iter().copied().collect();
    for seed in 0..300 {
        let rules = Game::of_text(&random_rules(&mut Rng::new(seed), SMALL_BOARDS)).rules;
        let mut met: Vec<&str> = rules.endings.iter().map(|ending| ending.verdict.variant()).collect();
        met.extend(rules.leaves.iter().map(|leave| leave.demand.variant()));
        met.extend(
            rules.moves.iter().flat_map(|rule| rule.all_effects().map(Effect::variant).chain([rule.action.variant()])),
        );
        let (mut waiting, mut seen) = (Vec::<TermId>::from_iter(rules.terms_in_play()), BTreeSet::new());
        while let Some(term) = waiting.pop() {
            met.push(rules.terms[term].op.variant());
            waiting.extend(rules.terms[term].args.iter().filter(|arg| seen.insert(**arg)));
        }
        missing.retain(|variant| !met.contains(variant));
        if missing.is_empty() {
            return;
        }
    }
    panic!("no file has {missing:?}");
}
