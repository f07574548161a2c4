//! Parts the rules into what they say about cells, and all the rest.

use foldhash::HashMap;

use super::structure::{Structure, Tie};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Direction, Directions, Facing, Shape};
use crate::model::typed::{Action, Axis, Effect, Op, Rules, TermId, Type, Value, Verdict};

/// The most points that all ties together may name.
const MOST_TIED: usize = 300_000;

/// A renaming of cells that keeps every tie carries each play of the rules to another.
pub(super) struct Survey<'a> {
    rules: &'a Rules,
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
    pub(super) fn of(rules: &'a Rules) -> Option<Self> {
        let mut survey = Self {
            rules,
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

    /// Adds a set of cells that must be kept too.
    pub(super) fn keep(&mut self, cells: &CellSet) -> Option<()> {
        let line = self.note("set".to_owned());
        self.tie_set((line, 0), cells)
    }

    fn note(&mut self, line: String) -> usize {
        self.outline.push(line);
        self.outline.len() - 1
    }

    fn tie(&mut self, label: (usize, i64), is_ordered: bool, cells: impl Iterator<Item = Cell>) -> Option<()> {
        let points: Vec<u16> = cells.filter_map(|cell| Some(self.cells.binary_search(&cell).ok()? as u16)).collect();
        self.tied += 1 + points.len();
        self.ties.push(Tie { label, is_ordered, points });
        (self.tied <= MOST_TIED).then_some(())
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
        let rules = self.rules;
        for rule in &rules.moves {
            let (sort, terms) = match &rule.action {
                Action::Place { kinds, cells } => ("place".to_owned(), [&kinds[..], &[*cells]].concat()),
                Action::Move { from, to } => ("move".to_owned(), vec![*from, *to]),
                Action::Take(cells) => ("take".to_owned(), vec![*cells]),
                Action::PlaceSet { .. }
                | Action::MoveSet { .. }
                | Action::TakeSet(_)
                | Action::ChooseSet(_)
                | Action::ChoosePair { .. }
                | Action::Sow { .. } => return None,
                Action::Pass => ("pass".to_owned(), Vec::new()),
                Action::ChooseCell(cells) => ("cell".to_owned(), vec![*cells]),
                Action::ChooseNumber(ranges) => ("number".to_owned(), ranges.iter().flat_map(|r| [r.0, r.1]).collect()),
                Action::ChooseKind(kinds) => ("kind".to_owned(), kinds.clone()),
                Action::ChooseWord(words) => (format!("word {words:?}"), Vec::new()),
            };
            self.statement(format!("{:?} {sort}", rule.priority), terms)?;
            self.statement("when".to_owned(), rule.when.as_ref().map(|(when, _)| *when))?;
            self.statement("weight".to_owned(), rule.weight)?;
            self.effects(&rule.effects)?;
        }
        for ending in &rules.endings {
            let (verdict, about) = match ending.verdict {
                Verdict::Wins(player) => ("wins", Some(player)),
                Verdict::Highest(number) => ("highest", Some(number)),
                Verdict::Lowest(number) => ("lowest", Some(number)),
                Verdict::Lose => ("lose", None),
                Verdict::Draw => ("draw", None),
                Verdict::Pass => ("pass", None),
            };
            self.statement(format!("{:?} {verdict}", ending.trigger), about.into_iter().chain([ending.condition]))?;
        }
        let kinds: Vec<_> = rules.kinds.iter().map(|kind| (kind.shared, kind.worth, kind.hands.is_some())).collect();
        let vars: Vec<_> = rules.vars.iter().map(|var| (var.ty, var.each)).collect();
        let stages: Vec<_> = rules.stages.iter().map(|stage| (&stage.rules, stage.keeps_last)).collect();
        let seats = (rules.seats, rules.players.len());
        self.note(format!("{seats:?} {kinds:?} {vars:?} {stages:?} {}", rules.writes_kinds));
        Some(())
    }

    fn statement(&mut self, what: String, terms: impl IntoIterator<Item = TermId>) -> Option<usize> {
        let lines = terms.into_iter().map(|term| self.term(term)).collect::<Option<Vec<_>>>()?;
        Some(self.note(format!("{what} {lines:?}")))
    }

    fn effects(&mut self, effects: &[Effect]) -> Option<()> {
        for effect in effects {
            let (what, terms) = match *effect {
                Effect::Remove(cells) => ("remove".to_owned(), vec![cells]),
                Effect::ChangeOwner { cells, player } => ("owner".to_owned(), vec![cells, player]),
                Effect::ChangeKind { cells, kind } => ("change".to_owned(), vec![cells, kind]),
                Effect::Shift { .. } | Effect::SetHand { .. } => return None,
                Effect::Put { count: Some(_), .. } | Effect::Put { player: Some(_), .. } => return None,
                Effect::Put { count: None, player: None, kind, cells } => ("put".to_owned(), vec![kind, cells]),
                Effect::Set { var, player, value } => {
                    (format!("set {var}"), player.into_iter().chain([value]).collect())
                }
                Effect::Again | Effect::Continue(_) => (format!("{effect:?}"), Vec::new()),
                Effect::Bind(slot, value) => (format!("bind {slot}"), vec![value]),
                Effect::If(condition, _) => ("if".to_owned(), vec![condition]),
                Effect::Say(_) => continue,
            };
            self.statement(what, terms)?;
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
        self.minds_owners |= matches!(term.op, Op::Theirs | Op::Flanked)
            || term.op == Op::Pieces && rules.terms[term.args[0]].ty == Type::Player;
        match term.op {
            Op::Add if term.ty == Type::Directions => return None,
            Op::Edge if board.shape == Shape::Tracks => return None,
            Op::Beyond if board.shape == Shape::Torus => return None,
            Op::Edge => self.finds_edges = true,
            Op::Slide | Op::Hit | Op::Jump | Op::Flanked => self.follows_rays = true,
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
            _ => {}
        }
        Some(line)
    }

    fn constant(&mut self, value: &Value) -> Option<usize> {
        let line = self.note(format!("{:?} {:?}", value.ty(), value.as_number()));
        match value {
            Value::Cells(cells) => self.tie_set((line, 0), cells)?,
            Value::Family(family) => family.members().iter().try_for_each(|member| self.tie_set((line, 0), member))?,
            Value::Directions(directions) => self.directions.push((line, directions.clone())),
            _ => {}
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
        let takes = has(|action| matches!(action, Action::Take(_)));
        let kinds = rules.kinds.iter().filter(|_| has(|action| matches!(action, Action::ChooseKind(_))));
        let names: Vec<&str> = rules.words.iter().chain(kinds.map(|kind| &kind.name)).map(String::as_str).collect();
        let spelled = |text: &str| {
            text == "pass"
                || numbers && text.parse::<i64>().is_ok()
                || takes && text.strip_prefix('x').is_some_and(|rest| board.find(rest).is_some())
        };
        let is_repeated = |name: &&str| names.iter().filter(|other| *other == name).count() > 1;
        let clashes = |name: &&str| spelled(name) || name.contains(['-', '@']) || board.find(name).is_some();
        if names.iter().any(|name| clashes(name) || is_repeated(name))
            || self.cells.iter().any(|c| spelled(board.name(*c)))
        {
            let cells: Vec<_> = self.cells.iter().map(|cell| board.name(*cell)).collect();
            let line = self.note(format!("{names:?} {cells:?}"));
            self.tie_numbers(line, |cell| cell.index() as i64)?;
        }
        Some(())
    }
}
