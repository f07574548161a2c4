//! Parts the rules into what they say about cells, and all the rest.

#![deny(clippy::wildcard_enum_match_arm)]

use foldhash::HashMap;

use super::structure::{Structure, Tie};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Direction, Directions, Facing, Shape};
use crate::model::position::{Layout, Position, Status};
use crate::model::typed::{Action, Axis, Demand, Effect, MoveRule, Op, Rules, TermId, Type, Value, Verdict};
use crate::search::Meter;

/// The most points that all ties together may name.
const MOST_TIED: usize = 300_000;

/// A renaming of cells that keeps every tie carries each play of the rules to another.
pub(super) struct Survey<'a> {
    rules: &'a Rules,
    meter: &'a Meter,
    /// The cell that each point stands for.
    pub(super) cells: Vec<Cell>,
    /// The rules with cells and names left out. Labels of ties count its lines.
    pub(super) outline: Vec<String>,
    ties: Vec<Tie>,
    tied: usize,
    lines_of_terms: HashMap<TermId, usize>,
    /// Directions that are constants, by their lines.
    directions: Vec<(usize, Directions)>,
    /// Whether any rule asks whose a piece is.
    pub(super) minds_owners: bool,
    follows_rays: bool,
    finds_edges: bool,
}

impl<'a> Survey<'a> {
    /// `None` if the rules say too much about cells, or say it in a way that ties cannot hold.
    pub(super) fn of(rules: &'a Rules, meter: &'a Meter) -> Option<Self> {
        let mut survey = Self {
            rules,
            meter,
            cells: rules.board.all.iter().collect(),
            outline: Vec::new(),
            ties: Vec::new(),
            tied: 0,
            lines_of_terms: HashMap::default(),
            directions: Vec::new(),
            minds_owners: false,
            follows_rays: false,
            finds_edges: false,
        };
        survey.statements()?;
        for (line, directions) in std::mem::take(&mut survey.directions) {
            survey.tie_directions(line, &directions, survey.follows_rays)?;
            if survey.finds_edges {
                survey.tie_set((line, -1), &rules.board.edge(&directions))?;
            }
        }
        survey.pin_ambiguous_names()?;
        Some(survey)
    }

    pub(super) fn structure(&mut self) -> Structure {
        Structure::new(self.cells.len(), std::mem::take(&mut self.ties))
    }

    /// Adds a position that must be kept too.
    pub(super) fn keep_position(&mut self, layout: &Layout, position: &Position) -> Option<()> {
        let sets = (0..layout.sets).map(|set| layout.set(position, set * layout.width));
        for cells in sets.chain([layout.last(position)]) {
            let line = self.note("set".to_owned());
            self.tie_set((line, 0), &cells)?;
        }
        let mut numbers = position[layout.sets * layout.width..].to_vec();
        Status::of(position).with_last(None).store(&mut numbers);
        if let Some(piles) = &layout.piles {
            let (line, first) = (self.note("piles".to_owned()), piles.at - layout.sets * layout.width);
            self.tie_numbers(line, |cell| position[piles.at + cell.index()] as i64)?;
            numbers.drain(first..first + self.rules.board.span());
        }
        self.note(format!("{numbers:?}"));
        Some(())
    }

    fn note(&mut self, line: String) -> usize {
        self.outline.push(line);
        self.outline.len() - 1
    }

    fn tie(&mut self, label: (usize, i64), is_ordered: bool, cells: impl Iterator<Item = Cell>) -> Option<()> {
        let points: Vec<u16> = cells.filter_map(|cell| Some(self.cells.binary_search(&cell).ok()? as u16)).collect();
        self.tied += 1 + points.len();
        self.meter.add_work(points.len() as u64);
        self.ties.push(Tie { label, is_ordered, points });
        (self.tied <= MOST_TIED && self.meter.spend(0).is_ok()).then_some(())
    }

    fn tie_set(&mut self, label: (usize, i64), cells: &CellSet) -> Option<()> {
        self.tie(label, false, cells.iter())
    }

    fn tie_numbers(&mut self, line: usize, number: impl Fn(Cell) -> i64) -> Option<()> {
        self.rules.board.all.iter().try_for_each(|cell| self.tie((line, number(cell)), false, [cell].into_iter()))
    }

