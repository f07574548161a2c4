//! Joins a variant and its bases into one file.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::format;
use super::gap::Gap;
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::StatementKind;
use crate::language::syntax::{self, Mention, Sort, Tokens, Usage};
use crate::language::text::{Source, Span};
use crate::model::resolve::{Item, Meaning, Program, RuleEntry};

/// The same game in a file that extends none, with the comments of all that it keeps.
pub(crate) fn flattened(source: &Arc<Source>) -> Result<String, Vec<Diagnostic>> {
    let program = Game::compile(source, &[])?.program;
    if program.files.len() == 1 {
        return Ok(source.text.clone());
    }
    let mut parts = Joiner::new(&program).parts();
    loop {
        let (flat, spans) = joined(&source.name, &parts);
        let game = Game::compile(&flat, &[]);
        let findings = game.as_ref().map_or_else(Clone::clone, Game::unused);
        let places: Vec<Span> = findings.iter().filter_map(|found| Some(found.location.as_ref()?.span)).collect();
        let is_blamed = |span: &Span| places.iter().any(|place| span.holds(*place));
        let (count, mut blamed) = (parts.len(), spans.iter().map(is_blamed));
        parts.retain(|part| !(blamed.next() == Some(true) && part.is_dispensable));
        if parts.len() == count {
            return game.map_err(|errors| cannot_join(source, &errors)).and_then(|_| format(&flat));
        }
    }
}

fn cannot_join(source: &Source, errors: &[Diagnostic]) -> Vec<Diagnostic> {
    let restated = |error: &Diagnostic| {
        let code = if error.code == Code::Limit { Code::Limit } else { Code::Duplicate };
        Diagnostic::new(code, format!("`{}` and its bases do not fit in one file: {}", source.name, error.message))
    };
    errors.iter().take(1).map(restated).collect()
}

/// The paragraphs of the file, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Title,
    Options,
    SetUp,
    Appearance,
    Names,
    Moves,
    Stage(usize),
    LookAhead,
    Endings,
    Test(usize),
}

/// A statement with its comments.
struct Part {
    section: Section,
    text: String,
    /// Whether a variant inherits it only as far as it fits and is needed.
    is_dispensable: bool,
}

/// The file, and where each part is in it.
fn joined(name: &str, parts: &[Part]) -> (Arc<Source>, Vec<Span>) {
    let (mut text, mut spans, mut section) = (String::new(), Vec::new(), Section::Title);
    for part in parts {
        if std::mem::replace(&mut section, part.section) != part.section {
            text.push('\n');
        }
        spans.push(Span { start: text.len(), end: text.len() + part.text.len() });
        text.extend([&part.text, "\n"]);
    }
    (Source::new(name, None, &text), spans)
}

struct Joiner<'a> {
    program: &'a Program,
    /// By level.
    tokens: Vec<Tokens<'a>>,
    /// By level, what to write in place of some spans, in order.
    changes: Vec<Vec<(Span, String)>>,
}

impl<'a> Joiner<'a> {
    fn new(program: &'a Program) -> Self {
        let tokens = program.files.iter().map(|(source, _)| Tokens::new(&source.text)).collect();
        Self { program, tokens, changes: respellings(program) }
    }

    fn parts(&self) -> Vec<Part> {
        let outline = &self.program.outline;
        let own = (0..self.program.files[0].1.statements.len()).map(|index| Item { level: 0, index });
        let tests = own.filter(|item| matches!(self.program.statement(*item).kind, StatementKind::Test(_)));
        let statements = outline.settings().into_iter().chain(outline.values()).chain(tests);
        let mut parts: Vec<Part> = statements.map(|item| self.statement(item)).collect();

        let mut stages: Vec<Vec<String>> = vec![Vec::new(); outline.stages.len()];
        for rule in &outline.rules {
            let stage = outline.stages.iter().position(|(name, _)| rule.stage.as_ref() == Some(name));
            match (self.rule(rule), stage) {
                (Part { section: Section::Moves, text, .. }, Some(stage)) => stages[stage].push(text),
                (part, _) => parts.push(part),
            }
        }
        parts.extend(outline.stages.iter().zip(stages).enumerate().map(|(index, ((name, item), rules))| {
            let above = self.comments_above(item.level, self.program.statement(*item).span);
            let text = format!("{above}stage {name} {{\n{}\n}}", rules.join("\n"));
            Part { section: Section::Stage(index), text, is_dispensable: false }
        }));
        parts.sort_by_key(|part| part.section);
        parts
    }

    fn rule(&self, rule: &RuleEntry) -> Part {
        match (&self.program.statement(rule.item).kind, rule.inner) {
            (StatementKind::Stage { rules, .. }, Some(inner)) => {
                let text = self.with_comments(rule.item.level, rules[inner].span);
                Part { section: Section::Moves, text, is_dispensable: false }
            }
            _ => self.statement(rule.item),
        }
    }

