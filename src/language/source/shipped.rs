//! The games in `rules/`, built into the binary.

macro_rules! games {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../rules/", $name, ".tat")))),*]
    };
}

/// Each game's name and rule file, in the order in which they are listed.
pub(crate) const SHIPPED: &[(&str, &str)] = games![
    "tic-tac-toe",
    "noughts-and-crosses",
    "misere",
    "magic-square",
    "jam",
    "two-part",
    "two-part-jumps",
    "three-d",
    "tit-tat-toe",
    "mnk",
    "gomoku",
    "connect-four",
    "connect6",
    "pente",
    "qubic",
    "torus",
    "three-player",
    "wild",
    "notakto",
    "order-and-chaos",
    "numerical",
    "ultimate",
    "vanishing",
    "sim",
    "hex",
    "yavalath",
    "achi",
    "nine-mens-morris",
    "teeko",
    "reversi",
    "breakthrough",
    "draughts",
    "amazons",
];
