//! Who sits at the table.

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::typed::{MOST_PLAYERS, PlayerId, Rules};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seating {
    /// What to call the first few players, in place of the names that the rules give them.
    pub(crate) names: Vec<String>,
    pub(crate) is_computer: [bool; MOST_PLAYERS],
}

impl Default for Seating {
    /// A person first, and then the computer.
    fn default() -> Self {
        Self { names: Vec::new(), is_computer: std::array::from_fn(|player| player > 0) }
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
        let tidy = |name: &str| abridged(name.replace(char::is_control, " ").trim().trim_matches(['"', '“', '”']));
        list.split([',', ';']).map(tidy).filter(|name| !name.is_empty()).collect()
    }

    pub(crate) fn name<'a>(&'a self, player: PlayerId, rules: &'a Rules) -> &'a str {
        self.names.get(player).unwrap_or(&rules.players[player].name)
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
