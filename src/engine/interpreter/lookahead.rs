//! `must leave`: a depth-first search of the turn, with a transposition table, that tries each move by running its code.
//!
//! A playout needs only one legal move. It tries the moves in a random order, and stops at one that nothing could beat.

#![deny(clippy::wildcard_enum_match_arm)]

use foldhash::{HashMap, HashSet};

use super::Engine;
use super::offers::Typed;
use crate::engine::plan::{Drawing, Instruction, Label, Merge, Report};
use crate::model::bits::Cpu;
use crate::model::position::{Cause, Fault, Machine, Move, Site};
use crate::model::typed::{LONGEST_TURN, PlayerId, Priority};

/// In the order of [`crate::engine::plan::LookaheadPlan::listing`].
const CHANCE: usize = 0;
const FORCED: usize = 1;
const ORDINARY: usize = 2;

/// The number of each `highest` rule from the top, or for a `lowest` rule its complement. Most games have one at most.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Ranks {
    first: i64,
    rest: Vec<i64>,
}

impl Ranks {
    #[inline]
    fn new(mut numbers: impl Iterator<Item = i64>) -> Self {
        Self { first: numbers.next().unwrap_or(0), rest: numbers.collect() }
    }
}

/// The best that a move can lead to; `None` if every way to finish the turn breaks a condition.
type Prospect = Option<Ranks>;

/// The search's stacks, kept so that they are allocated once.
#[derive(Default)]
pub(super) struct Lookahead {
    player: PlayerId,
    /// Ranks at which the search may stop, in a playout.
    enough: Prospect,
    /// The frame from which the search began, then the position before each later move of the turn.
    positions: Vec<u64>,
    /// The moves of each of those positions, and where they are made.
    moves: Vec<(Move, Label)>,
    /// For each position in the middle of the turn, its prospect and the most moves that the turn can still take.
    known: HashMap<Box<[u64]>, (Prospect, usize)>,
    /// The most moves in a turn that has been followed.
    longest: usize,
    /// Where play goes on if the latest trial is to stand as a move.
    resume: Option<usize>,
    /// Whether a trial has changed the position, and whether one has offered other moves.
    is_changed: bool,
    is_relisted: bool,
}

fn blame(tried: Move, cause: Cause) -> Fault {
    Fault { cause, site: Site::Move(tried.rule().unwrap_or_default() as u32) }
}

impl<const W: usize, C: Cpu> Engine<W, C> {
    /// Answers a [`Report::Wanted`] with the legal moves on offer or, in a playout, with one of them drawn or made.
    #[inline(never)]
    pub(super) fn look_ahead(&mut self) -> Result<(), Fault> {
        let (at, left, status) = (self.state.run.at, self.state.run.left, self.status());
        let Instruction::Report(Report::Wanted { player, stage, chooses }) = self.plan.code[at - 1] else {
            unreachable!("only a trial makes the other reports");
        };
        let (player, frame_len, earlier) = (player.into(), self.plan.lookahead.frame_len, self.state.history.len());
        let search = &mut self.search;
        (search.player, search.longest, search.is_changed) = (player, 0, false);
        search.enough = (left > 0).then(|| Ranks::new(self.plan.lookahead.ideals[player].iter().copied()));
        if !search.known.is_empty() {
            search.known.clear();
        }
        search.positions.clear();
        search.positions.extend_from_slice(self.memory.words(frame_len));
        if !self.state.is_loaded(left) {
            self.state.history.push(self.memory.words(self.state.position_len));
        }
        self.state.is_trying = true;
        let drawn = self.find_legal(stage as usize);
        self.state.is_trying = false;
        if let (Ok(Some(drawn)), Some(resume), true) = (drawn, self.search.resume, chooses) {
            self.state.offers.clear();
            if self.state.run.is_traced {
                self.state.run.trail.push([status.0, drawn.0]);
            }
            (self.state.run.at, self.state.run.left) = (resume, left - 1);
        } else {
            self.state.run.at = at;
            self.state.history.truncate(earlier);
            self.memory.write_position(&self.search.positions[..frame_len]);
        }
        drawn.map(drop)
    }

    /// Leaves the legal moves on offer. In a playout it leaves one, and gives it if its trial was the latest.
    fn find_legal(&mut self, stage: usize) -> Result<Option<Move>, Fault> {
        self.search.resume = None;
        if self.list(stage, CHANCE)? {
            return Ok(None);
        }
        for priority in [FORCED, ORDINARY] {
            self.search.moves.clear();
            if self.list(stage, priority)? {
                let drawn =
                    if self.search.enough.is_some() { self.draw(stage, priority)? } else { self.sift(priority)? };
                if self.state.offers.count() > 0 {
                    return Ok(drawn);
                }
                self.restore(0);
            }
        }
        Ok(None)
    }

