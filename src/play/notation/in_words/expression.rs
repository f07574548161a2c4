//! Expressions in plain words. They come from the source and not the typed terms, which have lost their names.

use std::cell::Cell;

use crate::engine::game::Game;
use crate::language::deep;
use crate::language::syntax::tree::{Expr, ExprKind, Let, LetBody, Operator, Prefix, StatementKind};
use crate::language::wording::listed;

/// A `let` is spelt out if it takes no more characters than this, and otherwise goes by its name.
const LONGEST_SPELT_OUT: usize = 120;
/// What narrows down one cell, which is then in the set or not.
const IF_IT_IS: &str = ", if it is ";
/// How many `let`s are opened for one rule, and how much of each phrase is kept.
const MOST_OPENED: usize = 200;
const LONGEST_PHRASE: usize = 600;
const MOST_CELLS_LISTED: usize = 8;

/// An expression in each of the places that it can have in a sentence.
#[derive(Clone, Default)]
pub(super) struct Wording {
    /// `an empty cell`; also a number, a direction or a whole clause.
    pub(super) one: String,
    /// `empty cells`.
    pub(super) all: String,
    /// What follows "it is": `empty`.
    pub(super) is: String,
    /// The opposite of a clause, where there is a better way than "it is not so that".
    not: Option<String>,
    is_clause: bool,
}

impl Wording {
    pub(super) fn plain(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::set(text.clone(), text.clone(), text)
    }

    pub(super) fn set(one: impl Into<String>, all: impl Into<String>, is: impl Into<String>) -> Self {
        Self { one: one.into(), all: all.into(), is: is.into(), ..Self::default() }
    }

    /// Cells that are told by where they are: `next to a1`.
    pub(super) fn cells(place: String) -> Self {
        Self::set(format!("a cell {place}"), format!("cells {place}"), place)
    }

    pub(super) fn clause(holds: String, fails: String) -> Self {
        Self { not: Some(fails), ..Self::statement(holds) }
    }

    pub(super) fn statement(holds: String) -> Self {
        Self { is_clause: true, ..Self::plain(holds) }
    }

    fn each(&self, change: impl Fn(&str) -> String) -> Self {
        Self::set(change(&self.one), change(&self.all), change(&self.is))
    }

    fn narrowed(&self, by: &str) -> Self {
        if self.one == self.all && self.one.starts_with("the cell") {
            return Self::plain(format!(
                "{}{}{by}",
                self.one,
                if self.one.contains(IF_IT_IS) { " and " } else { IF_IT_IS }
            ));
        }
        let (is, are) = if self.one.contains(" that is ") { ("and", "and") } else { ("that is", "that are") };
        Self::set(
            format!("{} {is} {by}", self.one),
            format!("{} {are} {by}", self.all),
            format!("{} and {by}", self.is),
        )
    }

    /// The value that `for` gives its name.
    pub(super) fn any(self) -> Self {
        if self.one.starts_with(|first: char| first.is_ascii_digit()) {
            Self::plain(format!("a number from {}", self.one))
        } else {
            self
        }
    }

    fn number(&self) -> Option<i64> {
        self.one.parse().ok()
    }
}

#[derive(Clone)]
pub(super) struct Teller<'a> {
    pub(super) game: &'a Game,
    /// The name of `me`, who is otherwise "you".
    me: Option<&'a str>,
    bound: Vec<(String, Wording)>,
    opened: std::rc::Rc<Cell<usize>>,
}

impl<'a> Teller<'a> {
    pub(super) fn new(game: &'a Game, me: Option<&'a str>) -> Self {
        Self { game, me, bound: Vec::new(), opened: Default::default() }
    }

    pub(super) fn me(&self) -> &str {
        self.me.unwrap_or("you")
    }

    pub(super) fn my(&self) -> String {
        self.me.map_or("your".to_owned(), |name| format!("{name}'s"))
    }

    pub(super) fn i_have(&self) -> String {
        self.me.map_or("you have".to_owned(), |name| format!("{name} has"))
    }

