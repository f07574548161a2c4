//! Results in words and in JSON.

use serde_json::{Map, Value as Json, json};

use super::{Arena, Balance, Mean};
use crate::analysis::matches::{Results, Share};
use crate::language::wording::{abridged, in_a_list};
use crate::model::typed::Rules;
use crate::play::render::board::Tone;
use crate::search::solver::Value;

/// A sentence or two that the evidence supports, and whether it is good news.
pub(crate) struct Finding {
    pub(crate) tone: Tone,
    pub(crate) text: String,
}

/// It says 0% and 100% only for none and all.
pub(crate) fn percent(share: f64) -> String {
    let rounded = if share > 0.0 && share < 1.0 { (share * 100.0).clamp(1.0, 99.0) } else { share * 100.0 };
    format!("{rounded:.0}%")
}

/// For a share of a game's moves.
pub(crate) fn point_in_game(share: f64) -> String {
    if share < 0.005 { "the start".to_owned() } else { format!("{} of the way through", percent(share)) }
}

/// As in `54% (47–61%)`.
pub(crate) fn with_interval(share: &Share) -> String {
    format!("{} ({:.0}–{:.0}%)", percent(share.seen), share.low * 100.0, share.high * 100.0)
}

/// What to call the players, and the seats. They differ under the pie rule, when a seat may play either side.
pub(crate) struct Sides {
    pub(crate) players: Vec<String>,
    pub(crate) seats: Vec<String>,
}

impl Sides {
    pub(crate) fn of(arena: &Arena) -> Self {
        let rules = &arena.game.rules;
        let players: Vec<String> = rules.players[..rules.seats].iter().map(|player| abridged(&player.name)).collect();
        Self { seats: if arena.swap { vec!["Seat 1".into(), "Seat 2".into()] } else { players.clone() }, players }
    }

    /// A proved result, as in `X wins`.
    pub(crate) fn proved(&self, value: Value) -> String {
        match value {
            Value::Win { player, .. } => format!("{} wins", self.players[player]),
            Value::Draw if self.players.len() == 2 => "draw".to_owned(),
            Value::Draw => "no forced win".to_owned(),
            Value::Odds(odds) => {
                let each = self.players.iter().zip(odds.wins).map(|(name, win)| format!("{name} {:.1}%", win * 100.0));
                each.collect::<Vec<_>>().join(", ")
            }
        }
    }

    /// As in `favours X`.
    pub(crate) fn balance(&self, balance: Balance) -> String {
        match balance {
            Balance::Even => "even".to_owned(),
            Balance::Edge(seat) => format!("leans to {}", self.seats[seat]),
            Balance::Favours(seat) => format!("favours {}", self.seats[seat]),
            Balance::Against(seat) => format!("hard on {}", self.seats[seat]),
            Balance::Unclear => "unclear".to_owned(),
        }
    }

    /// As in `X scores 54% (47–61%)`. Of two seats only one is named, since the other has the rest.
    pub(crate) fn scores(&self, results: &Results) -> String {
        let score = |seat: usize| with_interval(&Mean::of_seat(results, seat).interval());
        match &self.seats[..] {
            [_, second] if results.wins[1] > results.wins[0] => format!("{second} scores {}", score(1)),
            [first, _] => format!("{first} scores {}", score(0)),
            seats => {
                let each = |(seat, name)| format!("{name} {}{}", if seat == 0 { "scores " } else { "" }, score(seat));
                in_a_list(&seats.iter().enumerate().map(each).collect::<Vec<_>>())
            }
        }
    }
}

/// The fields that every tally of games has. A seat goes by the name of the player that it began as.
pub(crate) fn results_as_json(rules: &Rules, results: &Results) -> Map<String, Json> {
    let by_seat = |value: &dyn Fn(usize) -> Json| -> Map<_, _> {
        (0..results.wins.len()).map(|seat| (rules.players[seat].name.clone(), value(seat))).collect()
    };
    let bounds = |share: Share| json!([share.low, share.high]);
    let fields = [
        ("games", json!(results.games)),
        ("wins", by_seat(&|seat| results.wins[seat].into()).into()),
        ("draws", json!(results.draws)),
        ("unfinished", json!(results.unfinished)),
        ("mean_length", json!(results.mean_length())),
        ("intervals", by_seat(&|seat| bounds(Share::of(results.wins[seat], results.games))).into()),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// As `solve` gives them; `null` unless chance has a say.
pub(crate) fn odds_as_json(rules: &Rules, proved: Option<Value>) -> Json {
    let Some(Value::Odds(odds)) = proved else { return Json::Null };
    let wins =
        rules.players[..rules.seats].iter().zip(odds.wins).map(|(player, win)| (player.name.clone(), json!(win)));
    wins.chain([("draw".to_owned(), json!(odds.draw()))]).collect::<Map<_, _>>().into()
}