    /// Leaves on offer the moves with the best prospect.
    fn sift(&mut self, priority: usize) -> Result<Option<Move>, Fault> {
        let mut offered = Vec::new();
        if self.plan.lookahead.keeps_duplicates {
            self.state.offers.list_with_labels(&mut offered);
        }
        self.take_offers(priority);
        let (has_ranks, mut best, mut kept) = (!self.plan.lookahead.ideals[self.search.player].is_empty(), None, 0);
        for at in 0..self.search.moves.len() {
            if has_ranks {
                let prospect = self.prospect(self.search.moves[at], 0, 1)?;
                if prospect > best {
                    (best, kept) = (prospect, 0);
                } else if prospect < best || best.is_none() {
                    continue;
                }
            } else if !self.stays(self.search.moves[at])? {
                continue;
            }
            self.search.moves.swap(kept, at);
            kept += 1;
        }
        self.search.moves.truncate(kept);
        if !offered.is_empty() {
            let typed = |made: Move| Typed::of(made, &self.state.rules, Merge::Text);
            let legal: HashSet<Typed> = self.search.moves.iter().map(|(made, _)| typed(*made)).collect();
            offered.retain(|(made, _)| legal.contains(&typed(*made)));
            self.search.moves = offered;
        }
        self.state.offers.replace(&self.search.moves);
        Ok(None)
    }

    /// Leaves on offer one legal move, each as likely as any other, and gives it if its trial was the latest.
    fn draw(&mut self, stage: usize, priority: usize) -> Result<Option<Move>, Fault> {
        if !self.plan.lookahead.has_conditions && self.state.offers.count() == 1 {
            return Ok(None);
        }
        if self.take_drawing() == Drawing::Unjudged as i64 {
            let drawn = (self.state.run.drawn, self.making(self.state.run.drawn, self.status()));
            if self.stays(drawn)? {
                self.state.offers.replace(&[drawn]);
                return Ok(Some(drawn.0));
            }
            self.restore(0);
            self.list(stage, priority)?;
        }
        // An early draw mostly stays, so the moves are listed only if a trial has put others in their place.
        let mut first = None;
        while self.plan.lookahead.ideals[self.search.player].is_empty() && !self.plan.lookahead.keeps_duplicates {
            let place = apart!(self.cpu, self.state.offers.draw(self.cpu, &mut self.state.run.rng));
            let drawn = self.state.offers.at(place);
            self.search.is_relisted = false;
            if !self.is_ruled_out_already(drawn.0, priority) && self.stays(drawn)? {
                self.state.offers.replace(&[drawn]);
                return Ok(Some(drawn.0));
            }
            if self.search.is_relisted {
                self.restore(0);
                self.list(stage, priority)?;
                first = Some(drawn);
                break;
            }
            self.state.offers.withdraw(place);
            if self.state.offers.count() == 0 {
                return Ok(None);
            }
        }
        self.take_offers(priority);
        self.search.moves.retain(|offered| Some(*offered) != first);
        let (mut best, mut chosen, mut is_latest) = (None, None, false);
        while !self.search.moves.is_empty() && best < self.search.enough {
            let drawn = self.search.moves.swap_remove(self.state.run.rng.below(self.search.moves.len()));
            let prospect = self.prospect(drawn, 0, 1)?;
            is_latest = prospect > best;
            if is_latest {
                (best, chosen) = (prospect, Some(drawn));
            }
        }
        self.state.offers.replace(chosen.as_slice());
        Ok(chosen.filter(|_| is_latest).map(|(drawn, _)| drawn))
    }

    /// Ends the trial of a move that a playout has drawn by itself, and gives the [`Drawing`] that it had come to.
    pub(super) fn take_drawing(&mut self) -> i64 {
        let Some(register) = self.plan.lookahead.drawing else { return Drawing::Nothing as i64 };
        let drawing = self.memory.registers().number(register);
        self.memory.registers().set_number(register, Drawing::Nothing as i64);
        drawing
    }

    /// The `must` moves are offered again among the ordinary ones, so that they hide those typed like them.
    fn is_ruled_out_already(&self, offered: Move, priority: usize) -> bool {
        priority == ORDINARY
            && offered.rule().is_some_and(|rule| self.state.rules.moves[rule].priority == Priority::Must)
    }

    /// Moves the offers to the top of the stack of moves.
    fn take_offers(&mut self, priority: usize) {
        if self.plan.lookahead.keeps_duplicates {
            self.state.offers.merge(&self.state.rules, Merge::Text);
        }
        let start = self.search.moves.len();
        self.state.offers.list_with_labels(&mut self.search.moves);
        self.state.offers.clear();
        let listed = &self.search.moves[start..];
        let forced = listed.iter().take_while(|(offered, _)| self.is_ruled_out_already(*offered, priority)).count();
        self.state.work += listed.len() as u64;
        self.search.moves.drain(start..start + forced);
    }