    pub(super) fn binding(&self, name: &str, words: Wording) -> Self {
        let mut inner = self.clone();
        inner.bound.push((name.to_owned(), words));
        inner
    }

    /// The `let` of that name, and a teller for its body.
    pub(super) fn open(&self, name: &str, arguments: &[Wording]) -> Option<(&'a Let, Option<Self>)> {
        let statements = self.game.program.files.iter().flat_map(|(_, file)| &file.statements);
        let mut lets =
            statements.filter_map(|it| if let StatementKind::Let(found) = &it.kind { Some(found) } else { None });
        let found = lets.find(|found| found.name.text == name)?;
        self.opened.set(self.opened.get() + 1);
        let parameters = found.parameters.iter().map(|name| name.text.clone()).zip(arguments.iter().cloned());
        let it = self.bound.iter().filter(|(name, _)| name == "it").cloned();
        let inner = Self { bound: it.chain(parameters).collect(), ..self.clone() };
        Some((found, (self.opened.get() < MOST_OPENED).then_some(inner)))
    }

    pub(super) fn tell(&self, expr: &Expr) -> Wording {
        let words = deep(|| self.phrase(expr));
        let cut = |text: &str| text.chars().take(LONGEST_PHRASE).chain(['…']).collect();
        if words.one.len().max(words.all.len()).max(words.is.len()) > 4 * LONGEST_PHRASE {
            words.each(cut)
        } else {
            words
        }
    }

    fn phrase(&self, expr: &Expr) -> Wording {
        match &expr.kind {
            ExprKind::Literal(literal) => Wording::plain(literal.to_string()),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Call { name, arguments } => {
                let inner = self.binding("it", Wording::plain("each"));
                let teller = |at: usize| if at > 0 && name.text.eq_ignore_ascii_case("sum") { &inner } else { self };
                let arguments: Vec<Wording> =
                    arguments.iter().enumerate().map(|(at, it)| teller(at).tell(it)).collect();
                self.call(&name.text, &arguments)
            }
            ExprKind::Cells(names) if names.is_empty() => Wording::plain("nothing"),
            ExprKind::Cells(names) => {
                let all = listed(&names.iter().map(|name| name.text.clone()).collect::<Vec<_>>(), MOST_CELLS_LISTED);
                let one = if names.len() > 1 { format!("one of {all}") } else { all.clone() };
                Wording::set(one.clone(), all, one)
            }
            ExprKind::Family(members) => {
                let all = members.iter().map(|member| format!("all of {}", self.tell(member).all));
                Wording::plain(all.collect::<Vec<_>>().join(", or "))
            }
            ExprKind::For(member, each) => self.binding(&each.name.text, self.tell(&each.range).any()).tell(member),
            ExprKind::Range(first, last) => {
                Wording::plain(format!("{} to {}", self.tell(first).one, self.tell(last).one))
            }
            ExprKind::Text(text) => Wording::plain(super::one_line(text)),
            ExprKind::Brackets(inner) => self.tell(inner),
            ExprKind::Prefix(prefix, inner) => self.prefixed(*prefix, self.tell(inner)),
            ExprKind::Chain(first, links) => links.iter().fold(self.tell(first), |left, link| {
                let is_long = left.one.len() > LONGEST_PHRASE;
                if is_long { left } else { self.joined(left, link.operator, self.tell(&link.operand)) }
            }),
            ExprKind::Where { set, name, condition } => {
                let inner = self.binding(name.as_ref().map_or("it", |name| &name.text), Wording::plain("it"));
                let condition = inner.tell(condition).one;
                self.tell(set).each(|set| format!("{set} such that {condition}"))
            }
        }
    }

    pub(super) fn name(&self, name: &str) -> Wording {
        self.call(name, &[])
    }