    fn tie_coordinates(&mut self, axis: Axis) -> Option<()> {
        let (board, line) = (&self.rules.board, self.note(format!("{axis:?}")));
        self.tie_numbers(line, |cell| board.point(cell).map_or(-1, |point| axis.of(point) as i64))
    }

    fn tie_directions(&mut self, line: usize, directions: &Directions, whole_rays: bool) -> Option<()> {
        let board = &self.rules.board;
        for cell in board.all.iter() {
            self.tied += directions.len() / 16;
            for (way, neighbour) in directions.iter().filter_map(|way| Some((way, board.neighbour(cell, way)?))) {
                self.tie((line, 0), true, [cell, neighbour].into_iter())?;
                if whole_rays {
                    self.tie((line, 1), true, [cell].into_iter().chain(board.ray(cell, way)))?;
                }
            }
            (self.tied <= MOST_TIED).then_some(())?;
        }
        Some(())
    }

    fn statements(&mut self) -> Option<()> {
        #[rustfmt::skip]
        let Rules {
            moves, leaves, endings, seats, players, kinds, vars, stages, piles, writes_kinds, set_targets,
            // They count through the terms that read them, and through the names of moves.
            board: _, values: _, words: _, terms: _, uses: _, targets: _, score: _,
            // They only lead to the first position, and a symmetry need not keep that.
            starts: _, opening: _, options: _,
            // No part of play.
            title: _, about: _, picture: _, drawing: _, shades: _, numbered: _, may_swap: _,
        } = self.rules;
        for MoveRule { priority, action, when, weight, effects, origin: _, first_copy: _ } in moves {
            let sort = self.action(action)?;
            self.statement(format!("{priority:?} {sort}"), action.terms())?;
            self.statement("when".to_owned(), when.as_ref().map(|(when, _)| *when))?;
            self.statement("weight".to_owned(), *weight)?;
            self.effects(effects)?;
        }
        for leave in leaves {
            let demand = match leave.demand {
                Demand::Holds(_) => "leave",
                Demand::Highest(_) => "leave highest",
                Demand::Lowest(_) => "leave lowest",
            };
            self.statement(demand.to_owned(), [leave.demand.term()])?;
        }
        for ending in endings {
            let verdict = match ending.verdict {
                Verdict::Wins(_) => "wins",
                Verdict::Highest(_) => "highest",
                Verdict::Lowest(_) => "lowest",
                Verdict::Lose => "lose",
                Verdict::Draw => "draw",
                Verdict::Pass => "pass",
            };
            self.statement(format!("{:?} {verdict}", ending.trigger), ending.terms())?;
        }
        // A pile's word holds the owners of its pieces.
        self.minds_owners |= piles;
        let kinds: Vec<_> = kinds.iter().map(|kind| (kind.shared, kind.worth, kind.hands.is_some())).collect();
        let vars: Vec<_> = vars.iter().map(|var| (var.ty, var.each)).collect();
        let stages: Vec<_> = stages.iter().map(|stage| (&stage.rules, stage.keeps_last)).collect();
        self.note(format!(
            "{seats} {} {kinds:?} {vars:?} {stages:?} {piles} {writes_kinds} {set_targets}",
            players.len()
        ));
        Some(())
    }

    /// Ties what an action knows of cells besides its terms, and names it.
    fn action(&mut self, action: &Action) -> Option<String> {
        let name = match action {
            Action::Place { .. } => "place",
            Action::Move { .. } => "move",
            Action::Take(_) => "take",
            Action::Pass => "pass",
            Action::ChooseCell(_) => "cell",
            Action::ChooseNumber(_) => "number",
            Action::ChooseKind(_) => "kind",
            Action::ChooseWord(words) => return Some(format!("word {words:?}")),
            Action::PlaceSet { .. } => "place set",
            Action::TakeSet(_) => "take set",
            Action::ChooseSet(_) => "set",
            Action::ChoosePair { .. } => "pair",
            Action::Sow { .. } => "sow",
            Action::MoveSet { .. } => {
                // The pieces are paired in the board's order.
                self.pin_every_cell("order".to_owned())?;
                "move set"
            }
        };
        Some(name.to_owned())
    }

