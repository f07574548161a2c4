//! The colours of pieces.

use anstyle::{Ansi256Color, AnsiColor, Color};

use crate::model::typed::Rules;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hue {
    name: &'static str,
    /// `None` is the terminal's own colour for text, which shows on any background.
    pub(super) terminal: Option<Color>,
    pub(super) fill: &'static str,
    /// Whether writing on it must be dark.
    pub(super) is_light: bool,
}

const fn hue(name: &'static str, terminal: AnsiColor, fill: &'static str, is_light: bool) -> Hue {
    Hue { name, terminal: Some(Color::Ansi(terminal)), fill, is_light }
}

pub(super) const RED: &Hue = &hue("red", AnsiColor::Red, "#c0392b", false);
pub(super) const GREEN: &Hue = &hue("green", AnsiColor::Green, "#24803f", false);
pub(super) const YELLOW: &Hue = &hue("yellow", AnsiColor::Yellow, "#e8b923", true);
pub(super) const GREY: &Hue = &Hue { name: "grey", terminal: None, fill: "#6b6f76", is_light: false };

const PLAYERS: [&Hue; 9] = [
    RED,
    &hue("blue", AnsiColor::BrightBlue, "#1f5fad", false),
    GREEN,
    YELLOW,
    &hue("purple", AnsiColor::Magenta, "#7d3c98", false),
    &Hue { name: "orange", terminal: Some(Color::Ansi256(Ansi256Color(208))), fill: "#f08c2e", is_light: true },
    &Hue { name: "pink", terminal: Some(Color::Ansi256(Ansi256Color(211))), fill: "#f2a0bd", is_light: true },
    &hue("black", AnsiColor::Cyan, "#22252a", false),
    &Hue { name: "white", terminal: None, fill: "#ffffff", is_light: true },
];

impl Hue {
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// A hue for each player, then the ones left over. A player named after a colour has that colour.
pub(super) fn assign(rules: &Rules) -> Vec<&'static Hue> {
    let mut free = PLAYERS.to_vec();
    let mut take = |name: &str| free.iter().position(|hue| hue.is_called(name)).map(|at| free.remove(at));
    let named: Vec<_> = rules.players.iter().map(|player| take(&player.name)).collect();
    let mut hues: Vec<_> = named.into_iter().map(|hue| hue.unwrap_or_else(|| free.remove(0))).collect();
    hues.extend(free);
    hues
}