    /// Looks a name up as the resolver does: what the file declares, then the cells, then the built-ins.
    fn call(&self, name: &str, arguments: &[Wording]) -> Wording {
        let rules = &self.game.rules;
        let spaced = name.replace('_', " ");
        if let Some((_, words)) = self.bound.iter().rfind(|(bound, _)| bound == name) {
            words.clone()
        } else if let Some(option) = rules.options.iter().find(|option| option.name == name) {
            Wording::plain(option.value.to_string())
        } else if let Some((found, inner)) = self.open(name, arguments) {
            let spelt_out = match (&found.body, inner) {
                (LetBody::Value(body), Some(inner)) => Some(inner.tell(body)),
                _ => None,
            };
            match spelt_out {
                Some(words) if words.one.chars().count() <= LONGEST_SPELT_OUT => words,
                Some(words) if words.is_clause => holds_by_name(&spaced, arguments),
                _ => by_name(&spaced, arguments),
            }
        } else if let Some(var) = rules.vars.iter().find(|var| var.name == name) {
            let owner = arguments.first().map_or(self.my(), |player| self.possessive(player));
            Wording::plain(if var.each { format!("{owner} {spaced}") } else { format!("“{spaced}”") })
        } else if rules.players.iter().any(|player| player.name == name) {
            Wording::set(name, format!("{name}'s pieces"), format!("{name}'s"))
        } else if rules.kinds.iter().any(|kind| kind.name == name) {
            Wording::set(with_article(&spaced), plural(&spaced), with_article(&spaced))
        } else if let Some(cell) = rules.board.find(name).filter(|_| arguments.is_empty()) {
            Wording::plain(rules.board.name(cell))
        } else {
            self.builtin(&name.to_lowercase(), arguments).unwrap_or_else(|| by_name(&spaced, arguments))
        }
    }

    pub(super) fn possessive(&self, player: &Wording) -> String {
        if player.one == self.me() { self.my() } else { format!("{}'s", player.one) }
    }

    fn prefixed(&self, prefix: Prefix, inner: Wording) -> Wording {
        let (some, none) = match inner.all.strip_prefix(&(self.my() + " ")) {
            _ if inner.one.starts_with("the cell") && inner.one.contains(IF_IT_IS) => {
                let not = if inner.one.contains(" and ") { " is not both " } else { " is not " };
                (inner.one.replacen(IF_IT_IS, " is ", 1), inner.one.replacen(IF_IT_IS, not, 1))
            }
            _ if inner.is == "empty" => ("there is an empty cell".to_owned(), "the board is full".to_owned()),
            Some(mine) => (format!("{} some {mine}", self.i_have()), format!("{} no {mine}", self.i_have())),
            None => {
                (format!("there is {}", inner.one), format!("there are no {}", inner.all.trim_start_matches("the ")))
            }
        };
        match prefix {
            Prefix::Some => Wording::clause(some, none),
            Prefix::No => Wording::clause(none, some),
            Prefix::Not => {
                Wording::clause(inner.not.unwrap_or_else(|| format!("it is not so that {}", inner.one)), inner.one)
            }
            Prefix::Minus => Wording::plain(format!("-{}", inner.one)),
        }
    }

