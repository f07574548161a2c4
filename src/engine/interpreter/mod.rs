//! Runs a plan on bit sets. It is built for each width of set, with and without newer instructions.

/// Works out an expression in a function of its own, which may use the processor's instructions.
macro_rules! apart {
    ($cpu:expr, $work:expr) => {
        $cpu.run(
            #[inline(always)]
            || $work,
        )
    };
}

mod change;
#[cfg(all(feature = "system", target_arch = "x86_64"))]
mod compiled;
mod compute;
mod directions;
#[cfg(all(feature = "system", target_arch = "x86_64"))]
mod helpers;
mod long;
mod lookahead;
mod members;
mod memory;
mod offers;
mod piles;
mod rays;
mod run;
mod scans;
mod state;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use lookahead::Lookahead;
use memory::Memory;
use state::State;

use crate::engine::plan::{Label, Plan};
use crate::model::bits::{Cpu, Modern, Portable};
use crate::model::position::{Cause, Fault, History, Layout, Machine, Move, Position, Site, Status};
use crate::model::rng::Rng;
use crate::model::typed::{PlayerId, Rules};

type Trail<'a> = Option<&'a mut Vec<(PlayerId, Move)>>;

/// A plan, and the machine code that its machines come to share.
pub(crate) struct Runnable {
    pub(crate) plan: Arc<Plan>,
    #[cfg(all(feature = "system", target_arch = "x86_64"))]
    compilation: Arc<super::native::Compilation>,
}

impl Runnable {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            plan: Arc::new(plan),
            #[cfg(all(feature = "system", target_arch = "x86_64"))]
            compilation: Arc::default(),
        }
    }

    pub(crate) fn machine(&self, rules: &Arc<Rules>, layout: &Layout, modern: Option<Modern>) -> Box<dyn Machine> {
        match layout.width {
            1 => self.of_width::<1>(rules, layout, modern),
            2 => self.of_width::<2>(rules, layout, modern),
            4 => self.of_width::<4>(rules, layout, modern),
            6 => self.of_width::<6>(rules, layout, modern),
            _ => self.of_width::<16>(rules, layout, modern),
        }
    }

    fn of_width<const W: usize>(
        &self,
        rules: &Arc<Rules>,
        layout: &Layout,
        modern: Option<Modern>,
    ) -> Box<dyn Machine> {
        let Some(cpu) = modern else { return Box::new(Engine::<W, _>::new(rules, layout, &self.plan, Portable)) };
        let engine = Engine::<W, _>::new(rules, layout, &self.plan, cpu);
        // The interpreter's vectors are quicker on the widest sets than Cranelift's words.
        #[cfg(all(feature = "system", target_arch = "x86_64"))]
        let engine = if const { W <= 6 } { engine.with_machine_code(&self.compilation) } else { engine };
        Box::new(engine)
    }
}

struct Engine<const W: usize, C> {
    cpu: C,
    memory: Memory,
    state: State<W>,
    plan: Arc<Plan>,
    search: Lookahead,
    #[cfg(all(feature = "system", target_arch = "x86_64"))]
    compiled: compiled::Compiled,
}

impl<const W: usize, C: Cpu> Engine<W, C> {
    fn new(rules: &Arc<Rules>, layout: &Layout, plan: &Arc<Plan>, cpu: C) -> Self {
        Self {
            cpu,
            memory: Memory::new(&plan.memory),
            state: State::new(rules, layout, plan),
            plan: Arc::clone(plan),
            search: Lookahead::default(),
            #[cfg(all(feature = "system", target_arch = "x86_64"))]
            compiled: Default::default(),
        }
    }

    /// Runs from `at`, making up to `limit` random moves, and says how many it made.
    #[inline(always)]
    fn run(&mut self, at: Label, is_loaded: bool, limit: usize) -> Result<usize, Fault> {
        self.state.begin_run(limit, is_loaded);
        self.state.run.at = at as usize;
        loop {
            self.execute()?;
            if !self.state.has_reported {
                break;
            }
            self.state.has_reported = false;
            self.look_ahead()?;
        }
        let made = limit - self.state.run.left;
        self.state.end_run((made + 1) as u64 * self.plan.move_cost);
        Ok(made)
    }

    /// The same, with the caller's generator and trail.
    #[inline(always)]
    fn run_at_random(
        &mut self,
        at: Label,
        is_loaded: bool,
        rng: &mut Rng,
        limit: usize,
        trail: Trail,
    ) -> Result<usize, Fault> {
        (self.state.run.rng, self.state.run.is_traced) = (rng.clone(), trail.is_some());
        let made = self.run(at, is_loaded, limit.min(isize::MAX as usize));
        *rng = self.state.run.rng.clone();
        if let Some(trail) = trail {
            trail.extend(self.state.run.trail.iter().map(|[status, made]| (Status(*status).to_move(), Move(*made))));
            self.state.run.trail.clear();
        }
        made
    }

