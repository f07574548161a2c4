//! What each name in a document refers to. It needs only the trees, so it works in a file with errors.

use foldhash::HashMap;

use crate::language::syntax::tree::StatementKind;
use crate::language::syntax::{self, Mention, Sort, Usage};
use crate::language::text::{Location, Span};
use crate::model::resolve::Program;
use crate::model::resolve::builtins::{self, Builtin};

/// A name where it is declared: in the document, at level 0, or in one of its bases.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    pub(crate) level: usize,
    pub(crate) sort: Sort,
    pub(crate) mention: Mention<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning<'a> {
    Declared(Declaration<'a>),
    Builtin(&'static Builtin),
    /// Also a name that means nothing, which only compiling can tell apart.
    Cell,
    Unknown,
}

/// The name spaces. A local name's is its statement.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Values,
    Cells,
    Stages,
    Labels,
    Locals(Span),
}

pub(crate) struct Names<'a> {
    pub(crate) program: &'a Program,
    /// Those of the document itself, in order.
    pub(crate) mentions: Vec<Mention<'a>>,
    /// Each list runs from the document to its deepest base. Cells are in lower case.
    declarations: HashMap<(Space, String), Vec<Declaration<'a>>>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let mut names =
            Self { program, mentions: syntax::mentions(&program.files[0].1), declarations: HashMap::default() };
        for (level, (_, file)) in program.files.iter().enumerate() {
            for mention in syntax::mentions(file) {
                let Usage::Declares(sort) = mention.usage else { continue };
                let key = match sort {
                    Sort::Local(_) if level > 0 => continue,
                    Sort::Local(_) => (Space::Locals(mention.statement), mention.name.to_owned()),
                    Sort::Cell => (Space::Cells, mention.name.to_lowercase()),
                    Sort::Stage => (Space::Stages, mention.name.to_owned()),
                    Sort::Label => (Space::Labels, mention.name.to_owned()),
                    Sort::Option | Sort::Player | Sort::Kind | Sort::Let | Sort::Var => {
                        (Space::Values, mention.name.to_owned())
                    }
                };
                names.declarations.entry(key).or_default().push(Declaration { level, sort, mention });
            }
        }
        names
    }

    /// The mention that the cursor is in or just behind.
    pub(crate) fn at(&self, offset: usize) -> Option<&Mention<'a>> {
        let started = self.mentions.partition_point(|mention| mention.span.start <= offset);
        self.mentions[..started].last().filter(|mention| offset <= mention.span.end)
    }

    /// The declaration in force for each name.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations
            .iter()
            .flat_map(|((space, _), all)| if matches!(space, Space::Locals(_)) { &all[..] } else { &all[..1] })
    }

    fn find(&self, space: Space, name: &str) -> &[Declaration<'a>] {
        self.declarations.get(&(space, name.to_owned())).map_or(&[], Vec::as_slice)
    }

    fn inherited(&self, space: Space, name: &str) -> Option<Declaration<'a>> {
        self.find(space, name).iter().find(|declaration| declaration.level > 0).copied()
    }

    pub(crate) fn meaning(&self, mention: &Mention<'a>) -> Meaning<'a> {
        let name = mention.name;
        let first = |space, name: &str| self.find(space, name).first().copied();
        let cell = || first(Space::Cells, &name.to_lowercase());
        let builtin = || builtins::find(name).map(Meaning::Builtin);
        let meaning = match mention.usage {
            Usage::Declares(sort) => Some(Meaning::Declared(Declaration { level: 0, sort, mention: *mention })),
            Usage::Value => {
                let declared = self.local(mention).or_else(|| first(Space::Values, name)).or_else(cell);
                let is_cell = name.ends_with(|last: char| last.is_ascii_digit());
                declared.map(Meaning::Declared).or_else(builtin).or(is_cell.then_some(Meaning::Cell))
            }
            Usage::Call => {
                let callable = first(Space::Values, name).filter(|found| matches!(found.sort, Sort::Let | Sort::Var));
                callable.map(Meaning::Declared).or_else(builtin)
            }
            Usage::Cell => Some(cell().map_or(Meaning::Cell, Meaning::Declared)),
            Usage::Stage => first(Space::Stages, name).map(Meaning::Declared),
            Usage::Label => self.inherited(Space::Labels, name).map(Meaning::Declared),
            Usage::Word => builtin(),
        };
        meaning.unwrap_or(Meaning::Unknown)
    }

    fn local(&self, mention: &Mention) -> Option<Declaration<'a>> {
        let is_in_scope = |local: &&Declaration| matches!(local.sort, Sort::Local(scope) if scope.holds(mention.span));
        self.find(Space::Locals(mention.statement), mention.name).iter().rfind(is_in_scope).copied()
    }

    /// From a use to its declaration, from a declaration to the one that it replaces, and from `extends` to the base.
    pub(crate) fn definition(&self, offset: usize) -> Option<Location> {
        let files = &self.program.files;
        let cursor = Span { start: offset, end: offset };
        let names_base = |kind: &StatementKind| matches!(kind, StatementKind::Game { base: Some(base), .. } if base.span.holds(cursor));
        if files[0].1.statements.iter().any(|statement| names_base(&statement.kind)) {
            return Some(Location::new(&files.get(1)?.0, Span::default()));
        }
        let mention = self.at(offset)?;
        let Meaning::Declared(declared) = self.meaning(mention) else { return None };
        let replaced = match mention.usage {
            Usage::Declares(Sort::Label) => self.inherited(Space::Labels, mention.name),
            Usage::Declares(Sort::Stage) => self.inherited(Space::Stages, mention.name),
            Usage::Declares(Sort::Option | Sort::Let | Sort::Var) => self.inherited(Space::Values, mention.name),
            _ => None,
        };
        let Declaration { level, mention, .. } = replaced.unwrap_or(declared);
        Some(Location::new(&files[level].0, mention.span))
    }
}
