//! Tests of the REPL in a pseudo-terminal.

#![cfg(unix)]

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::harness::{BINARY, Sandbox};

/// Generous, as it is reached only when a test fails.
const PATIENCE_MS: u64 = 60_000;
/// rustyline turns bracketed paste on once it has the terminal and is ready for keys.
const READY: &str = "\u{1b}[?2004h";
const UP: &str = "\u{1b}[A";

struct Terminal(PtySession);

impl Terminal {
    fn open(sandbox: &Sandbox, args: &str, no_color: &str) -> Self {
        let mut command = sandbox.command(&args.split_whitespace().collect::<Vec<_>>());
        command.env("TERM", "xterm-256color").env("NO_COLOR", no_color);
        Self(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    /// Types at the next prompt, and gives what was printed before it.
    fn press(&mut self, keys: &str) -> String {
        let before = self.expect(READY);
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        before
    }

    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, keys: &str, answer: &str) {
        self.press(keys);
        self.expect(answer);
    }

    /// Leaves by Ctrl-D.
    fn close(mut self) {
        self.press("\u{4}");
        self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process().wait().unwrap(), WaitStatus::Exited(_, 0)));
    }
}

#[test]
fn tab_completes_commands_games_files_and_legal_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("zigzag.tat", "game \"Zigzag\" extends \"draughts\"");
    let mut terminal = Terminal::open(&sandbox, "", "1");
    terminal.ask("pla\tmagi\t\r", "Magic Square");
    terminal.ask("play zi\t\r", "Zigzag");
    terminal.ask("hum\ta\t\r", "You play Black and White");
    terminal.ask("a3\t", "-b4");
    terminal.0.send_line("").unwrap();
    terminal.expect("Black plays a3-b4");
    terminal.close();
}

#[test]
fn tab_completes_any_file_name_to_what_the_prompt_can_open() {
    let (sandbox, game) = (Sandbox::new(), |title| format!("game \"{title}\" extends \"misere\""));
    std::fs::create_dir(sandbox.path("R&D (old)")).unwrap();
    sandbox.write("bob's.tat", game("Bob")).write("my game.tat", game("Mine")).write("R&D (old)/$1.tat", game("Old"));
    let mut terminal = Terminal::open(&sandbox, "", "1");
    terminal.ask("play bob\t\r", "Bob");
    terminal.ask("play my g\t\r", "Mine");
    terminal.ask("play \"R&\t\t\r", "Old");
    terminal.ask("check ~/my\t\r", "my game.tat: ok");
    terminal.close();
}

#[test]
fn output_that_is_piped_has_prompts_and_no_escape_codes() {
    let (sandbox, mut shell) = (Sandbox::new(), std::process::Command::new("sh"));
    shell.args(["-c", "\"$0\" play misere --human all | cat -v", BINARY]);
    shell.env_clear().env("TERM", "xterm").env("HOME", sandbox.path(".")).env("PATH", std::env::var("PATH").unwrap());
    let mut terminal = Terminal(spawn_command(shell, Some(PATIENCE_MS)).unwrap());
    let mut shown = terminal.expect("X> ");
    terminal.0.send_line("b2").unwrap();
    shown += &terminal.expect("O> ");
    terminal.0.send_line("quit").unwrap();
    shown += &terminal.0.exp_eof().unwrap();
    assert!(shown.contains("X plays b2") && !shown.contains("^["), "{shown}");
}

#[test]
fn a_paste_of_several_lines_is_read_as_one() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "play tic-tac-toe", "1");
    terminal.ask("\u{1b}[200~1. a1 b1\r2. a2 b2\r3. a3\u{1b}[201~\r", "X wins");
    terminal.close();
}

#[test]
fn history_outlasts_the_program() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "play jam", "1");
    terminal.ask("eval 600 + 54\r", "654");
    terminal.ask(&format!("{UP}1\r"), "1141");
    terminal.close();
    let mut terminal = Terminal::open(&sandbox, "play jam", "1");
    terminal.ask(&format!("{UP}{UP}\r"), "654");
    terminal.close();
}

#[test]
fn ctrl_c_clears_the_line_and_stops_a_search() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "play hex --human all --time 1000 --threads 1", "1");
    terminal.press("quit\u{3}");
    for command in ["go\r", "ai all\r"] {
        terminal.ask(command, "Thinking");
        terminal.0.send_control('c').unwrap();
        terminal.expect(" to move");
    }
    terminal.ask("history\r", "1. ");
    terminal.close();
}

#[test]
fn lines_typed_ahead_are_not_lost() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "play tic-tac-toe --human all", "1");
    terminal.ask("a1\rb1\ra2\rb2\ra3\r", "X wins");
    terminal.close();
}

#[test]
fn colour_is_on_unless_no_color_is_set() {
    for (no_color, has_colour) in [("", true), ("1", false)] {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, "play tic-tac-toe --moves b2,a1", no_color);
        assert_eq!(terminal.press("\r").contains("\u{1b}["), has_colour);
        terminal.close();
    }
}

#[test]
fn reload_follows_the_file_and_never_loses_the_game() {
    let (sandbox, base) = (Sandbox::new(), "game \"Mine\" extends \"tic-tac-toe\"\n");
    let mut terminal = Terminal::open(sandbox.write("mine.tat", format!("{base}board")), "", "1");
    terminal.ask("play mine.tat size=4\r", "error[syntax]");

    sandbox.write("mine.tat", format!("{base}option size = 3 in 3..5\nboard grid(size, size)"));
    terminal.ask("reload\r", "X to move");
    terminal.ask("human all\r", "You play X and O");
    terminal.ask("a1 b2 d4 c1\r", "O plays c1");

    sandbox.write("mine.tat", format!("{base}mark: place on emtpy"));
    terminal.ask("reload\r", "did you mean `empty`");
    terminal.ask("check\r", "did you mean `empty`");
    terminal.ask("history\r", "2. d4 c1");

    sandbox.write("mine.tat", format!("{base}option size = 3 in 3..5\nboard grid(size, size + 1)"));
    terminal.ask("reload\r", "replayed 4 moves");
    terminal.ask("eval count(all)\r", "\n20\r");

    sandbox.write("mine.tat", base);
    terminal.ask("reload\r", "size=4 no longer fits");
    terminal.expect("replayed 2 of 4 moves");
    terminal.expect("`d4` is not legal: no such cell");
    terminal.ask("check\r", "mine.tat: ok");
    terminal.close();
}

#[test]
fn the_computer_learns_while_a_person_thinks() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "play connect-four --time 0.05", "1");
    let has_learnt = || std::fs::read_dir(sandbox.path(".cache/tittat")).is_ok_and(|mut files| files.next().is_some());
    let mut waits = (0..PATIENCE_MS / 20).map(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
    assert!(waits.any(|()| has_learnt()));
    terminal.ask("d\r", "O plays");
    terminal.close();
}
