//! A game in progress as the page keeps it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::messages::Host;
use super::sitting::{OTHER_RESIGNS, RESIGN, SWAP};
use crate::language::text::Source;
use crate::model::resolve::Setting;
use crate::model::typed::{Literal, MOST_PLAYERS};
use crate::play::notation;
use crate::play::session::{Seating, Session, changed_settings};
use crate::search::player::Level;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RuleFile {
    /// Without `.tat`. It is only ever shown: no file is looked for by it.
    pub(crate) name: String,
    pub(crate) text: String,
    /// Whether it stands for the server's file, beside which its bases are looked for.
    pub(crate) is_file: bool,
}

impl RuleFile {
    pub(crate) fn of(source: &Source) -> Self {
        let name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.strip_suffix(".tat").unwrap_or(name).to_owned();
        Self { name, text: source.text.clone(), is_file: source.path.is_some() }
    }

    pub(super) fn source(&self, host: &Host) -> Arc<Source> {
        Source::new(format!("{}.tat", self.name), host.file.filter(|_| self.is_file).map(Into::into), &self.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum OptionValue {
    Truth(bool),
    Number(i64),
}

impl From<Literal> for OptionValue {
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Truth(truth) => Self::Truth(truth),
            Literal::Number(number) => Self::Number(number),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seat {
    name: String,
    /// `None` for a person.
    level: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Table {
    pub(crate) rules: RuleFile,
    pub(super) options: BTreeMap<String, OptionValue>,
    pub(super) position: Option<String>,
    /// Moves as [`notation::unmistakable`] writes them, [`SWAP`] and [`RESIGN`].
    pub(super) steps: Vec<String>,
    /// How many of the steps are on the board.
    pub(super) at: usize,
    /// As they were at the start. Those left out are as in [`Seating::default`], at the medium level.
    pub(super) seats: Vec<Seat>,
    pub(super) pie_rule: Option<bool>,
}

impl Table {
    pub(crate) fn new(rules: RuleFile) -> Self {
        Self { rules, ..Self::default() }
    }

    /// `seating` is given where the game came with one.
    pub(crate) fn of(session: &Session, seating: Option<&Seating>) -> Self {
        let rules = session.true_rules();
        let mut steps: Vec<String> = session.moves().iter().map(|made| notation::unmistakable(rules, *made)).collect();
        if let Some(after) = session.swapped_after() {
            steps.insert(after, SWAP.to_owned());
        }
        let resignation = |loser| if session.to_move() == Some(loser) { RESIGN } else { OTHER_RESIGNS }.to_owned();
        steps.extend(seating.and_then(|seating| seating.resigned).map(resignation));
        let seat = |seating: &Seating, index: usize| {
            let player = if session.swapped_after().is_some() { 1 - index } else { index };
            let level =
                seating.is_computer[player].then(|| seating.levels[player].unwrap_or_default().name().to_owned());
            Seat { name: seating.names.get(player).cloned().unwrap_or_default(), level }
        };
        Self {
            rules: RuleFile::of(session.game().source()),
            options: changed_settings(rules).into_iter().map(|setting| (setting.name, setting.value.into())).collect(),
            position: session.opening().map(|draft| draft.written(rules)),
            at: steps.len(),
            steps,
            seats: seating
                .map(|seating| (0..rules.seats).map(|index| seat(seating, index)).collect())
                .unwrap_or_default(),
            pie_rule: session.pie_rule_asked(),
        }
    }

    pub(super) fn settings(&self) -> Vec<Setting> {
        let setting = |(name, value): (&String, &OptionValue)| {
            let value = match *value {
                OptionValue::Truth(truth) => Literal::Truth(truth),
                OptionValue::Number(number) => Literal::Number(number),
            };
            Setting { name: name.clone(), value, location: None }
        };
        self.options.iter().map(setting).collect()
    }

    pub(super) fn seating(&self) -> Seating {
        let mut seating = Seating::default();
        seating.levels.fill(Some(Level::MEDIUM));
        for (player, seat) in self.seats.iter().take(MOST_PLAYERS).enumerate() {
            seating.names.push(Seating::split_names(&seat.name).join(" "));
            seating.is_computer[player] = seat.level.is_some();
            seating.levels[player] = seat.level.as_deref().and_then(Level::named);
        }
        seating
    }
}
