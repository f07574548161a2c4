//! Random statements: the set-up, move rules, `must leave` rules and endings.

use super::{Scope, Writer};

const DECLARATIONS: &str = "
var tally = count(mine)
var spot = home(1) each
var flag = false
var leader = B
var held = $K
let near(cells) = step(cells) - cells
let along(cells, ways) = step(cells, ways) | hit(cells, ways)
let twice(n) = n + n
let overlap(sets) = count(sets as one where count(sets through one) > 1)
let shunned(sets, cells) = sets - (sets through cells)
let sweep(cells, ways) = remove cells, add count(step(cells, ways) & filled) to score
let purge(sets) = remove cover(sets), add count(sets) to score";

const EFFECTS: &str = "remove $S; change $S into $P; change $S into $K; put $K on $S; put $P $J on $S; set tally = $N;
    add $N to score; add 1 to score($P); set spot = $S; set spot($P) = $S; set flag = $C; set leader = $P; set held = $K;
    again; say \"{$N}\"; sweep($S, $D); purge($F); shift $S along $O; shift filled along $O";
const HAND_EFFECTS: &str = "add 1 to hand($P, $L); add -1 to hand($L); set hand($P, held) = max(0, $N)";

impl Writer<'_> {
    /// `stages` are those that a move may go on to.
    fn effects(&mut self, stages: &[&str]) -> String {
        let mut patterns = EFFECTS.to_owned();
        patterns.extend(stages.iter().map(|stage| format!("; continue {stage}").repeat(2)));
        patterns.extend((!self.file.limited.is_empty()).then(|| format!(";{HAND_EFFECTS}")));
        patterns.extend(self.file.has_piles.then_some("; put $1 of $K on $S; put min(3, $N) of $P $J on to"));
        self.scope.has_before = true;
        let effects = (0..self.rng.below(4)).map(|_| self.pick(&patterns, 3) + &self.pick("$0; $0; $I", 3));
        let effects: Vec<String> = effects.collect();
        if effects.is_empty() { String::new() } else { format!(" then {}", effects.join(", ")) }
    }

    /// An action, and the letter of the type of its `chosen`.
    fn action(&mut self) -> (String, &'static str) {
        let with_from = |writer: &mut Self, origins: &str, rest: &str| {
            let origins = writer.pick(origins, 2);
            writer.scope.has_from = true;
            (origins + &writer.pick(rest, 3), "")
        };
        match self.rng.below(if self.file.has_piles { 17 } else { 15 }) {
            0..=4 => (self.pick("place on empty; place on empty; place on all; place on empty & $S; place on empty where $c; place $K on $S; place any on empty; place $K, $K on empty", 3), "K"),
            5..=7 => with_from(
                self,
                "move mine to; move mine to; move mine & $K to; move last to; move $S to; choose mine to; choose $S to",
                "$0 step(from, $D) & empty; $0 step(from, $D) - mine; $0 jump(from, $S, $D) & $S; $0 slide(from, $D); $0 step(step(from, $D) & $S, $D); $0 $S",
            ),
            8 => (self.pick("take $S; choose all & $S", 3), ""),
            9 => (self.pick("pass; pass; choose \"stay\"; choose \"stay\", \"go\"; choose \"pass\"", 0), ""),
            10 => (self.pick("choose 1..3; choose -1, 2, 2; choose 0..min(4, $N)", 2), "N"),
            11 => (self.pick("choose any; choose $K, $K", 2), "K"),
            12 => (self.pick("place on $F within empty; place $K on $F; place any on $F within $S", 3), "K"),
            13 if self.one_in(2) => (self.pick("take $F; choose $F", 3), ""),
            13 | 14 => with_from(
                self,
                "move [mine] to; move ($F within mine) to; move [$S, $S] to; choose ($F through last) to; choose [$S, $S] to; move mine & home(1) to",
                "$0 [step(from, $O)]; $0 [step(from, $O), $S]; $0 $F through from; $0 $F within $S; $0 step(from, $D)",
            ),
            _ => with_from(self, "sow mine; sow all; sow $S", "$0 along lap; $0 along lap over from; $0 along $O; $0 along $O over $S"),
        }
    }

    fn move_rule(&mut self, stages: &[&str]) -> String {
        self.scope = Scope::default();
        let priority = ["chance ", "must ", "", "", "", "", "", ""][self.rng.below(8)];
        let ranges =
            [("N", "1..2"), ("S", "home(1) & column(1..3)"), ("S", "[row(1), home(2)]"), ("DO", "lap | -1 * lap")];
        let range = ranges.get(self.rng.below(8 * ranges.len())).map(|(of, range)| {
            self.scope.named.push(of);
            format!(" for v0 in {range}")
        });
        let (action, chosen) = self.action();
        (self.scope.has_to, self.scope.chosen) = (true, chosen);
        let when = self.pick("$0; $0; $H", 3);
        let weight = if priority == "chance " { self.pick("$0; $G", 3) } else { String::new() };
        format!("{priority}{action}{}{when}{weight}{}\n", range.unwrap_or_default(), self.effects(stages))
    }

    /// A route through some of the cells, in the board's order or not, which may be a ring.
    fn route(&mut self) -> String {
        let mut cells = self.cells.clone();
        if self.one_in(2) {
            (1..cells.len()).for_each(|at| cells.swap(at, self.rng.below(at + 1)));
        }
        cells.truncate(2 + self.rng.below(cells.len().min(70)));
        if !self.one_in(3) {
            cells.push(cells[0].clone());
        }
        format!("let lap = route({})\n", cells.join("-"))
    }

    fn set_up(&mut self) -> String {
        let players = self.pick("A, B; A, B; A, B; A, B; A facing right, B; A, B, C; 3 of A, B, C, D; 2 of A, B, C", 0);
        let players = if self.one_in(40) { "A, B, C, D, E, F, G, H" } else { &players };
        let (pieces, kinds): (&str, &[&str]) = [
            ("", &["piece"][..]),
            ("", &["piece"]),
            ("pieces man, king", &["man", "king"]),
            ("shared pieces stone", &["stone"]),
            ("pieces man\nshared pieces stone, 7", &["man", "stone"]),
        ][self.rng.below(5)];
        (self.file.kinds, self.file.has_piles) = (kinds, self.one_in(4));
        let hands = [
            ("", &[][..]),
            ("", &[]),
            ("hand $1", kinds),
            ("hand 4 of $L", &kinds[..1]),
            ("hand $1 for A", kinds),
            ("hand 0 of $L", &kinds[1..]),
        ];
        let (hand, limited) = hands[self.rng.below(hands.len())];
        self.file.limited = limited;
        let hand = if limited.is_empty() { String::new() } else { self.pick(hand, 0) };
        let mut lines = self.pick(
            "$0; start on home(1); start $K on home(2) where x(it) % 2 = 0\\start B on column(2); value 3 on row(1)",
            0,
        );
        if self.file.has_piles {
            lines += &self.pick("\\piles; \\piles\\start $1 of $K on home(1); \\piles\\start $1 of $K on all", 0);
        }
        let (lines, route) = (lines.replace('\\', "\n"), self.route());
        format!("game \"Random\"\nplayers {players}\nboard {}\n{pieces}\n{hand}\n{lines}\n{route}", self.board)
    }

    /// The stages that the main rules, the second stage and the third may go on to.
    ///
    /// Looking ahead costs the number of moves to the power of a turn's length, so then only small boards get long turns.
    fn stage_links(&mut self, looks_ahead: bool) -> [&'static [&'static str]; 3] {
        match self.cells.len() {
            cells if !looks_ahead || cells <= 6 && self.one_in(4) => [&["second", "third"]; 3],
            ..=12 => [&["second", "third"], &["third"], &[]],
            13..=40 => [&["second", "third"], &[], &[]],
            _ => [&[]; 3],
        }
    }

    pub(super) fn file(&mut self) -> String {
        let mut text = self.set_up() + &self.pick(DECLARATIONS, 0) + "\n";
        self.file.has_lets = true;
        let looks_ahead = self.one_in(if self.cells.len() <= 40 { 3 } else { 8 });
        for (stage, links) in ["", "second", "third"].into_iter().zip(self.stage_links(looks_ahead)) {
            let rules: String =
                (0..=self.rng.below(if stage.is_empty() { 3 } else { 2 })).map(|_| self.move_rule(links)).collect();
            text += &if stage.is_empty() { rules } else { format!("stage {stage} {{\n{rules}}}\n") };
        }
        self.scope = Scope { has_from: true, has_to: true, has_before: true, has_repeated: true, ..Scope::default() };
        for _ in 0..if looks_ahead { 1 + self.rng.below(3) } else { 0 } {
            let demands = "$C; $C or $C; (x(to) + moves) % 3 > 0; not repeated($1 + 1, tally); highest $N; lowest $N; highest count(mine)";
            text += &format!("must leave {}\n", self.pick(demands, 3));
        }
        for _ in 0..self.rng.below(4) {
            let is_stuck = self.one_in(3);
            (self.scope.has_before, self.scope.has_repeated) = (!is_stuck, false);
            let verdict =
                self.pick("win; win; lose; lose; draw; A wins; B wins; next wins; highest $N wins; lowest $N wins", 2);
            self.scope.has_repeated = self.one_in(4);
            let after_move = "mine has $F; A has line(3); B has line(3); moves > 6 and $C; count(filled) > 3 and $C; repeated($1); repeated(2, tally, score)";
            text += &format!(
                "{verdict} when {}\n",
                self.pick(if is_stuck { "stuck; stuck and $C; everyone stuck" } else { after_move }, 4)
            );
        }
        text + &self.pick("$0; draw when no empty; B wins when no empty", 0)
            + "\n"
            + &self.pick("$0; lose when stuck; pass when stuck; pass when stuck", 0)
    }
}
