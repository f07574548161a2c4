//! A report as JSON. See `docs/lab.md`.

use serde_json::{Map, Value as Json, json};

use super::{Opening, Pie, Report, Rung, Seats, Specimen};
use crate::analysis::lab::{Mean, odds_as_json, results_as_json};
use crate::model::position::{Move, Outcome};
use crate::model::typed::PlayerId;
use crate::search::solver::Value;

fn bounds(score: Mean) -> Json {
    let interval = score.interval();
    json!((score.count > 0).then_some([interval.low, interval.high]))
}

fn rung(Rung { nodes, against, games, score }: &Rung) -> Json {
    json!({ "nodes": nodes, "against": against, "games": games, "score": score.seen(), "interval": bounds(*score) })
}

impl Report {
    pub(crate) fn to_json(&self) -> Json {
        let rules = &*self.game.rules;
        let name = |player: PlayerId| &rules.players[player].name;
        let written = |moves: &[Move]| moves.iter().map(|made| made.written(rules)).collect::<Vec<_>>();
        let seats = |Seats { nodes, results }: &Seats| -> Map<_, _> {
            [("nodes".to_owned(), json!(nodes))].into_iter().chain(results_as_json(rules, results)).collect()
        };
        let opening = |opening: &Opening| {
            json!({
                "moves": written(&opening.moves),
                "solved": opening.proved.is_some(),
                "winner": opening.proved.and_then(Value::winner).map(name),
                "score": self.openings.score(opening),
                "games": opening.score.count,
                "interval": bounds(opening.score),
            })
        };
        let specimen = |Specimen { moves, outcome, summary }: &Specimen| json!({ "moves": written(moves), "winner": outcome.and_then(Outcome::winner).map(name), "summary": summary });
        let rules_used = self.usage.rules.iter();
        let rules_used =
            rules_used.map(|it| json!({ "rule": it.rule, "games": it.games, "ever_used": it.is_ever_used }));
        let pie_opening = match self.pie {
            Pie::ProvedEven(Some(opening)) | Pie::Tried { opening, .. } => Some(opening.written(rules)),
            Pie::ProvedEven(None) | Pie::DoesNotApply | Pie::Needless | Pie::ProvedUneven | Pie::Unknown => None,
        };
        json!({
            "verdict": self.verdict.headline(),
            "fair": self.verdict.is_fair,
            "rewards_thought": self.verdict.rewards_thought,
            "findings": self.findings.iter().map(|finding| &finding.text).collect::<Vec<_>>(),
            "solved": self.proved.is_some(),
            "winner": self.proved.and_then(Value::winner).map(name),
            "moves_to_end": self.proved.and_then(Value::moves_to_end),
            "odds": odds_as_json(rules, self.proved),
            "mean_length": self.strongest().and_then(|seats| seats.results.mean_length()),
            "mean_choices": self.course.choices,
            "lead_changes": self.course.lead_changes,
            "decided_at": self.course.decided.iter().copied().collect::<Mean>().seen(),
            "games": self.usage.games,
            "seats": self.seats.iter().map(seats).collect::<Vec<_>>(),
            "skill": self.ladder.iter().map(rung).collect::<Vec<_>>(),
            "against_random": self.against_random.as_ref().map(rung),
            "openings": self.openings.all.iter().map(opening).collect::<Vec<_>>(),
            "swap": self.swap,
            "pie": { "evens": self.pie.evens(), "opening": pie_opening },
            "rules": rules_used.collect::<Vec<_>>(),
            "typical": self.course.typical.as_ref().map(specimen),
            "odd": self.course.odd.as_ref().map(specimen),
            "seed": self.seed,
            "learnt": self.learnt,
            "complete": !self.is_cut_short,
        })
    }
}