    /// Carries out instructions until the game ends, the run has no moves left to make, or the code reports.
    #[inline(always)]
    fn execute(&mut self) -> Result<(), Fault> {
        #[cfg(all(feature = "system", target_arch = "x86_64"))]
        if let Some(result) = self.run_machine_code() {
            return result.map_err(|cause| self.fault(cause));
        }
        let (cpu, plan, memory, state) = (self.cpu, &*self.plan, self.memory.registers(), &mut self.state);
        apart!(cpu, run::run(cpu, plan, memory, state)).map_err(|cause| self.fault(cause))
    }

    /// Blames the rule of the instruction that the run has just passed.
    #[cold]
    fn fault(&mut self, cause: Cause) -> Fault {
        self.take_drawing();
        let site = self.plan.sites.iter().rfind(|(start, _)| (*start as usize) < self.state.run.at);
        Fault { cause, site: site.map_or(Site::Move(0), |(_, site)| *site) }
    }

    /// Where the player to move is offered moves.
    #[inline(always)]
    fn offering(&self, status: Status) -> Label {
        self.plan.offering[status.stage() * self.state.seats + status.to_move()]
    }

    /// Puts a move in its registers, and says where it is made.
    #[inline(always)]
    fn making(&mut self, chosen: Move, status: Status) -> Label {
        let rule = chosen.rule().map_or(self.plan.making.len() - self.state.seats, |rule| rule * self.state.seats);
        self.memory.registers().set_move(self.plan.registers, chosen);
        self.plan.making[rule + status.to_move()]
    }
}

impl<const W: usize, C: Cpu> Machine for Engine<W, C> {
    fn start(&mut self) -> Result<(), Fault> {
        self.memory.write_position(&self.plan.memory[..self.state.position_len]);
        if self.status().outcome().is_some() {
            self.state.begin_run(0, false);
            self.state.history.push(self.memory.words(self.state.position_len));
            return Ok(());
        }
        self.run(self.offering(self.status()), false, 0).map(drop)
    }

    fn load(&mut self, position: &Position) -> Result<(), Fault> {
        self.playout_from(position, &mut Rng::UNUSED.clone(), 0, None).map(drop)
    }

    fn play(&mut self, chosen: Move) -> Result<(), Fault> {
        let at = self.making(chosen, self.status());
        self.run(at, false, 0).map(drop)
    }

    fn play_from(&mut self, position: &Position, chosen: Move) -> Result<(), Fault> {
        let at = self.making(chosen, Status::of(position));
        self.memory.write_position(position);
        self.run(at, false, 0).map(drop)
    }

    #[inline]
    fn position(&self) -> &Position {
        self.memory.words(self.state.position_len)
    }

    #[inline]
    fn status(&self) -> Status {
        Status::of(self.position())
    }

    fn move_count(&self) -> usize {
        self.state.offers.count()
    }

    fn moves(&self, out: &mut Vec<Move>) {
        apart!(self.cpu, self.state.offers.list(out));
    }

    fn weights(&self) -> &[u64] {
        self.state.offers.weights()
    }

    fn random_move(&self, rng: &mut Rng) -> Move {
        apart!(self.cpu, self.state.offers.pick(self.cpu, rng).0)
    }

    fn playout(&mut self, rng: &mut Rng, limit: usize, mut trail: Trail) -> Result<usize, Fault> {
        if limit == 0 || self.move_count() == 0 {
            return Ok(0);
        }
        let chosen = self.random_move(rng);
        if let Some(trail) = &mut trail {
            trail.push((self.status().to_move(), chosen));
        }
        let at = self.making(chosen, self.status());
        Ok(1 + self.run_at_random(at, false, rng, limit - 1, trail)?)
    }

    #[inline(never)]
    fn playout_from(&mut self, position: &Position, rng: &mut Rng, limit: usize, trail: Trail) -> Result<usize, Fault> {
        self.memory.write_position(position);
        if Status::of(position).outcome().is_some() {
            self.state.begin_run(0, false);
            return Ok(0);
        }
        self.run_at_random(self.offering(Status::of(position)), true, rng, limit, trail)
    }

    fn endings_applied(&self) -> &[usize] {
        &self.state.applied
    }

    fn history(&mut self) -> &mut History {
        &mut self.state.history
    }

    fn work(&self) -> u64 {
        self.state.work
    }
}
