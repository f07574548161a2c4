//! Playing at a prompt.

mod analyse;
mod commands;
mod complaint;
mod complete;
mod files;
mod help;
mod input;
mod inspect;
mod learning;
mod paste;
mod puzzle;
mod seats;
mod setup;
pub(crate) mod shelf;
mod table;
mod turns;
pub(crate) mod view;

use std::time::{Duration, Instant};

use crate::front::terminal::{self, println};
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;
use crate::play::render::report::safe;
use crate::play::session::Seating;
use crate::play::telling::in_paragraphs;
use crate::search::Budget;
use crate::search::learning::{Course, Recall};
use crate::search::player::{Level, Request};
use complaint::Complaint;
use input::Input;
pub(crate) use table::Table;
use view::to_type;

/// How the computer plays.
#[derive(Clone, Copy)]
pub(crate) struct Computer {
    pub(crate) level: Level,
    pub(crate) time: Duration,
    /// A limit on work, in place of the one on time.
    pub(crate) nodes: Option<u64>,
    pub(crate) recall: Recall,
    pub(crate) threads: usize,
}

impl Computer {
    pub(crate) const USUAL_TIME: Duration = Duration::from_secs(1);

    /// With the strength that a seat has of its own.
    fn at(self, seating: &Seating, player: PlayerId) -> Self {
        Self {
            level: seating.levels[player].unwrap_or(self.level),
            nodes: seating.nodes[player].or(self.nodes),
            recall: seating.recall[player].unwrap_or(self.recall),
            ..self
        }
    }

    /// The time for so many moves' worth of thought, from now.
    fn budget(&self, moves: u32) -> Budget {
        self.budget_of(Some(self.time.saturating_mul(moves)).filter(|_| self.nodes.is_none()))
    }

    fn budget_of(&self, time: Option<Duration>) -> Budget {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, threads: self.threads, stop: terminal::stop_flag(), ..Budget::default() }
    }

    /// The work for so many moves' worth of thought.
    fn request(&self, moves: u32, seed: u64) -> Request<'static> {
        let effort = self.nodes.map(|nodes| nodes.saturating_mul(moves.into()));
        Request { level: self.level, seed, effort, ..Request::default() }
    }
}

struct Repl {
    table: Option<Table>,
    computer: Computer,
    /// What the computer is learning while people think.
    course: Option<Course>,
    rng: Rng,
    /// What followed the last `play`, for `reload` to try again if its file had mistakes.
    last_tried: Option<String>,
    gathered: Option<paste::Gathered>,
    /// The rules that stood in the way of the latest line, for `why`.
    obstacles: Vec<Location>,
    is_leaving: bool,
}

type Reply = Result<(), Complaint>;

/// Talks until the input ends.
pub(crate) fn run(table: Option<Table>, computer: Computer, seed: u64) {
    let mut input = Input::new();
    let (rng, (course, last_tried, gathered, obstacles)) = (Rng::new(seed), Default::default());
    let mut repl = Repl { table: None, computer, course, rng, last_tried, gathered, obstacles, is_leaving: false };
    let mut reply = match table {
        Some(table) => repl.sit_down(table),
        None => help::welcome(),
    };
    loop {
        repl.obstacles = reply.as_ref().err().map(Complaint::obstacles).unwrap_or_default();
        reply.unwrap_or_else(|complaint| complaint.print());
        if repl.is_leaving || terminal::is_closed() {
            break;
        }
        terminal::clear_stop_flag();
        let Some(line) = repl.wait_for_line(&mut input) else {
            break paste::finish(&mut repl).unwrap_or_else(|complaint| complaint.print());
        };
        // Where there is no line editor, a Ctrl-C at the prompt sets the flag too.
        terminal::clear_stop_flag();
        reply = commands::obey(&mut repl, line.trim());
    }
    repl.course.iter_mut().for_each(Course::put_away);
}

impl Repl {
    fn prompt(&self) -> String {
        if self.gathered.is_some() {
            return "… ".to_owned();
        }
        let mover = self.table.as_ref().and_then(|it| Some(it.seating.name(it.to_move()?, it.session.rules())));
        format!("{}> ", safe(&abridged(mover.unwrap_or("tittat"))))
    }

    fn table(&self) -> Result<&Table, Complaint> {
        self.table.as_ref().ok_or_else(Complaint::no_game)
    }

    fn table_mut(&mut self) -> Result<&mut Table, Complaint> {
        self.table.as_mut().ok_or_else(Complaint::no_game)
    }

    /// Introduces a game, and plays on to the first turn of a person.
    fn sit_down(&mut self, table: Table) -> Reply {
        let (view, rules) = (table.view(), table.session.rules());
        println(view.title());
        if let Some(about) = &rules.about {
            println(terminal::wrapped(&safe(&in_paragraphs(about))));
        }
        println(format!("\n{}", view.who_plays()));
        table.remark.iter().for_each(|remark| println(terminal::wrapped(&safe(remark))));
        if self.table.is_none() && table.seating.has_person(rules) && table.session.is_chance() {
            println(format!("Type {} for the rules, or {}.", to_type("about"), to_type("help")));
        } else if self.table.is_none() && table.seating.has_person(rules) {
            // The computer may be about to make the first move, and then the example would be its own.
            let legal = table.session.legal();
            let example = legal.get(legal.len() / 2).filter(|_| !table.is_computers_turn());
            let example =
                example.map(|example| format!(" such as {}", to_type(&example.written(rules)))).unwrap_or_default();
            println(format!("Type a move{example}, {} for the rules, or {}.", to_type("about"), to_type("help")));
        }
        if let Some(news) = view.latest_move() {
            println(format!("\n{news}"));
        }
        self.table = Some(table);
        self.play_on()
    }
}
