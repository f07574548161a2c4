//! The loop that carries out instructions.

use super::memory::Registers;
use super::offers::{FROM_AND_TO, Offer, TO_ONLY};
use super::state::State;
use super::{rays, scans};
use crate::bits::{Cpu, Wide};
use crate::lower::plan::{Op, Plan, Register, StepOffer};
use crate::position::{Cause, Layout, Move, Status};
use crate::rng::Rng;
use crate::typed::{MAIN_STAGE, MOST_MOVES, PlayerId};

const EMPTY: Register = Layout::EMPTY_AT as Register;

pub(super) type Trail<'a> = Option<&'a mut Vec<(PlayerId, Move)>>;

pub(super) struct Run<'a, 'b, const W: usize, C> {
    pub(super) cpu: C,
    pub(super) plan: &'a Plan,
    pub(super) memory: Registers<'a>,
    pub(super) state: &'a mut State<W>,
    pub(super) rng: &'a mut Rng,
    pub(super) trail: Trail<'b>,
}

impl<const W: usize, C: Cpu> Run<'_, '_, W, C> {
    /// Runs from an instruction until the game ends or no moves are `left` to make. Gives the moves
    /// that are left, or a fault and its instruction.
    #[inline(always)]
    pub(super) fn from(&mut self, mut at: usize, mut left: usize) -> Result<usize, (Cause, usize)> {
        let (cpu, code, moved) = (self.cpu, &self.plan.code[..], self.plan.registers);
        let (mut memory, state, rng) = (self.memory.reborrow(), &mut *self.state, &mut *self.rng);
        loop {
            let op = &code[at];
            at += 1;

            macro_rules! set {
                ($register:expr) => {
                    memory.get::<W>($register)
                };
                ($register:expr => $value:expr) => {{
                    let value = $value;
                    memory.set::<W>($register, value)
                }};
            }
            macro_rules! number {
                ($register:expr) => {
                    memory.number($register)
                };
                ($register:expr => $value:expr) => {{
                    let value = $value;
                    memory.set_number($register, value)
                }};
            }
            macro_rules! jump {
                ($holds:expr, $when:expr, $goto:expr) => {{
                    let holds = $holds;
                    if holds == $when {
                        // Keeps this a branch: as a conditional move it would hold up the next instruction.
                        std::hint::cold_path();
                        at = $goto as usize;
                    }
                }};
            }
            // Long instructions get functions of their own, which keeps this one quick to compile and its registers free.
            macro_rules! apart {
                ($work:expr) => {
                    cpu.run(
                        #[inline(always)]
                        || $work,
                    )
                };
            }
            macro_rules! checked {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(cause) => return Err((cause, at - 1)),
                    }
                };
            }
            macro_rules! stop {
                ($status:expr) => {{
                    let status = Status(number!($status) as u64);
                    state.set_status(&mut memory, status);
                    return Ok(0);
                }};
            }
            macro_rules! make {
                ($chosen:expr, $status:expr, $goto:expr) => {{
                    left -= 1;
                    if let Some(trail) = &mut self.trail {
                        trail.push((Status(number!($status) as u64).to_move(), $chosen));
                    }
                    at = $goto as usize;
                }};
            }
            // Gives the cell, unless the player is stuck or the run is over.
            macro_rules! choose_cell {
                ($cells:expr, $status:expr, $stuck:expr, $make:expr, $base:expr) => {{
                    let cells = set!($cells);
                    let count = cells.len();
                    if count == 0 {
                        std::hint::cold_path();
                        at = $stuck as usize;
                        continue;
                    }
                    if left == 0 {
                        state.offers.add(Offer { cells, base: $base, stride: TO_ONLY, make: $make });
                        stop!($status);
                    }
                    let cell = cells.nth(cpu, rng.below(count));
                    number!(moved.to => cell as i64);
                    make!(Move($base + cell as u64), $status, $make);
                    cell
                }};
            }
            macro_rules! place {
                ($cell:expr, $owner:expr) => {{
                    let to = Wide::of($cell);
                    set!(EMPTY => set!(EMPTY) - to);
                    set!($owner => set!($owner) | to);
                    set!(moved.to_set => to);
                }};
            }

