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
mod compute;
mod directions;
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

use run::{Run, Trail};
use state::State;

use crate::engine::plan::{Label, Plan};
use crate::model::bits::{Cpu, Modern, Portable};
use crate::model::position::{Fault, History, Layout, Machine, Move, Position, Site, Status};
use crate::model::rng::Rng;
use crate::model::typed::Rules;

pub(crate) fn machine(
    rules: &Arc<Rules>,
    layout: &Layout,
    plan: &Arc<Plan>,
    modern: Option<Modern>,
) -> Box<dyn Machine> {
    fn of_width<C: Cpu>(rules: &Arc<Rules>, layout: &Layout, plan: &Arc<Plan>, cpu: C) -> Box<dyn Machine> {
        match layout.width {
            1 => Box::new(Engine::<1, C>::new(rules, layout, plan, cpu)),
            2 => Box::new(Engine::<2, C>::new(rules, layout, plan, cpu)),
            4 => Box::new(Engine::<4, C>::new(rules, layout, plan, cpu)),
            6 => Box::new(Engine::<6, C>::new(rules, layout, plan, cpu)),
            _ => Box::new(Engine::<16, C>::new(rules, layout, plan, cpu)),
        }
    }
    match modern {
        Some(cpu) => of_width(rules, layout, plan, cpu),
        None => of_width(rules, layout, plan, Portable),
    }
}

struct Engine<const W: usize, C> {
    cpu: C,
    memory: Memory,
    state: State<W>,
    plan: Arc<Plan>,
    search: Lookahead,
}

impl<const W: usize, C: Cpu> Engine<W, C> {
    fn new(rules: &Arc<Rules>, layout: &Layout, plan: &Arc<Plan>, cpu: C) -> Self {
        Self {
            cpu,
            memory: Memory::new(&plan.memory),
            state: State::new(rules, layout, plan),
            plan: Arc::clone(plan),
            search: Lookahead::default(),
        }
    }

    /// Runs from `at`, making up to `limit` random moves, and says how many it made.
    #[inline(always)]
    fn run(&mut self, at: Label, is_loaded: bool, rng: &mut Rng, limit: usize, trail: Trail) -> Result<usize, Fault> {
        self.state.begin_run(is_loaded.then_some(limit));
        let mut run = Run { at: at as usize, limit, rng, trail };
        loop {
            self.execute(&mut run)?;
            if !self.state.has_reported {
                break;
            }
            self.state.has_reported = false;
            self.look_ahead(&mut run)?;
        }
        self.state.end_run(run.limit, (limit - run.limit + 1) as u64 * self.plan.move_cost);
        Ok(limit - run.limit)
    }

    /// Carries out instructions until the game ends, the run has no moves left to make, or the code reports.
    #[inline(always)]
    fn execute(&mut self, run: &mut Run) -> Result<(), Fault> {
        let (cpu, plan, memory, state) = (self.cpu, &*self.plan, self.memory.registers(), &mut self.state);
        apart!(cpu, run::run(cpu, plan, memory, state, run)).map_err(|cause| {
            let site = plan.sites.iter().rfind(|(start, _)| (*start as usize) < run.at);
            Fault { cause, site: site.map_or(Site::Move(0), |(_, site)| *site) }
        })
    }

    /// Where the player to move is offered moves.
    #[inline]
    fn offering(&self) -> Label {
        self.plan.offering[self.status().stage() * self.state.seats + self.status().to_move()]
    }

    /// Puts a move in its registers, and says where it is made.
    #[inline]
    fn making(&mut self, chosen: Move) -> Label {
        let rule = chosen.rule().map_or(self.plan.making.len() - self.state.seats, |rule| rule * self.state.seats);
        self.memory.registers().set_move(self.plan.registers, chosen);
        self.plan.making[rule + self.status().to_move()]
    }

    #[inline]
    fn run_to_choice(&mut self, at: Label, is_loaded: bool) -> Result<(), Fault> {
        self.run(at, is_loaded, &mut Rng::UNUSED.clone(), 0, None).map(drop)
    }
}

impl<const W: usize, C: Cpu> Machine for Engine<W, C> {
    fn start(&mut self) -> Result<(), Fault> {
        self.memory.write_position(&self.plan.memory[..self.state.position_len]);
        if self.status().outcome().is_some() {
            self.state.begin_run(None);
            self.state.history.push(self.memory.words(self.state.position_len));
            return Ok(());
        }
        self.run_to_choice(self.offering(), false)
    }

    fn load(&mut self, position: &Position) -> Result<(), Fault> {
        self.playout_from(position, &mut Rng::UNUSED.clone(), 0, None).map(drop)
    }

    fn play(&mut self, chosen: Move) -> Result<(), Fault> {
        let at = self.making(chosen);
        self.run_to_choice(at, false)
    }

    fn play_from(&mut self, position: &Position, chosen: Move) -> Result<(), Fault> {
        self.memory.write_position(position);
        self.play(chosen)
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
        let at = self.making(chosen);
        Ok(1 + self.run(at, false, rng, limit - 1, trail)?)
    }

    fn playout_from(&mut self, position: &Position, rng: &mut Rng, limit: usize, trail: Trail) -> Result<usize, Fault> {
        self.memory.write_position(position);
        if self.status().outcome().is_some() {
            self.state.begin_run(None);
            return Ok(0);
        }
        self.run(self.offering(), true, rng, limit, trail)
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
