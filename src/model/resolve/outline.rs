//! Merges a variant with its bases into one list of each sort of statement.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{self, Name, Named, Statement, StatementKind, Verdict};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::{abridged, nearest};

/// A statement that is in force, as indexes into `Program::files` and that file's statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub(crate) level: usize,
    pub(crate) index: usize,
}

/// The sorts of statement of which a variant's replace all its base's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Game,
    About,
    Players,
    Board,
    Picture,
    Pieces,
    SharedPieces,
    Piles,
    MaySwap,
    Numbering,
    Drawing,
    Hand,
    Start,
    Value,
    Shade,
}

/// The words after `drop` that remove statements.
pub(crate) const DROPPABLE: [(&str, Sort); 7] = [
    ("hand", Sort::Hand),
    ("start", Sort::Start),
    ("piles", Sort::Piles),
    ("swap", Sort::MaySwap),
    ("shade", Sort::Shade),
    ("number", Sort::Numbering),
    ("drawing", Sort::Drawing),
];

impl Sort {
    fn of(kind: &StatementKind) -> Option<Self> {
        Some(match kind {
            StatementKind::Game { .. } => Self::Game,
            StatementKind::About(_) => Self::About,
            StatementKind::Players { .. } => Self::Players,
            StatementKind::Board { .. } => Self::Board,
            StatementKind::Picture(_) => Self::Picture,
            StatementKind::Pieces { shared: false, .. } => Self::Pieces,
            StatementKind::Pieces { shared: true, .. } => Self::SharedPieces,
            StatementKind::Hand { .. } => Self::Hand,
            StatementKind::Start { .. } => Self::Start,
            StatementKind::Value { .. } => Self::Value,
            StatementKind::Piles => Self::Piles,
            StatementKind::MaySwap => Self::MaySwap,
            StatementKind::Numbering { .. } => Self::Numbering,
            StatementKind::Drawing(_) => Self::Drawing,
            StatementKind::Shade { .. } => Self::Shade,
            _ => return None,
        })
    }

    /// The keyword, for the sorts that stand at most once.
    fn single(self) -> Option<&'static str> {
        [
            "game",
            "about",
            "players",
            "board",
            "picture",
            "pieces",
            "shared pieces",
            "piles",
            "may swap",
            "number",
            "drawing",
        ]
        .get(self as usize)
        .copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// An `option`, `let` or `var`.
    Value(Item),
    /// A player or a kind, if the statement that declares it is still in force.
    Member(Item),
    Broken,
}

/// A move rule, a `must leave` or an ending. `inner` is its index in the `stage` statement that `item` then is.
#[derive(Clone, Debug)]
pub(crate) struct RuleEntry {
    pub(crate) item: Item,
    pub(crate) inner: Option<usize>,
    pub(crate) stage: Option<String>,
    pub(super) label: Option<String>,
    is_draw: bool,
    is_ending: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    sorts: HashMap<Sort, Vec<Item>>,
    /// Each name's meanings, from the deepest base on, with the level at which each was first declared.
    names: HashMap<String, Vec<(usize, Meaning)>>,
    /// Each stage's statement, in the order of declaration.
    pub(crate) stages: Vec<(String, Item)>,
    /// Each stage's index in `Rules::stages`.
    pub(super) stage_indexes: HashMap<String, usize>,
    pub(crate) rules: Vec<RuleEntry>,
    /// The first words of the statements that could not be read; `None` where even that is unclear.
    pub(super) broken: HashSet<Option<String>>,
}

/// One file while it is merged in.
struct Merging<'a> {
    level: usize,
    source: &'a Arc<Source>,
    errors: &'a mut Vec<Diagnostic>,
    /// What this file has declared so far, by name space and name.
    declared: HashMap<(&'static str, &'a str), Span>,
}

