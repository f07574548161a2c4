//! Mistakes that are known by sight, and what to say about each.

use super::explain::Explainer;
use super::grammar::Rule;
use super::guesses::may_be_player;
use super::token::TokenKind;
use super::{habits, words};
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::abridged;

impl Explainer<'_> {
    /// Mistakes that no small edit cures.
    pub(super) fn known_mistake(&self, at: usize) -> Option<Diagnostic> {
        let (tokens, line) = (self.tokens, &self.line.tokens);
        if line.len() == 2 && tokens.is(line.start, "players") && tokens.kind(line.start + 1) == Some(TokenKind::Number)
        {
            let error = self.error(line.start + 1, "`players` takes the players' names, not their number");
            return Some(error.help("list them in turn order: `players X, O`"));
        }
        if let Some(error) = self.among_effects(at) {
            return Some(error);
        }
        if at >= line.end {
            return None;
        }
        let after = |word| at > line.start && tokens.is(at - 1, word);
        let is_number = |index| tokens.kind(index) == Some(TokenKind::Number);
        let (message, help) = match tokens.written(at).to_lowercase().as_str() {
            "stuck" | "everyone"
                if !after("everyone") && (line.start..at).any(|index| tokens.is(index, "when"))
                    || after("expect") && tokens.is(at, "stuck") =>
            {
                (
                    "`stuck` can only come straight after the `when` of an ending or of `pass`",
                    "write it first, and the rest after `and`: `lose when stuck and hand = 0`",
                )
            }
            "or" if after("stuck") => {
                ("only `and` can follow `stuck`", "write two rules: one `when stuck`, and one for the other condition")
            }
            "not" if tokens.is_any(at + 1, &["in", "has"]) => {
                ("`not` goes before the whole comparison", "write `not A in B`, or `not S has F`")
            }
            "when" if self.follows(at, "then") => (
                "`when` comes before `then`",
                "put the move's condition first: `place on empty when … then …`; the condition of one effect starts with `if`",
            ),
            "then" if self.keyword().is_some_and(|keyword| words::ENDINGS.contains(&keyword)) => {
                ("an ending has no effects", "put them after the `then` of a move rule")
            }
            "loses" | "lose" if at == line.start + 1 && may_be_player(tokens, line.start) => (
                "an ending cannot name the loser",
                "name the winner, `O wins when …`, or write `lose when me = X and …`",
            ),
            "leave" if after("must") && self.rule == Rule::whole_move_rule => (
                "`must leave` cannot stand in a stage",
                "put it outside the braces: it is asked at the end of every turn, whichever stage that ends in",
            ),
            "when" | "then" if tokens.is(self.first(), "must") && tokens.is(self.first() + 1, "leave") => (
                "`must leave` takes only a condition, or `highest` or `lowest` and a number",
                "to ask it only now and then, use `or`: `must leave moves > 2 or no mine & b2`",
            ),
            "for" if self.follows(at, "for") && !self.follows(at, "[") => (
                "a rule has at most one `for`",
                "let the player's choice stand for the second, or write the rule once for each of its values",
            ),
            "for" if self.keyword().is_some_and(|keyword| words::ENDINGS.contains(&keyword)) => (
                "an ending has no `for`",
                "ask about a family: `win when some [group(c, mine) for c in mine] where count(it) > 5`",
            ),
            "for" if self.follows(at, "when") || self.follows(at, "then") => (
                "`for` comes straight after the action",
                "write `move mine to step(from, way) for way in orthogonal when … then …`",
            ),
            _ if at > line.start + 1 && tokens.is(at - 2, "for") && tokens.is(at + 1, "in") => {
                ("`for` takes just a name", "write `for way in orthogonal`")
            }
            "when" | "then" if self.follows(at, "called") && tokens.kind(at - 1) == Some(TokenKind::Text) => {
                ("`called` comes last in a rule", "write `place on empty when … then … called \"a stone\"`")
            }
            "if" if after("then") => ("an effect's condition comes after it", "write `then again if to = b2`"),
            "," if tokens.is(line.start, "start") && self.follows(at, "on") => {
                ("several cells are listed in braces", "write `start X on {a1, b1}`")
            }
            "+=" | "-=" => {
                ("there is no such operator", "change a `var` with `add 1 to score` or `set score = score - 1`")
            }
            "^" | "**" => ("there is no operator for powers", "multiply instead: `n * n`"),
            "?" if at + 1 < line.end => {
                ("there is no `?` operator", "choose between two values with `if(CONDITION, A, B)`")
            }
            "." if at > line.start && is_number(at - 1) && is_number(at + 1) => (
                "numbers are whole, so they have no decimal point",
                "scale them up, as `weight 3` against `weight 2`; a range has two dots: `1..6`",
            ),
            ";" if tokens.is_any(at + 1, words::STATEMENTS) || tokens.is_any(at + 1, words::STEPS) => {
                ("`;` does not separate statements", "give each statement a line of its own")
            }
            "," if tokens.is(line.start, "drop") => ("`drop` takes one label", "write a `drop` line for each"),
            _ if at > line.start
                && tokens.kind(at - 1) == Some(TokenKind::Text)
                && tokens.list[at - 1].span.end == tokens.list[at].span.start
                && tokens.kind(line.end - 1) == Some(TokenKind::Text) =>
            {
                (
                    "the text ends at the `\"` before this",
                    "to have `\"` inside a text, put three quotes at each of its ends: `\"\"\"`",
                )
            }
            _ if self.is_inside_braces(at)
                && (tokens.is_any(at, words::OPERATORS) || tokens.is_any(at, &["(", "..", "{"])) =>
            {
                (
                    "braces hold only the names of cells",
                    "join other sets on with `|`, as in `{a1, b2} | row(3)`; a list of sets takes square brackets: `[{a1, b2}, row(3)]`",
                )
            }
            _ => return None,
        };
        Some(self.error(at, message).help(help))
    }

    /// Words that the grammar takes for names, so that it gives up only after them.
    fn among_effects(&self, at: usize) -> Option<Diagnostic> {
        let (tokens, line) = (self.tokens, &self.line.tokens);
        let is_let = tokens.is(line.start, "let");
        let first =
            (line.start..at.min(line.end)).find(|&index| tokens.is(index, if is_let { "=" } else { "then" }))?;
        let is_else = |&index: &usize| {
            let starts_effect = tokens.is_any(index + 1, words::EFFECTS) || index == at;
            tokens.is_any(index, &["else", "otherwise"])
                && starts_effect
                && (first..index).any(|index| tokens.is(index, "if") && !tokens.is(index + 1, "("))
        };
        if let Some(index) = (first..line.end.min(at + 1)).find(is_else) {
            return Some(self.error(index, "an effect's `if` has no `else`").help(habits::NO_ELSE));
        }
        let word = at - 1;
        let help = habits::effect_for_action(tokens.written(word))
            .filter(|_| word == first + 1 || tokens.is(word - 1, ","))?;
        Some(
            self.error(word, format!("`{}` is an action, but an effect is needed here", tokens.written(word)))
                .help(help),
        )
    }

    /// A line that would be right somewhere else, or nowhere.
    pub(super) fn misplaced(&self) -> Option<Diagnostic> {
        let (tokens, first) = (self.tokens, self.first());
        let word = abridged(tokens.written(first));
        let is = |known| tokens.is_any(first, known);
        let (message, help) = match self.rule {
            Rule::whole_expression | Rule::whole_heading => return None,
            _ if first >= self.line.tokens.end => return None,
            Rule::whole_step if is(words::STEPS) => return None,
            Rule::whole_step => (
                format!("expected `play`, `expect` or `position`, but found `{word}`"),
                "a test holds only lines such as `play b2 a1` and `expect X wins`",
            ),
            _ if is(words::STEPS) => {
                (format!("`{word}` belongs in a test"), "put it between braces: `test \"what it shows\" { … }`")
            }
            _ if is(words::EFFECTS) => (
                format!("`{word}` is an effect, and cannot start a line"),
                "effects follow a move, with commas between: `place on empty then add 1 to score, again`",
            ),
            _ if is(&["if"]) => (
                "a rule does not start with `if`".to_owned(),
                "say what happens, and then when: `win when mine has line(3)`",
            ),
            _ if is(&["extends"]) => {
                ("`extends` belongs on the `game` line".to_owned(), "write `game \"My Game\" extends \"tic-tac-toe\"`")
            }
            _ if is(&["}", ")", "]"]) => {
                (format!("this `{word}` closes nothing"), "take it out, or put in the bracket that it should close")
            }
            Rule::whole_move_rule if is(words::MOVES) => return None,
            _ if first > self.line.tokens.start
                && is(words::STATEMENTS)
                && !is(words::MOVES)
                && !is(words::ENDINGS) =>
            {
                (format!("`{word}` takes no label"), "only move rules, `must leave` rules and endings have labels")
            }
            Rule::whole_move_rule => (
                format!("a stage holds only move rules, and `{word}` does not start one"),
                "a move rule starts with `place`, `move`, `take`, `pass`, `choose` or `sow`; all else goes outside the braces",
            ),
            _ if is(&["stage", "test"]) && !tokens.is(first + 1, "wins") => {
                (format!("this `{word}` has no `{{`"), "put its lines between `{` and `}`")
            }
            _ if is(words::STATEMENTS)
                || tokens.is(first + 1, "wins")
                || tokens.kind(first) == Some(TokenKind::Stray) =>
            {
                return None;
            }
            _ => (
                format!("`{word}` does not start a statement"),
                "a statement starts with a keyword such as `let`, `place`, `move` or `win`, and a comment with `#`",
            ),
        };
        Some(self.error(first, message).help(help))
    }

    pub(super) fn stray(&self, at: usize) -> Diagnostic {
        let written = self.tokens.written(at);
        let first = written.chars().next().unwrap_or_default();
        let (message, help) = match first {
            '0'..='9' => {
                (format!("`{}` is neither a number nor a name", abridged(written)), "a name cannot start with a digit")
            }
            _ if first.is_ascii_graphic() => (
                format!("`{}` has no meaning in a rule", abridged(written)),
                "take it out; a comment starts with `#`, and text goes in double quotes",
            ),
            _ if first.is_control() => (
                format!("the control character U+{:04X} has no meaning in a rule", u32::from(first)),
                "take it out; your editor may not show it",
            ),
            _ => (
                format!("`{first}` (U+{:04X}) has no meaning in a rule", u32::from(first)),
                "names are made of letters, digits and `_`; a piece's symbol goes in double quotes",
            ),
        };
        self.error(at, message).help(help)
    }

    fn is_inside_braces(&self, at: usize) -> bool {
        let brace = (self.line.tokens.start..at).rfind(|&index| self.tokens.is_any(index, &["{", "}"]));
        brace.is_some_and(|brace| self.tokens.is(brace, "{"))
    }

    fn follows(&self, at: usize, word: &str) -> bool {
        (self.line.tokens.start..at).any(|index| self.tokens.is(index, word))
    }
}