    fn pin_every_cell(&mut self, reason: String) -> Option<()> {
        let line = self.note(reason);
        self.tie_numbers(line, |cell| cell.index() as i64)
    }

    fn statement(&mut self, what: String, terms: impl IntoIterator<Item = TermId>) -> Option<usize> {
        let lines = terms.into_iter().map(|term| self.term(term)).collect::<Option<Vec<_>>>()?;
        Some(self.note(format!("{what} {lines:?}")))
    }

    fn effects(&mut self, effects: &[Effect]) -> Option<()> {
        for effect in effects {
            let what = match effect {
                Effect::Remove(_) => "remove".to_owned(),
                Effect::ChangeOwner { .. } => "owner".to_owned(),
                Effect::ChangeKind { .. } => "change".to_owned(),
                Effect::Put { count, player, .. } => format!("put {} {}", count.is_some(), player.is_some()),
                Effect::Shift { .. } => "shift".to_owned(),
                Effect::Set { var, .. } => format!("set {var}"),
                Effect::SetHand { .. } => "hand".to_owned(),
                Effect::Again | Effect::Continue(_) => format!("{effect:?}"),
                Effect::Bind(slot, _) => format!("bind {slot}"),
                Effect::If(..) => "if".to_owned(),
                Effect::Say(_) => continue,
            };
            self.statement(what, effect.terms())?;
            if let Effect::If(_, effects) = effect {
                crate::language::deep(|| self.effects(effects))?;
            }
        }
        self.note("end".to_owned());
        Some(())
    }

    /// The line of the outline that stands for a term.
    fn term(&mut self, id: TermId) -> Option<usize> {
        if let Some(line) = self.lines_of_terms.get(&id) {
            return Some(*line);
        }
        let line = crate::language::deep(|| self.new_term(id))?;
        self.lines_of_terms.insert(id, line);
        Some(line)
    }

    fn new_term(&mut self, id: TermId) -> Option<usize> {
        let (rules, board) = (self.rules, &self.rules.board);
        let term = &rules.terms[id];
        if let Op::Constant(value) = &term.op {
            return self.constant(value);
        }
        // The order of the sets that `connects` must reach does not matter.
        let is_target = |at: usize, arg: TermId| {
            term.op == Op::Connects && at > 0 && matches!(rules.terms[arg].op, Op::Constant(_) | Op::ByPlayer)
        };
        let (targets, args): (Vec<_>, Vec<_>) =
            term.args.iter().enumerate().partition(|(at, arg)| is_target(*at, **arg));
        let line = self.statement(format!("{:?} {:?}", term.op, term.ty), args.into_iter().map(|(_, arg)| *arg))?;
        for (me, (_, target)) in (0..rules.seats).flat_map(|me| targets.iter().map(move |target| (me, target))) {
            let Value::Cells(cells) = rules.terms.value_for(**target, me)? else { return None };
            self.tie_set((line, 2 + me as i64), cells)?;
        }
        self.follows_rays |= matches!(term.op, Op::Slide | Op::Hit | Op::Jump | Op::Flanked);
        match term.op {
            Op::Theirs | Op::Flanked => self.minds_owners = true,
            Op::Pieces => self.minds_owners |= rules.terms[term.args[0]].ty == Type::Player,
            // Ties hold a set of directions only as a whole, and only for the steps that it takes itself.
            Op::Add | Op::Difference | Op::Intersection if term.ty == Type::Directions => return None,
            Op::For(_) | Op::Equal if rules.terms[term.args[0]].ty == Type::Directions => return None,
            Op::Edge if board.shape == Shape::Tracks => return None,
            Op::Beyond if board.shape == Shape::Torus => return None,
            Op::Edge => self.finds_edges = true,
            Op::Connects => self.tie_directions(line, &board.around(), false)?,
            Op::Between => self.tie_directions(line, &board.around(), true)?,
            Op::Beyond => {
                self.tie_directions(line, &board.around(), true)?;
                let leaps = self.note("leaps".to_owned());
                self.tie_directions(leaps, &self.every_offset(), true)?;
            }
            Op::CellValues => self.tie_numbers(line, |cell| rules.values[cell.index()])?,
            Op::Coordinate(axis) | Op::Slice(axis) => self.tie_coordinates(axis)?,
            Op::Cell => [Axis::X, Axis::Y, Axis::Z].into_iter().try_for_each(|axis| self.tie_coordinates(axis))?,
            Op::Home => {
                for facing in rules.players.iter().map(|player| player.facing) {
                    self.note(format!("{facing:?} {} {}", board.width, board.height));
                    self.tie_coordinates(if matches!(facing, Facing::Up | Facing::Down) { Axis::Y } else { Axis::X })?;
                }
            }
            // The rest know cells only through their arguments and the position.
            Op::Constant(_) | Op::ByPlayer | Op::Local(_) | Op::Bind(_) | Op::If | Op::Otherwise | Op::Before => {}
            Op::Me | Op::Next | Op::Previous | Op::From | Op::To | Op::Last | Op::Chosen | Op::Moves => {}
            Op::Var(_) | Op::Hand | Op::Repeated(_) | Op::Empty | Op::Filled | Op::Pile | Op::Worth | Op::Count => {}
            Op::And | Op::Or | Op::Not | Op::Equal | Op::Less | Op::Has | Op::In | Op::Some => {}
            Op::Where(_) | Op::Sum(_) | Op::For(_) | Op::Within | Op::Through | Op::Cover | Op::List => {}
            Op::Union | Op::Intersection | Op::Difference | Op::Step | Op::Slide | Op::Hit | Op::Jump | Op::Group => {}
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Min | Op::Max | Op::Abs => {}
            Op::Stretch => return None,
        }
        Some(line)
    }

