//! Declarations that no rule reaches: they are still checked, and warned of.

use std::collections::{HashMap, HashSet};

use super::checker::{Availability, Checker, Scope};
use super::outline::{Item, Meaning};
use super::{Checked, Errors, Program};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{Let, LetBody, Name, StatementKind};
use crate::language::syntax::{self, Mention, Usage, mentions};
use crate::language::text::Span;
use crate::language::wording::abridged;

/// The names and stages used within a span, without local names.
fn uses_within<'a>(file: &'a [Mention<'a>], span: Span) -> impl Iterator<Item = &'a Mention<'a>> {
    let before = |at: usize| file.partition_point(|mention| mention.span.start < at);
    let inside = &file[before(span.start)..before(span.end)];
    let mut scopes: HashMap<&str, Vec<Span>> = HashMap::new();
    for mention in inside {
        if let Usage::Declares(syntax::Sort::Local(scope)) = mention.usage {
            scopes.entry(mention.name).or_default().push(scope);
        }
    }
    // The earliest scope goes last, where it is dropped once the mentions have passed it.
    scopes.values_mut().for_each(|scopes| scopes.sort_unstable_by(|a, b| b.cmp(a)));
    inside.iter().filter(move |mention| match mention.usage {
        Usage::Value | Usage::Call | Usage::Cell => scopes.get_mut(mention.name).is_none_or(|scopes| {
            while scopes.pop_if(|scope| scope.end <= mention.span.start).is_some() {}
            scopes.last().is_none_or(|scope| !scope.holds(mention.span))
        }),
        usage => usage == Usage::Stage,
    })
}

/// The declarations and stages that a statement other than their own mentions.
fn used(program: &Program) -> (HashSet<Item>, HashSet<String>) {
    let outline = &program.outline;
    let files: Vec<_> = program.files.iter().map(|(_, file)| mentions(file)).collect();
    let own = (0..program.files[0].1.statements.len()).map(|index| Item { level: 0, index });
    let tests = own.filter(|item| matches!(program.statement(*item).kind, StatementKind::Test(_)));
    let statements = outline.settings().into_iter().chain(outline.values()).chain(tests);
    let rules = outline.rules.iter().map(|entry| (entry.item, Some(entry)));
    let (mut values, mut stages) = (HashSet::new(), HashSet::new());
    for (item, entry) in statements.map(|item| (item, None)).chain(rules) {
        let span =
            entry.and_then(|entry| program.move_rule(entry)).map_or(program.statement(item).span, |rule| rule.span);
        let own_stage = entry.and_then(|entry| entry.stage.as_deref());
        for mention in uses_within(&files[item.level], span) {
            match (mention.usage, outline.meaning(mention.name, item.level)) {
                (Usage::Stage, _) => stages.extend((Some(mention.name) != own_stage).then(|| mention.name.to_owned())),
                (_, Some(Meaning::Value(declared))) => values.extend((declared != item).then_some(declared)),
                _ => {}
            }
        }
    }
    (values, stages)
}

/// A warning for each `let`, `var`, `option` and `stage` of the file itself that nothing uses.
pub(crate) fn unused(program: &Program) -> Vec<Diagnostic> {
    let (values, stages) = used(program);
    let statements = program.files[0].1.statements.iter().enumerate();
    let unused = statements.filter_map(|(index, statement)| {
        let is_used = values.contains(&Item { level: 0, index });
        let (keyword, name, is_used) = match &statement.kind {
            StatementKind::Option { name, .. } => ("option", name, is_used),
            StatementKind::Var { name, .. } => ("var", name, is_used),
            StatementKind::Let(declared) => ("let", &declared.name, is_used),
            StatementKind::Stage { name, .. } => ("stage", name, stages.contains(name.text.as_str())),
            _ => return None,
        };
        (!is_used).then_some((keyword, name))
    });
    let warn = |(keyword, name): (&str, &Name)| {
        let quoted = abridged(&name.text);
        let help = match keyword {
            "stage" => format!("go to it with `then continue {quoted}` in a move rule, or remove it"),
            _ if program.files.len() > 1 => {
                "use it in a rule, or remove it; to replace one of the base's, spell its name the same".to_owned()
            }
            _ => "use it in a rule, or remove it".to_owned(),
        };
        Diagnostic::new(Code::Unused, format!("nothing uses the {keyword} `{quoted}`"))
            .at(program.location(0, name.span))
            .help(help)
    };
    unused.map(warn).collect()
}

/// Checks the parameters of the file's own `let`s, and the bodies of those that no rule has expanded.
pub(super) fn check_lets(checker: &mut Checker, errors: &mut Errors) {
    let program = checker.program;
    let (used, _) = used(program);
    let (mut items, file) = (program.outline.values(), mentions(&program.files[0].1));
    // The outermost go first, and expand the others, so that a long chain is not checked once for each link.
    items.sort_by_key(|item| used.contains(item));
    for item in items.into_iter().filter(|item| item.level == 0) {
        if let StatementKind::Let(declared) = &program.statement(item).kind {
            checker.begin(0, Availability { unknown: true, ..Availability::AFTER_MOVE });
            errors.keep(checker.lone_let(item, declared, &file));
        }
    }
}

impl Checker<'_> {
    fn lone_let(&mut self, item: Item, declared: &Let, file: &[Mention]) -> Checked<()> {
        let mut parameters = HashSet::new();
        if let Some(twice) = declared.parameters.iter().find(|name| !parameters.insert(&name.text)) {
            return Err(self.alike("parameters", twice, &twice.text));
        }
        if self.expanded.contains(&item) {
            return Ok(());
        }
        let mut uses = uses_within(file, self.program.statement(item).span);
        if let Some(unknown) = uses.find(|mention| mention.usage != Usage::Stage && !self.knows(mention.name)) {
            return Err(self.unknown(unknown.name, unknown.span));
        }
        let locals = declared.parameters.iter().map(|name| (name.text.clone(), None)).collect();
        self.inside(item, &declared.name, Scope { locals, ..self.scope.clone() }, declared.name.span, |checker| {
            match &declared.body {
                LetBody::Value(body) if !checker.names_effects(&declared.body) => checker.expr(body).map(drop),
                body => checker.let_effects(body).map(drop),
            }
        })
    }
}