    fn statement(&self, item: Item) -> Part {
        use StatementKind as Kind;
        let statement = self.program.statement(item);
        let section = match statement.kind {
            Kind::Game { .. } | Kind::About(_) => Section::Title,
            Kind::Option { .. } => Section::Options,
            Kind::Players { .. } | Kind::Board { .. } | Kind::Pieces { .. } | Kind::Piles | Kind::MaySwap => {
                Section::SetUp
            }
            Kind::Hand { .. } | Kind::Start { .. } | Kind::Value { .. } => Section::SetUp,
            Kind::Picture(_) | Kind::Drawing(_) | Kind::Shade { .. } | Kind::Numbering { .. } => Section::Appearance,
            Kind::Let(_) | Kind::Var { .. } => Section::Names,
            Kind::Move(_) => Section::Moves,
            Kind::Leave(_) => Section::LookAhead,
            Kind::Ending(_) => Section::Endings,
            Kind::Test(_) => Section::Test(item.index),
            Kind::Stage { .. } | Kind::Drop(_) | Kind::Broken { .. } => {
                unreachable!("none of these is in force as it is")
            }
        };
        let text = match &statement.kind {
            Kind::Game { title, .. } => {
                let text = &self.program.files[0].0.text;
                format!("{}game {}", &text[..statement.span.start], &text[title.span.start..title.span.end])
            }
            _ => self.with_comments(item.level, statement.span),
        };
        let is_optional = section == Section::Appearance || matches!(statement.kind, Kind::Let(_));
        Part { section, text, is_dispensable: item.level > 0 && is_optional }
    }

    fn with_comments(&self, level: usize, span: Span) -> String {
        let tokens = &self.tokens[level];
        let (mut text, mut copied) = (self.comments_above(level, span), span.start);
        for (place, change) in self.changes[level].iter().filter(|(place, _)| span.holds(*place)) {
            text.extend([&tokens.text[copied..place.start], change]);
            copied = place.end;
        }
        let after = Gap::before(tokens, tokens.list.partition_point(|token| token.span.start < span.end));
        text.extend([&tokens.text[copied..span.end], " ", after.trailing.unwrap_or_default()]);
        text
    }

    /// Those that no blank line parts from it.
    fn comments_above(&self, level: usize, span: Span) -> String {
        let tokens = &self.tokens[level];
        let gap = Gap::before(tokens, tokens.list.partition_point(|token| token.span.start < span.start));
        gap.lines.rsplit(|line| line.is_empty()).take(1).flatten().flat_map(|line| [line, "\n"]).collect()
    }
}

/// A base cannot see the names that its variants add, but one file has one meaning for a name. So a cell or built-in
/// that would be hidden is written in another letter case, and a value that would clash is given another name.
fn respellings(program: &Program) -> Vec<Vec<(Span, String)>> {
    let mentions: Vec<Vec<Mention>> = program.files.iter().map(|(_, file)| syntax::mentions(file)).collect();
    let all = || mentions.iter().flatten();
    let declared = all().filter(|mention| matches!(mention.usage, Usage::Declares(sort) if sort != Sort::Cell));
    let declared: HashSet<&str> = declared.map(|mention| mention.name).collect();
    let unused_name = |name: &str| {
        (2..).map(|number| format!("{name}_{number}")).find(|new| all().all(|old| !old.name.eq_ignore_ascii_case(new)))
    };
    let in_another_case = |name: &str| {
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        let spellings = [first.to_uppercase() + rest, name.to_uppercase(), name.to_lowercase()];
        spellings.into_iter().find(|spelling| !declared.contains(spelling.as_str()))
    };

    let globals: Vec<Vec<&Mention>> = mentions.iter().map(|mentions| globals(mentions)).collect();
    let meanings = |name, level| (program.outline.meaning(name, level), program.outline.meaning(name, 0));
    let mut renamed = HashMap::default();
    for (level, mention) in globals.iter().enumerate().flat_map(|(level, all)| all.iter().map(move |it| (level, it))) {
        if let (Some(Meaning::Value(item)), Some(Meaning::Member(_)))
        | (Some(Meaning::Member(_)), Some(Meaning::Value(item))) = meanings(mention.name, level)
        {
            renamed.entry(item).or_insert_with(|| unused_name(mention.name));
        }
    }
    let respelled = |level, mention: &Mention<'_>| match (
        program.outline.meaning(mention.name, level),
        program.outline.meaning(mention.name, 0),
    ) {
        (None, Some(_)) => Some((mention.span, in_another_case(mention.name)?)),
        (Some(Meaning::Value(item)), _) => Some((mention.span, renamed.get(&item)?.clone()?)),
        _ => None,
    };
    globals.iter().enumerate().map(|(level, all)| all.iter().filter_map(|it| respelled(level, it)).collect()).collect()
}

/// The mentions of names that are looked up among a file's options, lets, vars, players and kinds.
fn globals<'a>(mentions: &'a [Mention<'a>]) -> Vec<&'a Mention<'a>> {
    let scope = |mention: &Mention<'a>| match mention.usage {
        Usage::Declares(Sort::Local(scope)) => Some((mention.name, scope)),
        _ => None,
    };
    let locals: Vec<(&str, Span)> = mentions.iter().filter_map(scope).collect();
    let is_global = |mention: &&Mention| match mention.usage {
        Usage::Value => !locals.iter().any(|(name, scope)| *name == mention.name && scope.holds(mention.span)),
        Usage::Call | Usage::Declares(Sort::Option | Sort::Let | Sort::Var | Sort::Player | Sort::Kind) => true,
        Usage::Declares(_) | Usage::Cell | Usage::Stage | Usage::Label | Usage::Word => false,
    };
    mentions.iter().filter(is_global).collect()
}