    fn constant(&mut self, value: &Value) -> Option<usize> {
        let line = self.note(format!("{:?} {:?}", value.ty(), value.as_number()));
        match value {
            Value::Cells(cells) => self.tie_set((line, 0), cells)?,
            Value::Family(family) => family.members().iter().try_for_each(|member| self.tie_set((line, 0), member))?,
            Value::Directions(directions) => self.directions.push((line, directions.clone())),
            Value::Number(_) | Value::Truth(_) | Value::Player(_) | Value::Kind(_) => {}
        }
        Some(line)
    }

    /// Every step that a line made of leaps can take.
    fn every_offset(&self) -> Directions {
        let board = &self.rules.board;
        let within = |size: usize| if board.tracks.is_empty() { 1 - size as i64..size as i64 } else { 0..0 };
        let flat = within(board.width).flat_map(|x| within(board.height).map(move |y| (x, y)));
        flat.flat_map(|(x, y)| within(board.levels).map(move |z| Direction::Offset([x, y, z]))).collect()
    }

    /// Moves that are written alike are one move, so where two sorts of move can be, names matter.
    fn pin_ambiguous_names(&mut self) -> Option<()> {
        let (rules, board) = (self.rules, &self.rules.board);
        let has = |test: fn(&Action) -> bool| rules.moves.iter().any(|rule| test(&rule.action));
        let numbers = has(|action| matches!(action, Action::ChooseNumber(_)));
        let takes = has(|action| matches!(action, Action::Take(_) | Action::TakeSet(_)));
        let kinds = rules.kinds.iter().filter(|_| has(|action| matches!(action, Action::ChooseKind(_))));
        let names: Vec<&str> = rules.words.iter().chain(kinds.map(|kind| &kind.name)).map(String::as_str).collect();
        let spelled = |text: &str| {
            text == "pass"
                || numbers && text.parse::<i64>().is_ok()
                || takes && text.strip_prefix('x').is_some_and(|rest| board.find(rest).is_some())
        };
        let is_repeated = |name: &&str| names.iter().filter(|other| *other == name).count() > 1;
        let clashes = |name: &&str| spelled(name) || name.contains(['-', '@', '+']) || board.find(name).is_some();
        if names.iter().any(|name| clashes(name) || is_repeated(name))
            || self.cells.iter().any(|c| spelled(board.name(*c)))
        {
            let cells: Vec<_> = self.cells.iter().map(|cell| board.name(*cell)).collect();
            self.pin_every_cell(format!("{names:?} {cells:?}"))?;
        }
        Some(())
    }
}