impl<'a> Merging<'a> {
    /// Whether this is the first time; if not, that is reported.
    fn is_first(&mut self, space: &'static str, name: &'a str, span: Span) -> bool {
        let first = *self.declared.entry((space, name)).or_insert(span);
        if first != span {
            let (message, help) = match space {
                "statement" => (format!("`{name}` stands twice"), "a file has at most one; keep one, or join the two"),
                _ => (format!("the {space} `{}` is declared twice", abridged(name)), "rename or remove one of them"),
            };
            let error = Diagnostic::new(Code::Duplicate, message).at(Location::new(self.source, span)).help(help);
            self.errors.push(error.also(Location::new(self.source, first), "first here"));
        }
        first == span
    }
}

impl Outline {
    pub(super) fn merge(files: &[(Arc<Source>, tree::File)], errors: &mut Vec<Diagnostic>) -> Self {
        let mut outline = Self::default();
        for (level, (source, file)) in files.iter().enumerate().rev() {
            let mut merging = Merging { level, source, errors, declared: HashMap::new() };
            outline.merge_sorts(&file.statements, &mut merging);
            outline.merge_names(&file.statements, &mut merging);
            outline.merge_rules(&file.statements, &mut merging);
            outline.require_game_first(&file.statements, &mut merging);
        }
        outline.stage_indexes = outline.stages.iter().map(|(name, _)| name.clone()).zip(1..).collect();
        outline
    }

    pub(super) fn all(&self, sort: Sort) -> &[Item] {
        self.sorts.get(&sort).map_or(&[], Vec::as_slice)
    }

    pub(super) fn one(&self, sort: Sort) -> Option<Item> {
        self.all(sort).first().copied()
    }

    /// The statements in force of every sort, in the order of [`Sort`].
    pub(crate) fn settings(&self) -> Vec<Item> {
        let mut sorts: Vec<_> = self.sorts.iter().collect();
        sorts.sort_by_key(|(sort, _)| **sort as usize);
        sorts.into_iter().flat_map(|(_, items)| items).copied().collect()
    }

    /// What `name` means in the file at `level`, which cannot see the new names of its variants.
    pub(crate) fn meaning(&self, name: &str, level: usize) -> Option<Meaning> {
        let visible = self.names.get(name)?.iter().rev().filter(|(introduced, _)| *introduced >= level);
        visible.map(|(_, meaning)| *meaning).find(|meaning| self.is_in_force(*meaning))
    }

    pub(super) fn names(&self, level: usize) -> Vec<&str> {
        let mut names: Vec<&str> = self.names.keys().map(String::as_str).collect();
        names.retain(|name| self.meaning(name, level).is_some());
        names.sort_unstable();
        names
    }

    /// Every `option`, `let` and `var` in force, the base's first.
    pub(crate) fn values(&self) -> Vec<Item> {
        let meanings = self.names.values().flatten();
        let mut items: Vec<Item> = meanings
            .filter_map(|(_, meaning)| if let Meaning::Value(item) = meaning { Some(*item) } else { None })
            .collect();
        items.sort_unstable_by_key(|item| (std::cmp::Reverse(item.level), item.index));
        items
    }

    /// Whether a statement that begins with one of these words may have been lost to a syntax error.
    pub(super) fn may_have_lost(&self, keywords: &[&str]) -> bool {
        self.broken.contains(&None) || keywords.iter().any(|keyword| self.broken.contains(&Some((*keyword).to_owned())))
    }

    fn is_in_force(&self, meaning: Meaning) -> bool {
        let Meaning::Member(item) = meaning else {
            return true;
        };
        [Sort::Players, Sort::Pieces, Sort::SharedPieces].into_iter().any(|sort| self.one(sort) == Some(item))
    }

