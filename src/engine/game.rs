//! A rule file compiled with one setting of its options: the way in for everything that plays.

use std::sync::{Arc, OnceLock};

use super::interpreter::Runnable;
use super::lower;
use crate::language::diagnostic::Diagnostic;
use crate::language::source;
use crate::language::syntax::tree;
use crate::language::text::Source;
use crate::model::bits::Modern;
use crate::model::plain::{Context, Evaluator, Referee};
use crate::model::position::{Duplicates, Layout, Machine, Position};
use crate::model::resolve::{self, Program, Question, Setting};
use crate::model::typed::{Rules, Type};

/// Cheap to clone, and to share between threads.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) program: Arc<Program>,
    plans: Arc<[LazyPlan; 2]>,
}

/// Made when it is first needed; `None` for rules that only the plain evaluator can play.
type LazyPlan = OnceLock<Option<Runnable>>;

impl Game {
    /// Compiles the `GAME` of a command: a path, or the name of a shipped game.
    pub(crate) fn open(game: &str, settings: &[Setting]) -> Result<Self, Vec<Diagnostic>> {
        Self::compile(&source::open(game).map_err(|error| vec![*error])?, settings)
    }

    /// The errors are in file order, one for each faulty statement, those inside tests aside.
    pub(crate) fn compile(source: &Arc<Source>, settings: &[Setting]) -> Result<Self, Vec<Diagnostic>> {
        Self::of_program(Arc::new(Program::load(source)), settings)
    }

    /// The same file with these settings in place of the present ones.
    pub(crate) fn with_settings(&self, settings: &[Setting]) -> Result<Self, Vec<Diagnostic>> {
        Self::of_program(Arc::clone(&self.program), settings)
    }

    /// The same game, begun at a position that [`crate::model::plain::arrive`] gave.
    pub(crate) fn starting_at(&self, position: &Position) -> Self {
        self.with_rules(Rules { opening: Some(position.into()), ..Rules::clone(&self.rules) })
    }

    /// The same game, with its columns named as Go players do. `None` if they have no letters, or need all 26.
    pub(crate) fn skipping_i(&self) -> Option<Self> {
        let rules = Rules { board: self.rules.board.skipping_i()?, ..Rules::clone(&self.rules) };
        Some(Self { rules: Arc::new(rules), ..self.clone() })
    }

    /// The same file with other rules.
    pub(crate) fn with_rules(&self, rules: Rules) -> Self {
        Self::new(Arc::clone(&self.program), rules)
    }

    fn of_program(program: Arc<Program>, settings: &[Setting]) -> Result<Self, Vec<Diagnostic>> {
        let rules = resolve::resolve(&program, settings)?;
        Ok(Self::new(program, rules))
    }

    fn new(program: Arc<Program>, rules: Rules) -> Self {
        Self { layout: Arc::new(Layout::new(&rules)), rules: Arc::new(rules), program, plans: Arc::default() }
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.program.files[0].0
    }

    /// The fast way to play. Call `start` or `load` first.
    pub(crate) fn machine(&self) -> Box<dyn Machine> {
        self.machine_for(&self.plans[0], Duplicates::Merge)
    }

    /// A machine that lists a move once for each rule that offers it.
    pub(crate) fn auditor(&self) -> Box<dyn Machine> {
        self.machine_for(&self.plans[1], Duplicates::Keep)
    }

    /// The instructions that [`Self::machine`] runs, as text. `None` if the plain evaluator plays the game.
    pub(crate) fn plan_text(&self) -> Option<String> {
        self.plan(&self.plans[0], Duplicates::Merge).map(|runnable| runnable.plan.to_string())
    }

    fn plan<'a>(&self, plan: &'a LazyPlan, duplicates: Duplicates) -> Option<&'a Runnable> {
        plan.get_or_init(|| lower::plan(&self.rules, &self.layout, duplicates).map(Runnable::new)).as_ref()
    }

    fn machine_for(&self, plan: &LazyPlan, duplicates: Duplicates) -> Box<dyn Machine> {
        match self.plan(plan, duplicates) {
            Some(runnable) => runnable.machine(&self.rules, &self.layout, Modern::detect()),
            None => Box::new(Referee::new(&self.rules, duplicates)),
        }
    }

    /// Works out terms of the rules in a position.
    pub(crate) fn evaluator<'a>(&'a self, position: &'a Position, context: Context) -> Evaluator<'a> {
        Evaluator::new(&self.rules, &self.rules.terms, &self.layout, position, context)
    }

    /// Checks an expression written in `source` as if it stood in a test of this file.
    pub(crate) fn question(
        &self,
        expr: &tree::Expr,
        source: &Arc<Source>,
        wanted: Option<Type>,
    ) -> Result<Question, Box<Diagnostic>> {
        resolve::question(&self.program, &self.rules, expr, source, wanted)
    }

    /// A warning for each `let`, `var`, `option` and `stage` of the file itself that nothing uses.
    pub(crate) fn unused(&self) -> Vec<Diagnostic> {
        resolve::unused(&self.program)
    }
}

#[cfg(test)]
impl Game {
    /// The slow way to play.
    pub(crate) fn referee(&self) -> Referee {
        Referee::new(&self.rules, Duplicates::Merge)
    }

    /// Compiles a rule file that a test knows to be sound.
    pub(crate) fn of_text(text: &str) -> Self {
        Self::compile(&Source::new("sample.tat", None, text), &[]).unwrap_or_else(|errors| panic!("{errors:#?}"))
    }

    /// Compiles a shipped game with these numbers for its options.
    pub(crate) fn shipped(name: &str, options: &[(&str, i64)]) -> Self {
        let setting = |(name, value): &(&str, i64)| Setting {
            name: name.to_string(),
            value: tree::Literal::Number(*value),
            location: None,
        };
        Self::open(name, &options.iter().map(setting).collect::<Vec<_>>())
            .unwrap_or_else(|errors| panic!("{errors:#?}"))
    }
}