            match *op {
                Op::CopySet { to, from } => set!(to => set!(from)),
                Op::Union { to, a, b } => set!(to => set!(a) | set!(b)),
                Op::Intersect { to, a, b } => set!(to => set!(a) & set!(b)),
                Op::Subtract { to, a, b } => set!(to => set!(a) - set!(b)),
                Op::Step { to, ref step } => set!(to => memory.step(step)),
                Op::Row { to, index, ref rows } => set!(to => rays::row(rows, memory.index(index))),
                Op::LoadSet { to, address } => set!(to => set!(number!(address) as Register)),
                Op::StoreSet { address, from } => {
                    let to = number!(address) as Register;
                    set!(to => set!(from));
                }
                Op::ImageByRows { to, from, ref rows } => set!(to => apart!(rays::image_by_rows(set!(from), rows))),
                Op::ImageByFan { to, from, ref fan } => set!(to => apart!(rays::image_by_fan(cpu, set!(from), fan))),
                Op::Slide { to, from, hit, ref fan } => {
                    set!(to => apart!(rays::slide(cpu, set!(from), set!(EMPTY), hit, fan)))
                }
                Op::Flanked { to, from, mine, theirs, ref fan } => {
                    set!(to => apart!(rays::flanked(cpu, set!(from), set!(mine), set!(theirs), fan)))
                }
                Op::Flankers { to, mine, theirs, keep, ref fan } => {
                    set!(to => apart!(rays::flankers(cpu, set!(mine), set!(theirs), fan)) & set!(keep))
                }
                Op::Walk { walk, to, from, through, end, length, ref rays } => {
                    set!(to => rays::walk(walk, set!(from), &set!(through), &set!(end), number!(length), rays))
                }
                Op::Group { to, seeds, within, ref rows } => {
                    set!(to => apart!(rays::grow(Wide::EMPTY, set!(seeds), set!(within), rows))[0])
                }
                Op::GrowingGroup { to, halo, seeds, within, ref rows } => {
                    let (group, within) = (set!(to), set!(within));
                    let (group, touching) =
                        if (group - within).is_empty() { (group, set!(halo)) } else { (Wide::EMPTY, set!(seeds)) };
                    let [group, touching] = rays::grow(group, touching, within, rows);
                    set!(to => group);
                    set!(halo => touching);
                }
                Op::Between { to, a, b, ref lines } => {
                    set!(to => rays::between(memory.index(a), memory.index(b), lines))
                }
                Op::Beyond { to, line } => set!(to => state.beyond(set!(line))),
                Op::Gather { to, from, seen, ref pairs } => {
                    let from = set!(from);
                    if let Some(seen) = seen {
                        if (set!(seen) ^ from).is_empty() {
                            continue;
                        }
                        set!(seen => from);
                    }
                    set!(to => apart!(scans::gather(cpu, from, pairs)));
                }

                Op::Copy { to, from } => number!(to => number!(from)),
                Op::Load { to, address } => number!(to => number!(number!(address) as Register)),
                Op::Store { address, from } => {
                    let to = number!(address) as Register;
                    number!(to => number!(from));
                }
                Op::Entry { to, index, ref entries } => number!(to => entries[memory.index(index)]),
                Op::Add { to, a, b } => {
                    number!(to => checked!(number!(a).checked_add(number!(b)).ok_or(Cause::Overflow)))
                }
                Op::Calculate { to, a, b, ref operation } => {
                    number!(to => checked!(operation.calculate(number!(a), number!(b))))
                }
                Op::Count { to, set } => number!(to => set!(set).len() as i64),
                Op::Weigh { to, set, ref weights } => {
                    let mut sum = 0;
                    for (class, weight) in weights.iter() {
                        sum += weight * (set!(set) & set!(*class)).len() as i64;
                    }
                    number!(to => sum);
                }
                Op::OnlyCell { to, set } => {
                    number!(to => if set!(set).len() == 1 { set!(set).first() } else { state.no_cell() } as i64)
                }
                Op::CellAt { to, at: [x, y, z] } => {
                    number!(to => state.cell_at([number!(x), number!(y), number!(z)]) as i64)
                }
                Op::Last { to } => {
                    number!(to => state.status(&memory).last().map_or(state.no_cell(), |cell| cell.index()) as i64)
                }
                Op::Neighbour { to, of, next } => {
                    let status = state.status(&memory);
                    number!(to => if next { status.next(of.into(), state.seats) } else { status.previous(of.into(), state.seats) } as i64);
                }

                Op::Jump { goto } => at = goto as usize,
                Op::IfMeets { a, b, when, goto } => jump!(!(set!(a) & set!(b)).is_empty(), when, goto),
                Op::IfWithin { a, b, when, goto } => jump!((set!(a) - set!(b)).is_empty(), when, goto),
                Op::IfSame { a, b, when, goto } => jump!((set!(a) ^ set!(b)).is_empty(), when, goto),
                Op::IfEqual { a, b, when, goto } => jump!(number!(a) == number!(b), when, goto),
                Op::IfLess { a, b, when, goto } => jump!(number!(a) < number!(b), when, goto),
                Op::IfHasByTable { set, when, goto, ref answers } => jump!(answers[memory.index(set)], when, goto),
                Op::IfHasByShapes { set, when, goto, ref shapes } => {
                    jump!(scans::has_shape(cpu, set!(set), shapes), when, goto)
                }
                Op::IfHasByScan { set, when, goto, ref members } => {
                    jump!(apart!(scans::has_member(cpu, set!(set), members)), when, goto)
                }
                Op::IfConnects { set, when, goto, ref parts } => {
                    let view = memory.reborrow();
                    jump!(
                        rays::connects(view.get::<W>(set), parts.1.iter().map(|target| view.get(*target)), &parts.0),
                        when,
                        goto
                    );
                }
                Op::IfRepeated { times, when, goto } => {
                    jump!(state.history.repeats(memory.position(state.position_len), number!(times)), when, goto)
                }
                Op::IfOut { player, when, goto } => jump!(state.status(&memory).is_out(player.into()), when, goto),
                Op::IfOffers { when, goto } => jump!(state.offers.count() > 0, when, goto),
                Op::IfLoaded { goto } => jump!(state.is_loaded(left), true, goto),

                Op::NextCell { cell, rest, cost, goto } => {
                    let mut cells = set!(rest);
                    if let Some(next) = cells.next() {
                        checked!(state.spend(cost.into(), left));
                        number!(cell => next as i64);
                        set!(rest => cells);
                        at = goto as usize;
                    }
                }
                Op::NextMember { index, within, cost, goto, ref rows } => {
                    let start = (number!(index) + 1) as usize;
                    let found = apart!(scans::next_member(set!(within), rows, start));
                    checked!(state.spend(
                        u64::from(cost) + ((found.map_or(rows.len(), |found| found * W) - start * W) / 2) as u64,
                        left
                    ));
                    if let Some(next) = found {
                        number!(index => next as i64);
                        at = goto as usize;
                    }
                }
                Op::NextNumber { number, last, cost, goto } => {
                    if number!(number) < number!(last) {
                        checked!(state.spend(cost.into(), left));
                        number!(number => number!(number) + 1);
                        at = goto as usize;
                    }
                }
                Op::CheckRange { first, last } => {
                    checked!(Move::numbers(number!(first), number!(last)));
                }

                Op::Offer { cells, extra, shift, weight, make, base } => {
                    state.offers.add(Offer {
                        cells: set!(cells),
                        base: base.wrapping_add((number!(extra) << shift) as u64),
                        stride: TO_ONLY,
                        make,
                    });
                    if number!(weight) > 0 {
                        state.offers.add_weight(number!(weight) as u64);
                    }
                    if state.offers.count() > MOST_MOVES {
                        return Err((Cause::TooManyMoves, at - 1));
                    }
                }
                Op::OfferSteps { ref offers } => {
                    for offer in offers.iter() {
                        state.offers.add(step_offer(offer, memory.step(&offer.targets)));
                    }
                }
                Op::MergeOffers => state.offers.merge(state.rules.writes_kinds),
                Op::ClearOffers => state.offers.clear(),
                Op::Record => {
                    if state.history.is_active() && !state.is_loaded(left) {
                        state.history.push(memory.position(state.position_len));
                    }
                }
                Op::Choose { status } => {
                    if left == 0 {
                        stop!(status);
                    }
                    let (chosen, goto) = apart!(state.offers.pick(cpu, rng));
                    state.offers.clear();
                    memory.set_move(moved, chosen);
                    make!(chosen, status, goto);
                }
                Op::ChooseCell { cells, status, stuck, make, base } => {
                    choose_cell!(cells, status, stuck, make, base);
                    number!(moved.from => Move(base).fields().0 as i64);
                }
                Op::ChooseAndPlace { cells, status, owner, stuck, make, base } => {
                    place!(choose_cell!(cells, status, stuck, make, base), owner)
                }
                Op::ChooseStep { status, stuck, ref offers } => {
                    let (mut targets, mut before, mut count) = ([Wide::<W>::EMPTY; 4], [usize::MAX; 4], 0);
                    for (index, offer) in offers.iter().take(4).enumerate() {
                        (targets[index], before[index]) = (memory.step(&offer.targets), count);
                        count += targets[index].len();
                    }
                    if count == 0 {
                        std::hint::cold_path();
                        at = stuck as usize;
                        continue;
                    }
                    if left == 0 {
                        for (offer, cells) in offers.iter().zip(targets) {
                            state.offers.add(step_offer(offer, cells));
                        }
                        stop!(status);
                    }
                    let rank = rng.below(count);
                    let index = usize::from(rank >= before[1])
                        + usize::from(rank >= before[2])
                        + usize::from(rank >= before[3]);
                    let offer = step_offer(&offers[index], targets[index]);
                    let chosen = offer.to(offer.cells.nth(cpu, rank - before[index]));
                    memory.set_move(moved, chosen);
                    make!(chosen, status, offer.make);
                }

                Op::Place { owner } => place!(memory.index(moved.to), owner),
                Op::MovePiece { sets } => {
                    let (from, to) = (Wide::of(memory.index(moved.from)), Wide::of(memory.index(moved.to)));
                    for register in sets_from::<W>(W as Register, sets) {
                        let pieces = set!(register);
                        set!(register => (pieces - from - to) | to.only_if(!(pieces & from).is_empty()));
                    }
                    set!(EMPTY => (set!(EMPTY) | from) - to);
                    set!(moved.to_set => to);
                }
                Op::MoveOwnPiece { mine, theirs } => {
                    let (from, to) = (Wide::of(memory.index(moved.from)), Wide::of(memory.index(moved.to)));
                    set!(mine => (set!(mine) - from) | to);
                    set!(theirs => set!(theirs) - to);
                    set!(EMPTY => (set!(EMPTY) | from) - to);
                    set!(moved.to_set => to);
                }
                Op::Remove { cells, sets } => {
                    let cells = set!(cells);
                    set!(EMPTY => set!(EMPTY) | cells);
                    for register in sets_from::<W>(W as Register, sets) {
                        set!(register => set!(register) - cells);
                    }
                }
                Op::Clear { cells, first, sets } => {
                    let cells = set!(cells);
                    for register in sets_from::<W>(first, sets) {
                        set!(register => set!(register) - cells);
                    }
                }
                Op::Transfer { cells, from, to } => {
                    let pieces = set!(cells) & set!(from);
                    set!(from => set!(from) ^ pieces);
                    set!(to => set!(to) | pieces);
                }

                Op::Turn { player, stage, last } => state.turn(&mut memory, player.into(), stage as usize, last),
                Op::PassTurn { from, last } => {
                    let next = state.status(&memory).next(from.into(), state.seats);
                    state.turn(&mut memory, next, MAIN_STAGE, last);
                }
                Op::Dispatch => at = self.plan.offering[state.status(&memory).to_move()] as usize,
                Op::Applied { ending } => state.apply(ending, left),
                Op::Lose { player, last, ending } => {
                    state.apply(ending, left);
                    if state.lose(memory.reborrow(), player.into(), last) {
                        return Ok(left);
                    }
                }
                Op::Finish { ending, status, outcome } => {
                    if let Some(ending) = ending {
                        state.apply(ending, left);
                    }
                    let status = Status(number!(status) as u64);
                    state.finish(&mut memory, status, outcome);
                    return Ok(left);
                }
                Op::FinishBest { ending, highest, status, ref numbers } => {
                    state.apply(ending, left);
                    let status = Status(number!(status) as u64);
                    state.finish_best(memory.reborrow(), status, numbers, highest);
                    return Ok(left);
                }
            }
        }
    }
}

#[inline(always)]
fn step_offer<const W: usize>(offer: &StepOffer, cells: Wide<W>) -> Offer<W> {
    Offer { cells, base: offer.base, stride: FROM_AND_TO, make: offer.make }
}

/// The registers of sets that follow one another.
#[inline(always)]
fn sets_from<const W: usize>(first: Register, sets: u8) -> impl Iterator<Item = Register> {
    (0..Register::from(sets)).map(move |index| first + index * W as Register)
}
