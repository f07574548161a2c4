//! Who sits at the table.

use super::Session;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::{QUOTES, abridged};
use crate::model::typed::{MOST_PLAYERS, PlayerId, Rules};
use crate::search::learning::Recall;
use crate::search::player::Level;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seating {
    /// What to call the first few players. Those who are left out, or empty, have the names that the rules give them.
    pub(crate) names: Vec<String>,
    pub(crate) is_computer: [bool; MOST_PLAYERS],
    /// The computer's level, its work for a move and its use of what it has learnt, where a seat has its own.
    pub(crate) levels: [Option<Level>; MOST_PLAYERS],
    pub(crate) nodes: [Option<u64>; MOST_PLAYERS],
    pub(crate) recall: [Option<Recall>; MOST_PLAYERS],
    /// Who gave up, of the last two players.
    pub(crate) resigned: Option<PlayerId>,
    /// Whether the first two have changed sides since the game began.
    is_swapped: bool,
}

impl Default for Seating {
    /// A person first, and then the computer.
    fn default() -> Self {
        let (names, levels, nodes, recall, resigned, is_swapped) = Default::default();
        Self {
            names,
            is_computer: std::array::from_fn(|player| player > 0),
            levels,
            nodes,
            recall,
            resigned,
            is_swapped,
        }
    }
}

impl Seating {
    /// Takes names such as `Ann, Bo`.
    pub(crate) fn set_names(&mut self, list: &str, rules: &Rules) -> Result<(), Box<Diagnostic>> {
        let names = Self::split_names(list);
        let is_repeated = |(at, name): &(usize, &String)| names[..*at].iter().any(|other| same_name(other, name));
        let fault = if names.len() > rules.seats {
            format!("there are {} names for {} players", names.len(), rules.seats)
        } else if let Some((_, name)) = names.iter().enumerate().find(is_repeated) {
            format!("two players are called `{name}`")
        } else {
            self.names = names;
            return Ok(());
        };
        Err(Diagnostic::new(Code::Usage, fault).help("give each player one name, in turn order: `Ann,Bo`").into())
    }

    pub(crate) fn split_names(list: &str) -> Vec<String> {
        let tidy = |name: &str| abridged(name.replace(char::is_control, " ").trim().trim_matches(QUOTES));
        list.split([',', ';']).map(tidy).filter(|name| !name.is_empty()).collect()
    }

    pub(crate) fn name<'a>(&'a self, player: PlayerId, rules: &'a Rules) -> &'a str {
        self.names.get(player).filter(|name| !name.is_empty()).unwrap_or(&rules.players[player].name)
    }

    /// Moves people to the sides that the pie rule has given them in this game.
    pub(crate) fn follow(&mut self, session: &Session) {
        self.set_swapped(session.swapped_after().is_some());
    }

    pub(super) fn set_swapped(&mut self, is_swapped: bool) {
        if std::mem::replace(&mut self.is_swapped, is_swapped) != is_swapped {
            self.names.resize(2, String::new());
            self.names.swap(0, 1);
            self.names.truncate(self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
            self.is_computer.swap(0, 1);
            self.levels.swap(0, 1);
            self.nodes.swap(0, 1);
            self.recall.swap(0, 1);
        }
    }

    /// Takes levels such as `easy` or `X=easy, O=hard`. One that names no player is for all.
    pub(crate) fn set_levels(&mut self, list: &str, rules: &Rules) -> Result<(), Box<Diagnostic>> {
        for word in super::setting_words(list) {
            let (players, name) = word.split_once('=').unwrap_or(("all", &word));
            let unknown = || Diagnostic::new(Code::Usage, format!("there is no level `{}`", abridged(name)));
            let level = Level::named(name).ok_or_else(|| unknown().help(Level::CHOICE))?;
            self.find(players, rules)?.into_iter().for_each(|player| self.levels[player] = Some(level));
        }
        Ok(())
    }

    pub(crate) fn has_person(&self, rules: &Rules) -> bool {
        self.is_computer[..rules.seats].contains(&false)
    }

    /// The players in a list such as `X, O` or `all`, by either of their names.
    pub(crate) fn find(&self, list: &str, rules: &Rules) -> Result<Vec<PlayerId>, Box<Diagnostic>> {
        let seats = || 0..rules.seats;
        let named = |word: &str| {
            let by = |alike: fn(&str, &str) -> bool| {
                let given = seats().find(|player| alike(self.name(*player, rules), word));
                given.or_else(|| seats().find(|player| alike(&rules.players[*player].name, word)))
            };
            let player = by(|a, b| a == b).or_else(|| by(same_name)).map(|player| vec![player]);
            player.or_else(|| same_name(word, "all").then(|| seats().collect()))
        };
        let unknown = |word: &str| {
            let names: Vec<String> = seats().map(|player| abridged(self.name(player, rules))).collect();
            let help = format!("name one of {}, or `all`", names.join(", "));
            Diagnostic::new(Code::Usage, format!("there is no player `{}`", abridged(word))).help(help)
        };
        let mut players = Vec::new();
        for part in Self::split_names(list) {
            let words = if named(&part).is_some() { vec![part.as_str()] } else { part.split(' ').collect() };
            for word in words {
                players.extend(named(word).ok_or_else(|| unknown(word))?);
            }
        }
        Ok(players)
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
