//! Declarations that no rule reaches: they are still checked, and warned of.

use std::collections::HashSet;

use super::checker::{Checker, Scope, Stand};
use super::mentions::Mentions;
use super::outline::{Item, Meaning, Sort};
use super::{Checked, Errors, Program};
use crate::diagnostic::{Code, Diagnostic, abridged};
use crate::syntax::tree::{Let, StatementKind};

/// The declarations and stages that a statement other than their own mentions.
fn used(program: &Program) -> (HashSet<Item>, HashSet<&str>) {
    let outline = &program.outline;
    let sorts = [Sort::Players, Sort::Board, Sort::Pieces, Sort::SharedPieces, Sort::Hand, Sort::Start, Sort::Value];
    let own = (0..program.files[0].1.statements.len()).map(|index| Item { level: 0, index });
    let tests = own.filter(|item| matches!(program.statement(*item).kind, StatementKind::Test(_)));
    let statements = sorts.into_iter().flat_map(|sort| outline.all(sort)).copied().chain(outline.values()).chain(tests);
    let (mut values, mut stages) = (HashSet::new(), HashSet::new());
    for (item, entry) in
        statements.map(|item| (item, None)).chain(outline.rules.iter().map(|entry| (entry.item, Some(entry))))
    {
        let mut mentions = Mentions::default();
        match entry.and_then(|entry| program.move_rule(entry)) {
            Some(rule) => mentions.move_rule(rule),
            None => mentions.statement(&program.statement(item).kind),
        }
        values.extend(mentions.names.iter().filter_map(|(name, _)| match outline.meaning(name, item.level) {
            Some(Meaning::Value(declared)) if declared != item => Some(declared),
            _ => None,
        }));
        let own_stage = entry.and_then(|entry| entry.stage.as_deref());
        stages.extend(mentions.stages.into_iter().filter(|stage| Some(*stage) != own_stage));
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
    let warn = |(keyword, name): (&str, &crate::syntax::tree::Name)| {
        let quoted = abridged(&name.text);
        let help = match keyword {
            "stage" => format!("go to it with `then continue {quoted}` in a move rule, or remove it"),
            _ if program.files.len() > 1 => {
                "use it in a rule, or remove it; to replace one of the base's, spell its name the same".to_owned()
            }
            _ => "use it in a rule, or remove it".to_owned(),
        };
        Diagnostic::new(Code::Unused, format!("nothing uses the {keyword} `{quoted}`"))
            .at(program.place(0, name.span))
            .help(help)
    };
    unused.map(warn).collect()
}

/// Checks the parameters of the file's own `let`s, and the bodies of those that no rule has expanded.
pub(super) fn check_lets(checker: &mut Checker, errors: &mut Errors) {
    let program = checker.program;
    let (used, _) = used(program);
    let mut items = program.outline.values();
    // The outermost go first, and expand the others, so that a long chain is not checked once for each link.
    items.sort_by_key(|item| used.contains(item));
    for item in items.into_iter().filter(|item| item.level == 0) {
        if let StatementKind::Let(declared) = &program.statement(item).kind {
            checker.begin(0, Stand { unknown: true, ..Stand::AFTER_MOVE });
            errors.keep(checker.lone_let(item, declared));
        }
    }
}

impl Checker<'_> {
    fn lone_let(&mut self, item: Item, declared: &Let) -> Checked<()> {
        let mut parameters = HashSet::new();
        if let Some(twice) = declared.parameters.iter().find(|name| !parameters.insert(&name.text)) {
            return Err(self.alike("parameters", twice, &twice.text));
        }
        if self.expanded.contains(&item) {
            return Ok(());
        }
        let mut mentions = Mentions::default();
        mentions.statement(&self.program.statement(item).kind);
        if let Some((name, span)) = mentions.names.iter().find(|(name, _)| !self.knows(name)) {
            return Err(self.unknown(name, *span));
        }
        let locals = declared.parameters.iter().map(|name| (name.text.clone(), None)).collect();
        self.inside(item, &declared.name, Scope { locals, ..self.scope.clone() }, declared.name.span, |checker| {
            match &declared.body {
                crate::syntax::tree::LetBody::Value(body) if !checker.names_effects(&declared.body) => {
                    checker.expr(body).map(drop)
                }
                body => checker.let_effects(body).map(drop),
            }
        })
    }
}