    fn merge_sorts(&mut self, statements: &[Statement], merging: &mut Merging) {
        let mut own: HashMap<Sort, Vec<Item>> = HashMap::new();
        for (index, statement) in statements.iter().enumerate() {
            if let Some(sort) = Sort::of(&statement.kind)
                && sort.single().is_none_or(|keyword| merging.is_first("statement", keyword, statement.span))
            {
                own.entry(sort).or_default().push(Item { level: merging.level, index });
            }
            match &statement.kind {
                StatementKind::Broken { keyword, .. } => {
                    self.broken.insert(keyword.clone());
                }
                StatementKind::Drop(name) => self.drop_from_base(name, merging),
                _ => {}
            }
        }
        if own.contains_key(&Sort::Board) {
            self.sorts.retain(|sort, _| !matches!(sort, Sort::Picture | Sort::Drawing | Sort::Shade));
        }
        if own.contains_key(&Sort::Picture) {
            self.sorts.remove(&Sort::Drawing);
        }
        self.sorts.remove(&Sort::Game);
        self.sorts.extend(own);
    }

    fn drop_from_base(&mut self, name: &Name, merging: &mut Merging) {
        let rule =
            self.rules.iter().position(|rule| rule.label.as_ref() == Some(&name.text)).map(|at| self.rules.remove(at));
        let sort = DROPPABLE.iter().find(|(word, _)| word.eq_ignore_ascii_case(&name.text)).map(|(_, sort)| *sort);
        let is_found = match sort {
            Some(sort @ (Sort::Piles | Sort::MaySwap)) => self.sorts.remove(&sort).is_some() || rule.is_some(),
            Some(sort) if rule.is_none() => {
                self.sorts.remove(&sort);
                true
            }
            _ => rule.is_some(),
        };
        if !is_found {
            let labels: Vec<&str> = self.rules.iter().filter_map(|rule| rule.label.as_deref()).take(100).collect();
            let location = Location::new(merging.source, name.span);
            let message = format!("no inherited rule has the label `{}`", abridged(&name.text));
            let error = Diagnostic::new(Code::UnknownName, message).at(location.clone());
            merging.errors.push(
                match nearest(
                    &name.text,
                    labels
                        .iter()
                        .copied()
                        .chain(DROPPABLE.map(|(word, _)| word).into_iter().filter(|_| sort.is_none())),
                ) {
                    _ if sort.is_some() => error.help("nor has the base a statement of that sort: remove this line"),
                    Some(label) => error.help(format!("did you mean `{label}`?")).fix(location, label),
                    None if labels.is_empty() => {
                        error.help("`drop` removes a labelled rule of the game that this one `extends`")
                    }
                    None => error.help(format!("the labels are {}", abridged(&labels.join(", ")))),
                },
            );
        }
    }

