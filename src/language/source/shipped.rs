//! The games in `rules/`, built into the binary.

/// Games that are listed together.
pub(crate) struct GameFamily {
    pub(crate) title: &'static str,
    /// Each game's name, and what it is in one line.
    pub(crate) games: &'static [(&'static str, &'static str)],
}

macro_rules! games {
    ($($title:literal { $($name:literal: $summary:literal,)* })*) => {
        /// Each game's name and rule file, in the order in which they are listed.
        pub(crate) const SHIPPED: &[(&str, &str)] =
            &[$($(($name, include_str!(concat!("../../../rules/", $name, ".tat"))),)*)*];

        pub(crate) const FAMILIES: &[GameFamily] = &[$(GameFamily { title: $title, games: &[$(($name, $summary)),*] }),*];
    };
}

games! {
    "The traditional games" {
        "tic-tac-toe": "Three in a row.",
        "noughts-and-crosses": "The same, but noughts begin.",
        "misere": "Three in a row loses.",
        "magic-square": "Pick three numbers that add up to 15.",
        "jam": "Hold all the roads through a town.",
        "two-part": "Three pieces each, which then slide.",
        "two-part-jumps": "The same, with jumps.",
        "three-d": "Three in a row in a 3 × 3 × 3 cube.",
        "tit-tat-toe": "Stab blindly at numbers in a circle.",
    }
    "Rows on other boards" {
        "mnk": "Any length of row on any board.",
        "gomoku": "Five in a row on 15 × 15.",
        "connect-four": "Four in a row with falling discs.",
        "connect6": "Six in a row, two stones a turn.",
        "pente": "Five in a row, or capture five pairs.",
        "qubic": "Four in a row in a 4 × 4 × 4 cube.",
        "torus": "Four in a row on a board that wraps.",
        "three-player": "Three in a row for three, on 5 × 5.",
        "yavalath": "Four in a row wins, three loses.",
    }
    "Rows with a twist" {
        "wild": "Either player may put down X or O.",
        "notakto": "All crosses; do not kill the last board.",
        "order-and-chaos": "One side wants five alike, the other not.",
        "numerical": "Complete a row that adds up to 15.",
        "ultimate": "Nine small boards in one.",
        "vanishing": "Your oldest mark disappears.",
        "quarto": "Place the piece that you are given; four alike win.",
    }
    "Rows of pieces that move" {
        "achi": "Four pieces each, sliding along lines.",
        "nine-mens-morris": "Make mills and take men.",
        "teeko": "Four in a row or in a square.",
        "gobblet-gobblers": "Three in a row, with big pieces covering small ones.",
        "pentago": "Five in a row, on quarters that turn.",
        "quixo": "Five in a row, by pushing cubes in from the rim.",
        "pop-out": "Connect Four, in which discs also come out at the bottom.",
    }
    "Connecting" {
        "sim": "Colour lines, and avoid a triangle.",
        "hex": "Join your two sides.",
        "havannah": "Make a ring, a bridge or a fork.",
    }
    "Holding ground" {
        "reversi": "Trap discs and turn them over.",
        "go": "Surround stones and ground.",
        "amazons": "Move, shoot, and wall your opponent in.",
        "l-game": "Move your L until the other cannot.",
    }
    "Capturing" {
        "draughts": "English draughts, or checkers.",
        "international-draughts": "Draughts on 10 × 10, with flying kings.",
        "chess": "Mate the king.",
        "dobutsu": "Animal shogi: drop what you capture.",
        "abalone": "Push six marbles off the board.",
    }
    "Racing" {
        "breakthrough": "Race to the far row.",
        "quoridor": "Race a pawn, and lay walls in the other's way.",
        "ur": "The Royal Game of Ur, a race by four dice.",
        "backgammon": "Bring fifteen men round and bear them off.",
    }
    "Sowing" {
        "kalah": "Sow seeds, and fill your store.",
        "oware": "Sow seeds, and capture twos and threes.",
    }
}