    fn joined(&self, left: Wording, operator: Operator, right: Wording) -> Wording {
        let (a, b) = (&left.one, &right.one);
        let compared = |holds: &str, fails: &str| match (a.strip_prefix("the number of pieces in "), b.as_str(), holds)
        {
            (Some(hand), "0", "") => Wording::clause(format!("{hand} is empty"), format!("{hand} is not empty")),
            _ => Wording::clause(format!("{a} is {holds}{b}"), format!("{a} is {fails}{b}")),
        };
        let worked_out = |sign: &str, work: fn(i64, i64) -> Option<i64>| match left.number().zip(right.number()) {
            Some((first, second)) if work(first, second).is_some() => {
                Wording::plain(work(first, second).unwrap_or(0).to_string())
            }
            _ => Wording::plain(format!("{a} {sign} {b}")),
        };
        match operator {
            Operator::Otherwise => left.each(|first| format!("{first}, or failing that {b}")),
            Operator::Or => Wording::statement(format!("{a}, or {b}")),
            Operator::And => Wording::statement(format!("{a}, and {b}")),
            Operator::Equal => compared("", "not "),
            Operator::NotEqual => compared("not ", ""),
            Operator::Less => compared("less than ", "at least "),
            Operator::AtMost => compared("at most ", "more than "),
            Operator::Greater => compared("more than ", "at most "),
            Operator::AtLeast => compared("at least ", "less than "),
            Operator::Has if left.all == format!("{} pieces", self.my()) => {
                Wording::clause(format!("{} {b}", self.i_have()), format!("{} pieces do not make {b}", self.my()))
            }
            Operator::Has => Wording::clause(format!("{} make {b}", left.all), format!("{} do not make {b}", left.all)),
            Operator::In => {
                let verb = if left.all == left.one { "is" } else { "are all" };
                let not = if left.all == left.one { "is not" } else { "are not all" };
                Wording::clause(format!("{} {verb} {}", left.all, right.is), format!("{} {not} {}", left.all, right.is))
            }
            Operator::Within => left.each(|family| format!("{family} made of {}", right.all)),
            Operator::Through => left.each(|family| format!("{family} through {b}")),
            Operator::Union => Wording::set(
                format!("{a} or {b}"),
                format!("{} and {}", left.all, right.all),
                format!("{} or {}", left.is, right.is),
            ),
            Operator::Intersection => self
                .both(&left, &right)
                .or_else(|| self.both(&right, &left))
                .unwrap_or_else(|| left.narrowed(&right.is)),
            Operator::Plus if a == "forward" && b == "sideways" => Wording::plain("diagonally forward"),
            Operator::Plus => worked_out("plus", i64::checked_add),
            Operator::Minus if left.all == left.one && right.all == right.one => worked_out("less", i64::checked_sub),
            Operator::Minus => left.narrowed(&format!("not {}", right.is)),
            Operator::Times => worked_out("times", i64::checked_mul),
            Operator::Divide => worked_out("divided by", i64::checked_div_euclid),
            Operator::Remainder => Wording::plain(format!("the remainder of {a} divided by {b}")),
        }
    }

    /// The cells in two sets, where there is a shorter way to say it than "that is".
    fn both(&self, first: &Wording, second: &Wording) -> Option<Wording> {
        let is_kind = self.game.rules.kinds.iter().any(|kind| with_article(&kind.name.replace('_', " ")) == second.one);
        if second.is == "empty" && first.one.starts_with("a cell") {
            Some(Wording::set(
                first.one.replacen("a ", "an empty ", 1),
                format!("empty {}", first.all),
                format!("empty and {}", first.is),
            ))
        } else if is_kind && first.all.ends_with(" pieces") && first.all.split(' ').count() == 2 {
            let all = first.all.replace("pieces", &second.all);
            let one = if all.starts_with("enemy") { format!("one of the {all}") } else { format!("one of {all}") };
            Some(Wording::set(one.clone(), all, one))
        } else {
            None
        }
    }
}

/// What the author named, where no more can be said in few words.
fn by_name(name: &str, arguments: &[Wording]) -> Wording {
    let of: Vec<&str> = arguments.iter().map(|argument| argument.all.as_str()).collect();
    let name = if of.is_empty() { format!("“{name}”") } else { format!("“{name}” for {}", of.join(" and ")) };
    Wording::set(format!("one of {name}"), name.clone(), format!("among {name}"))
}

fn holds_by_name(name: &str, arguments: &[Wording]) -> Wording {
    let name = by_name(name, arguments).all;
    Wording::clause(format!("{name} holds"), format!("{name} does not hold"))
}

pub(crate) fn with_article(noun: &str) -> String {
    let is_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', '8']) || noun == "X";
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix("man") {
        Some(stem) => format!("{stem}men"),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") || noun.ends_with("sh") => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}