    fn merge_names<'a>(&mut self, statements: &'a [Statement], merging: &mut Merging<'a>) {
        for (index, statement) in statements.iter().enumerate() {
            let item = Item { level: merging.level, index };
            let (names, meaning): (Vec<&Name>, _) = match &statement.kind {
                StatementKind::Option { name, .. } | StatementKind::Var { name, .. } => {
                    (vec![name], Meaning::Value(item))
                }
                StatementKind::Let(declared) => (vec![&declared.name], Meaning::Value(item)),
                StatementKind::Players { players, .. } => {
                    (players.iter().map(|player| &player.name).collect(), Meaning::Member(item))
                }
                StatementKind::Pieces { kinds, .. } => {
                    let named = kinds
                        .iter()
                        .filter_map(|kind| if let Named::One(name) = &kind.named { Some(name) } else { None });
                    (named.collect(), Meaning::Member(item))
                }
                StatementKind::Broken { names, .. } => (names.iter().collect(), Meaning::Broken),
                _ => continue,
            };
            for name in names {
                if meaning == Meaning::Broken
                    || self.is_in_force(meaning) && merging.is_first("name", &name.text, name.span)
                {
                    self.declare(&name.text, merging.level, meaning);
                } else if !self.is_in_force(meaning) {
                    self.declare(&name.text, merging.level, Meaning::Broken);
                }
            }
        }
    }

    fn declare(&mut self, name: &str, level: usize, meaning: Meaning) {
        let replaces = |old: Meaning| match (old, meaning) {
            (Meaning::Value(_), Meaning::Value(_)) | (Meaning::Broken, _) | (_, Meaning::Broken) => true,
            _ => !self.is_in_force(old),
        };
        let replaced = self.names.get(name).and_then(|meanings| meanings.iter().rposition(|(_, old)| replaces(*old)));
        let meanings = self.names.entry(name.to_owned()).or_default();
        match replaced {
            Some(at) => meanings[at].1 = meaning,
            None => meanings.push((level, meaning)),
        }
    }

    fn merge_rules<'a>(&mut self, statements: &'a [Statement], merging: &mut Merging<'a>) {
        let mut own = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let item = Item { level: merging.level, index };
            let rule = RuleEntry { item, inner: None, stage: None, label: None, is_draw: false, is_ending: false };
            match &statement.kind {
                StatementKind::Move(written) => own.push((&written.label, rule)),
                StatementKind::Leave(written) => own.push((&written.label, rule)),
                StatementKind::Ending(written) => {
                    let is_draw = matches!(written.verdict, Verdict::Draw);
                    own.push((&written.label, RuleEntry { is_draw, is_ending: true, ..rule }));
                }
                StatementKind::Stage { name, rules } if merging.is_first("stage", &name.text, name.span) => {
                    self.stages.push((name.text.clone(), item));
                    let inside =
                        |inner| RuleEntry { inner: Some(inner), stage: Some(name.text.clone()), ..rule.clone() };
                    own.extend(rules.iter().enumerate().map(|(inner, written)| (&written.label, inside(inner))));
                }
                _ => {}
            }
        }
        let is_replaced = |stage: &str| merging.declared.contains_key(&("stage", stage));
        self.stages.retain(|(name, item)| item.level == merging.level || !is_replaced(name));
        self.rules.retain(|rule| !rule.stage.as_deref().is_some_and(is_replaced));

        let labelled = self.rules.iter().enumerate().filter_map(|(at, rule)| Some((rule.label.clone()?, at)));
        let labelled: HashMap<String, usize> = labelled.collect();
        let mut added = Vec::new();
        for (label, mut rule) in own {
            let label = label.as_ref().filter(|label| merging.is_first("label", &label.text, label.span));
            rule.label = label.map(|label| label.text.clone());
            match label.and_then(|label| labelled.get(&label.text)) {
                Some(&at) => {
                    let stage = rule.stage.take().or(self.rules[at].stage.take());
                    self.rules[at] = RuleEntry { stage, ..rule };
                }
                None => added.push(rule),
            }
        }
        if let Some(first_draw) = self.rules.iter().position(|rule| rule.is_draw) {
            let early: Vec<RuleEntry> = added.extract_if(.., |rule| rule.is_ending && !rule.is_draw).collect();
            self.rules.splice(first_draw..first_draw, early);
        }
        self.rules.extend(added);
    }

    fn require_game_first(&self, statements: &[Statement], merging: &mut Merging) {
        let first = Location::new(merging.source, statements.first().map(|first| first.span).unwrap_or_default());
        let is_broken = |statement: &Statement| matches!(statement.kind, StatementKind::Broken { .. });
        match self.one(Sort::Game) {
            Some(game) if !statements[..game.index].iter().all(is_broken) => {
                let error = Diagnostic::new(Code::Syntax, "`game` has to be the first statement");
                let location = Location::new(merging.source, statements[game.index].span);
                merging.errors.push(
                    error.at(location).also(first, "this comes before it").help("move it to the top of the file"),
                );
            }
            None if !statements.first().is_some_and(is_broken) && !self.may_have_lost(&["game"]) => {
                let error = Diagnostic::new(Code::Missing, "the file has no `game` statement").at(first);
                merging.errors.push(error.help("begin it with the title: `game \"My Game\"`"));
            }
            _ => {}
        }
    }
}

impl super::Program {
    pub(crate) fn statement(&self, item: Item) -> &Statement {
        &self.files[item.level].1.statements[item.index]
    }

    pub(super) fn location_of(&self, item: Item) -> Location {
        self.location(item.level, self.statement(item).span)
    }
}
