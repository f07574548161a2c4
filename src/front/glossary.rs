//! What each keyword is for, as the prompt's `help` and an editor's hover tell it.

pub(crate) struct Entry {
    /// The keywords that it explains, and other words that one might look it up by.
    words: &'static str,
    pub(crate) example: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) details: &'static str,
}

impl Entry {
    pub(crate) fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.words.split(' ')
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Entry> {
    BASICS.iter().chain(FURTHER.iter().flat_map(|(_, entries)| entries.iter()))
}

/// `word` is in lower case.
pub(crate) fn about(word: &str) -> impl Iterator<Item = &'static Entry> {
    all().filter(move |entry| entry.words().any(|known| known == word))
}

macro_rules! entries {
    ($($words:literal $example:literal $summary:literal $details:literal;)*) => {
        &[$(Entry { words: $words, example: $example, summary: $summary, details: $details }),*]
    };
}

/// The statements that most games are made of.
pub(crate) const BASICS: &[Entry] = entries! {
    "game extends" "game \"Mine\" extends \"misere\"" "the title; a variant also names its base" "";
    "about" "about \"The rules in words.\"" "shown to the players" "";
    "option" "option size = 3 in 3..9" "a number or truth value for players to set" "";
    "players facing" "players X, O" "two to eight, in turn order"
        "A name may be followed by a symbol for its pieces, and by `facing up`, `down`, `left` or `right`.";
    "board grid torus hex hexagon triangle tracks cells without" "board grid(3, 3)" "or `torus`, `hex`, `tracks`, `cells` …"
        "There are also `hexagon` and `triangle`. `without CELLS` leaves holes in the board.";
    "pieces" "pieces man, king" "the kinds that each player owns"
        "A kind may be followed by its symbol, or by one for each player: `king \"♔\" \"♚\"`.";
    "shared pieces" "shared pieces stone" "kinds that belong to nobody" "";
    "hand of" "hand 3" "how many pieces each has to place"
        "`hand 3 of man for White` limits one kind and one player. Effects can `set` a hand, or `add` to it.";
    "start" "start on home(1)" "pieces that begin on the board"
        "It may name a player and a kind, and with `piles` a number: `start 4 of seed on all`.";
    "let" "let corners = {a1, c1, a3, c3}" "names a value, or some effects" "";
    "var each" "var passes = 0 each" "a value that effects `set` or `add` to" "With `each`, every player has one.";
    "place on any" "place on empty" "a move that puts a piece down"
        "`place any on …` lets the player pick the kind. On a family, it puts a piece on each cell of one member.";
    "move to" "move mine to step(from) & empty" "a move from cell to cell"
        "Between families, it moves the pieces of one member together.";
    "take" "take theirs where x(it) > 1" "`where` keeps the cells that pass a test"
        "`take` is a move that removes the piece on a cell, or those on one member of a family.";
    "must when" "must take theirs when hand = 0" "a compulsory move, with a condition" "";
    "chance weight" "chance choose 1..6 weight chosen" "a move that chance makes" "";
    "then again effects" "take theirs then again" "effects: `remove`, `change`, `put`, `say` …"
        "`again` gives the player another turn. Any effect may end with `if CONDITION`.";
    "stage continue" "stage bonus { take theirs }" "the moves after the effect `continue bonus`" "";
    "win lose draw wins when" "win when mine has line(3)" "an ending; or `lose`, `draw`, `X wins`" "";
    "highest lowest" "highest score wins when no empty" "or `lowest`" "";
    "pass stuck everyone" "pass when stuck" "what happens to a player with no move"
        "Or `lose when stuck`, or `draw when everyone stuck`. Without `when stuck`, `pass` is a move.";
    "drop" "drop full" "removes a base's rule labelled `full:`"
        "`drop hand`, `start`, `piles`, `swap`, `shade`, `number` and `drawing` remove those statements.";
    "test with" "test \"fair\" { expect solved draw }" "run by `check`" "`with size = 4` after the title sets an option.";
};

/// The rest, under headings.
pub(crate) const FURTHER: &[(&str, &[Entry])] =
    &[("Rules", RULES), ("Effects", EFFECTS), ("Operators", OPERATORS), ("Appearance", APPEARANCE), ("Tests", STEPS)];