    /// Offers the moves of one priority in the present position, and says whether there are any.
    #[inline(always)]
    fn list(&mut self, stage: usize, priority: usize) -> Result<bool, Fault> {
        let Some(code) = self.plan.lookahead.listing[stage * self.state.seats + self.search.player][priority] else {
            return Ok(false);
        };
        self.state.offers.clear();
        self.state.work += self.plan.lookahead.listing_cost;
        self.follow(code)?;
        Ok(self.state.offers.count() > 0)
    }

    /// Runs code up to its next report, and says where that is.
    #[inline(always)]
    fn follow(&mut self, code: Label) -> Result<usize, Fault> {
        self.state.run.at = code as usize;
        self.execute()?;
        self.state.has_reported = false;
        Ok(self.state.run.at - 1)
    }

    #[inline]
    fn restore(&mut self, position: usize) {
        self.memory.write_position(&self.search.positions[position..][..self.state.position_len]);
    }

    /// Whether a first move of the turn has any prospect. That is mostly known at once, and is then quicker to tell.
    #[inline(always)]
    fn stays(&mut self, tried: (Move, Label)) -> Result<bool, Fault> {
        let report = self.attempt(tried, 0, 1)?;
        if let Instruction::Report(report @ (Report::Stays { .. } | Report::Breaks)) = &self.plan.code[report] {
            return Ok(matches!(report, Report::Stays { .. }));
        }
        Ok(self.prospect_after(tried.0, report, 1)?.is_some())
    }

    /// Tries the turn's `nth` move, in the position that starts at this word of the stack.
    fn prospect(&mut self, tried: (Move, Label), position: usize, nth: usize) -> Result<Prospect, Fault> {
        if nth > LONGEST_TURN {
            return Err(blame(tried.0, Cause::TurnTooLong));
        }
        let report = self.attempt(tried, position, nth)?;
        self.prospect_after(tried.0, report, nth)
    }

    /// Makes that move as far as its first report, and says where that is.
    #[inline(always)]
    fn attempt(&mut self, (tried, making): (Move, Label), position: usize, nth: usize) -> Result<usize, Fault> {
        self.state.spend(self.plan.lookahead.trial_cost, self.state.run.left).map_err(|cause| blame(tried, cause))?;
        self.search.longest = self.search.longest.max(nth);
        if std::mem::replace(&mut self.search.is_changed, true) {
            self.restore(position);
        }
        self.memory.registers().set_move(self.plan.registers, tried);
        let report = self.follow(making)?;
        self.search.resume = Some(report + 1);
        Ok(report)
    }

    #[inline(never)]
    fn prospect_after(&mut self, tried: Move, mut report: usize, nth: usize) -> Result<Prospect, Fault> {
        if let Instruction::Report(Report::Continues { stage, stuck, chance }) = self.plan.code[report] {
            (self.search.resume, self.search.is_relisted) = (None, true);
            if self.list(stage as usize, CHANCE)? {
                report = self.follow(chance)?;
            } else if let Some((prospect, to_come)) = self.rest_of_turn(stage as usize, nth)? {
                self.search.resume = None;
                self.search.longest = self.search.longest.max(nth + to_come);
                return if self.search.longest > LONGEST_TURN {
                    Err(blame(tried, Cause::TurnTooLong))
                } else {
                    Ok(prospect)
                };
            } else {
                report = self.follow(stuck)?;
            }
        }
        let Instruction::Report(Report::Stays { numbers }) = &self.plan.code[report] else { return Ok(None) };
        let memory = self.memory.registers();
        let rank =
            |&(register, highest): &(_, bool)| if highest { memory.number(register) } else { !memory.number(register) };
        Ok(Some(Ranks::new(numbers.iter().map(rank))))
    }

    /// The best prospect from the present position, which follows the turn's `nth` move, and the most moves to come.
    /// `None` if the stage has no move to offer.
    fn rest_of_turn(&mut self, stage: usize, nth: usize) -> Result<Option<(Prospect, usize)>, Fault> {
        let len = self.state.position_len;
        if let Some(known) = self.search.known.get(self.memory.words(len)) {
            return Ok(Some(known.clone()));
        }
        let (position, start) = (self.search.positions.len(), self.search.moves.len());
        let (elsewhere, mut best) = (std::mem::replace(&mut self.search.longest, nth), None);
        for priority in [FORCED, ORDINARY] {
            if best.is_none() && self.list(stage, priority)? {
                self.search.positions.truncate(position);
                self.search.positions.extend_from_slice(self.memory.words(len));
                self.take_offers(priority);
                for at in start..self.search.moves.len() {
                    best = best.max(self.prospect(self.search.moves[at], position, nth + 1)?);
                    if best.is_some() && best == self.search.enough {
                        break;
                    }
                }
                self.search.moves.truncate(start);
                self.restore(position);
            }
        }
        let to_come = self.search.longest - nth;
        self.search.longest = self.search.longest.max(elsewhere);
        if to_come > 0 {
            self.state.work += 4 * len as u64;
            self.search.known.insert(self.search.positions.drain(position..).collect(), (best.clone(), to_come));
        }
        Ok((to_come > 0).then_some((best, to_come)))
    }
}
