//! Playing at a prompt.

mod analyse;
mod commands;
mod complaint;
mod complete;
mod files;
mod help;
mod input;
mod inspect;
mod review;
pub(crate) mod shelf;
mod turns;
pub(crate) mod view;

use std::time::{Duration, Instant};

use crate::front::terminal::{self, println};
use crate::language::wording::abridged;
use crate::model::resolve::Setting;
use crate::model::rng::Rng;
use crate::play::render::report::safe;
use crate::play::session::{self, Seating, Session};
use crate::search::Budget;
use crate::search::player::{Level, Player};
use complaint::Complaint;
use input::Input;
use view::{View, to_type};

/// How the computer plays.
pub(crate) struct Computer {
    pub(crate) level: Level,
    pub(crate) time: Duration,
    /// A limit on work, in place of the one on time.
    pub(crate) nodes: Option<u64>,
    pub(crate) threads: usize,
}

impl Computer {
    pub(crate) const USUAL_TIME: Duration = Duration::from_secs(1);

    /// The budget for so many moves' worth of thought, from now.
    fn budget(&self, moves: u32) -> Budget {
        let deadline = Instant::now().checked_add(self.time.saturating_mul(moves)).filter(|_| self.nodes.is_none());
        let nodes = self.nodes.map(|nodes| nodes.saturating_mul(moves.into()));
        Budget { deadline, nodes, threads: self.threads, stop: terminal::stop_flag(), ..Budget::default() }
    }
}

/// The game that is being played, and by whom.
pub(crate) struct Table {
    session: Session,
    seating: Seating,
    /// The options that were set by hand, which outlast a change to the file.
    settings: Vec<Setting>,
    /// It remembers what it has solved from one move to the next.
    player: Player,
}

impl Table {
    pub(crate) fn new(session: Session, seating: Seating, settings: &[Setting]) -> Self {
        // A saved game brings settings of its own.
        let settings = session::overridden(&session::changed_settings(session.rules()), settings);
        Self { player: Player::new(session.game()), session, seating, settings }
    }

    /// Puts another game in place of this one, for the same players.
    fn replace_game(&mut self, session: Session, settings: Vec<Setting>) {
        (self.player, self.session, self.settings) = (Player::new(session.game()), session, settings);
    }

    fn view(&self) -> View<'_> {
        View::new(&self.session, &self.seating)
    }
}

struct Repl {
    table: Option<Table>,
    computer: Computer,
    rng: Rng,
    /// What followed the last `play`, for `reload` to try again if its file had mistakes.
    last_tried: Option<String>,
    is_leaving: bool,
}

type Reply = Result<(), Complaint>;

/// Talks until the input ends.
pub(crate) fn run(table: Option<Table>, computer: Computer, seed: u64) {
    let mut input = Input::new();
    let mut repl = Repl { table: None, computer, rng: Rng::new(seed), last_tried: None, is_leaving: false };
    let mut reply = match table {
        Some(table) => repl.sit_down(table),
        None => help::welcome(),
    };
    loop {
        if let Err(complaint) = reply {
            complaint.print();
        }
        if repl.is_leaving || terminal::is_closed() {
            return;
        }
        terminal::clear_stop_flag();
        let Some(line) = input.line(&repl.prompt(), repl.table.as_ref()) else { return };
        // Where there is no line editor, a Ctrl-C at the prompt sets the flag too.
        terminal::clear_stop_flag();
        reply = commands::obey(&mut repl, line.trim());
    }
}

impl Repl {
    fn prompt(&self) -> String {
        let mover = self
            .table
            .as_ref()
            .and_then(|table| Some(table.seating.name(table.session.to_move()?, table.session.rules())));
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
            println(terminal::wrapped(&safe(&view::in_paragraphs(about))));
        }
        println(format!("\n{}", view.who_plays()));
        if self.table.is_none() && table.seating.has_person(rules) {
            let example =
                table.session.legal().get(table.session.legal().len() / 2).filter(|_| !table.session.is_chance());
            let example =
                example.map(|example| format!(" such as {}", to_type(&example.written(rules)))).unwrap_or_default();
            println(format!("Type a move{example}, or {} for the commands.", to_type("help")));
        }
        if let Some(news) = view.latest_move() {
            println(format!("\n{news}"));
        }
        self.table = Some(table);
        self.play_on()
    }
}