const RULES: &[Entry] = entries! {
    "choose any" "choose \"left\", \"right\"" "a move that only picks: a word, a number, a kind or a cell"
        "`chosen` is what was picked. `choose A to B` picks `from` and `to`, and moves nothing.";
    "leave must highest lowest" "must leave no step(mine) & theirs" "looks ahead to the end of the turn"
        "A move is legal only if the turn can be finished so that this holds. `must leave highest NUMBER`, \
        or `lowest`, keeps only the moves that can reach the best number.";
    "for" "move mine to step(from, way) for way in orthogonal" "a rule for each direction, cell, member or number"
        "In square brackets it makes a family: `[group(c, mine) for c in mine]`.";
    "piles" "piles" "a piece that lands on another covers it"
        "Every set sees only the top piece, and `pile(S)` counts them all.";
    "sow along over" "sow home(1) along right over from" "deals a pile out, a piece to a cell"
        "It needs `piles`. The cells after `over` are passed by, and `to` is where the last piece falls.";
    "swap may pie" "may swap" "the pie rule, for two players"
        "At their first turn, the second player may change sides with the first. That is no move, and changes no \
        position. `--swap` and `--no-swap` override the file.";
    "value" "value 5 on row(1)" "gives cells a number, which `value(S)` adds up" "";
};

const EFFECTS: &[Entry] = entries! {
    "remove" "remove between(from, to)" "takes the pieces off some cells" "";
    "change into" "change flanked(to) into me" "gives pieces another owner or kind" "";
    "put of" "put on from" "puts a piece on each cell, and costs no hand"
        "It may name a player and a kind, and with `piles` a number: `put 2 of next king on to`.";
    "shift along" "shift column(x(to)) along down" "moves the pieces on some cells one step, all at once"
        "Each replaces what is there or, with `piles`, covers it. One with nowhere to go is gone.";
    "set" "set score = 0" "gives a var, a score or a hand a value" "";
    "add" "add 1 to hand(next)" "adds to a var, a score or a hand" "";
    "say" "say \"That makes {score}.\"" "tells the players something" "";
};

const OPERATORS: &[Entry] = entries! {
    "has" "mine has line(3)" "whether all of some member of a family is in a set" "";
    "in" "to in edge" "whether a set has cells, and all are in another" "";
    "some no" "some empty" "whether a set or a family has anything in it; or `no`" "";
    "and or not true false" "some empty and not moves = 3" "conditions, joined by `and`, `or` and `not`" "";
    "where as" "empty where x(it) > 1" "the cells or members that pass a test" "`empty as c where x(c) > 1` names each.";
    "within through" "line(3) within empty" "the members that lie wholly in a set; `through`, partly" "";
    "otherwise" "b2 & empty otherwise empty" "the first set, or the second if that is empty" "";
};

const APPEARANCE: &[Entry] = entries! {
    "called" "win when mine has line(3) called \"three in a row\"" "what players are told of a rule"
        "It may end a move rule, a `must leave` or an ending.";
    "shade" "shade row(1) for X" "sets cells apart in every drawing"
        "It is worked out in each position. With `for`, the cells have that player's colour.";
    "number top bottom" "number all from top left" "numbers as second names, for reading records of games"
        "It counts along the rows from a corner. `number` with a family numbers its members, such as the columns.";
    "picture" "picture \"{a1} {b1} {c1}\"" "how the terminal draws the board" "";
    "drawing" "drawing \"crossings\"" "how an SVG file draws the board"
        "Its text has a line for each shape or label: see the manual's page on drawing.";
};

const STEPS: &[Entry] = entries! {
    "expect legal illegal perft solved never" "expect legal a1 b2" "what a test demands"
        "Or a condition, `illegal MOVES`, `perft 9, 72`, `X wins`, `draw`, `solved X wins` or `never draw`.";
    "play" "play b2 a1" "in a test, makes moves" "";
    "position" "position \"X: a1 b2; O: c3; turn O\"" "in a test, starts afresh from a position"
        "The parts of a position are pieces, as `X: a1 b2` or `White king: e1` or the diagram `X.O/.X./3`; `turn O`; \
        `hand X = 3`; vars, as `score(X) = 2`; and `stage NAME`, `last b2`, `moves 12`, `out C` and `result draw`. \
        With `piles`, `4*b1` is four pieces. `--position` and the prompt take the same text.";
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::{self, words};
    use crate::language::text::Source;
    use crate::model::resolve::builtins;

    #[test]
    fn every_keyword_is_explained() {
        let unexplained = |word: &&str| about(word).next().is_none() && builtins::find(word).is_none();
        let keywords =
            [words::RESERVED, words::EFFECTS, words::STEPS, words::STATEMENTS, words::OTHERS, words::CORNERS];
        assert_eq!(keywords.concat().into_iter().filter(unexplained).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn every_example_is_well_formed() {
        let settings = [("", "", BASICS), ("", "", RULES), ("", "", APPEARANCE)];
        let parts = [("pass then ", "", EFFECTS), ("let a = ", "", OPERATORS), ("test \"t\" { ", " }", STEPS)];
        for (before, after, entries) in [settings, parts].concat() {
            for entry in entries {
                let source = Source::new("example", None, &format!("{before}{}{after}", entry.example));
                assert!(syntax::parse(&source).1.is_empty(), "{}", entry.example);
            }
        }
    }
}
