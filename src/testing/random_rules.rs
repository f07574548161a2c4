//! Writes random, well-typed rule files for tests.

use crate::model::rng::Rng;

/// Boards of a few cells, whose games can be searched to the end.
pub(crate) const SMALL_BOARDS: &[&str] = &[
    "grid(3, 2)",
    "grid(2, 2, 2)",
    "torus(3, 2)",
    "triangle(3)",
    "grid(3, 3) without b2",
    "tracks(a1-b1-c1, a1-a2-b2-b1, c1-c2)",
    "cells(1..6)",
];

/// Every shape, and sizes on both sides of each width of set.
pub(crate) const ALL_BOARDS: &[&str] = &[
    "grid(3, 3)",
    "grid(4, 3)",
    "grid(5, 5) without {c3, a1, e2}",
    "grid(1, 6)",
    "grid(7, 1)",
    "grid(9, 7)",
    "grid(8, 8)",
    "grid(13, 5)",
    "grid(16, 8)",
    "grid(13, 10) without m10",
    "grid(16, 16)",
    "grid(26, 10)",
    "grid(24, 16)",
    "grid(20, 20)",
    "grid(3, 3, 3)",
    "grid(4, 4, 4)",
    "grid(9, 8, 2)",
    "grid(16, 16, 4)",
    "torus(4, 4)",
    "torus(5, 2)",
    "torus(1, 3)",
    "torus(11, 6)",
    "hex(4, 4)",
    "hex(11, 11)",
    "hexagon(3)",
    "hexagon(5) without e5",
    "triangle(6)",
    "tracks(a1-b1-c1-d1, a1-a2-a3, a3-b3-c3-d1, a1-b2-c3, d4)",
    "tracks(p-q-r-s-t-u-p, p-hub-s, q-hub-t) without r",
    "cells(1..9)",
    "cells(1..63)",
    "cells(1..65)",
    "cells(1..129)",
];

/// Any mixture of the language's parts, on one of these boards. Play may fault, stick or never end.
pub(crate) fn random_rules(rng: &mut Rng, boards: &[&'static str]) -> String {
    let board = boards[rng.below(boards.len())];
    Writer { rng, board, kinds: &[], has_it: false, has_from: false, has_to: false, chosen: "", lets: false }.file()
}

struct Writer<'a> {
    rng: &'a mut Rng,
    board: &'static str,
    kinds: &'static [&'static str],
    has_it: bool,
    has_from: bool,
    has_to: bool,
    /// The letter of its type, if there is a `chosen`.
    chosen: &'static str,
    /// Whether `let`s and `var`s may be used.
    lets: bool,
}

impl Writer<'_> {
    fn one_in(&mut self, cases: usize) -> bool {
        self.rng.below(cases) == 0
    }

    /// One of the `;`-separated patterns, with each `$` and letter replaced by something of that type.
    fn pick(&mut self, patterns: &str, depth: usize) -> String {
        let patterns: Vec<&str> = patterns.split(';').map(str::trim).filter(|pattern| !pattern.is_empty()).collect();
        let mut parts = patterns[self.rng.below(patterns.len())].split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| text + &self.of_type(&part[..1], depth.saturating_sub(1)) + &part[1..])
    }

    /// Small letters stand for the same types with `it` in reach, `1` for a small numeral and `0` for nothing.
    fn of_type(&mut self, letter: &str, depth: usize) -> String {
        match letter {
            "0" => return String::new(),
            "I" => return format!(" if {}", self.of_type("C", depth)),
            "H" => return format!(" when {}", self.of_type("C", depth)),
            "G" => return format!(" weight {}", self.of_type("N", depth)),
            _ => {}
        }
        if letter.chars().all(char::is_lowercase) {
            let outer = std::mem::replace(&mut self.has_it, true);
            let text = self.of_type(&letter.to_uppercase(), depth.max(1));
            self.has_it = outer;
            return text;
        }
        let (mut leaves, mut branches) = self.patterns(letter);
        let only_if = |holds: bool, patterns: &'static str| if holds { patterns } else { "" };
        leaves += only_if(self.chosen == letter, "; chosen; chosen");
        match letter {
            "S" => {
                leaves += &[
                    only_if(self.has_it, "; it; it; it; it; it; it"),
                    only_if(self.has_from, "; from; from; from; from"),
                    only_if(self.has_to, "; to; to; to"),
                ]
                .concat()
            }
            "N" => leaves += only_if(self.has_it, "; x(it); y(it); value(it); count(it & mine)"),
            _ => {}
        }
        if self.lets {
            let (more_leaves, more_branches) = match letter {
                "S" => ("; spot; spot($P)", "; near($S); along($S, $D)"),
                "N" => ("; tally; score; score($P)", "; twice($N); overlap($F)"),
                "C" => ("; flag", ""),
                "P" => ("; leader", ""),
                "K" => ("; held", ""),
                "F" => ("", "; shunned($F, $S)"),
                _ => ("", ""),
            };
            (leaves, branches) = (leaves + more_leaves, branches + more_branches);
        }
        if depth == 0 || branches.is_empty() || self.one_in(4) {
            self.pick(&leaves, 0)
        } else {
            format!("({})", self.pick(&branches, depth))
        }
    }

    fn patterns(&self, letter: &str) -> (String, String) {
        let has_squares = self.board.starts_with("grid") || self.board.starts_with("torus");
        let ways = match () {
            () if self.board.starts_with("tracks") => "around; around; (2 * around)",
            () if has_squares => {
                "around; around; orthogonal; diagonal; forward; (forward + sideways); up; left; above; leap(1, 2); (2 * orthogonal); (backward | right)"
            }
            () => "around; around; forward; right; (up + left); (2 * around)",
        };
        let (leaves, branches) = match letter {
            "1" => ("1; 2; 2; 3", ""),
            "S" => (
                "empty; empty; mine; mine; theirs; filled; all; last; row($1); column(1..2); cell($1, $1); home($1); (all & $P); (all & $K); edge($D); {}",
                "$S | $S; $S & empty | empty & $S; $S & $S; $S & $S; $S - $S; $S otherwise $S; if($C, $S, $S); $S where $c; $S where $c; step($S, $D); step($S, $D); slide($S, $D);
                 hit($S, $D); jump($S, $S, $D); between($S, $S); beyond($S); flanked($S, $D); flanked($S, $N, $D); group($S, $S, $D); cover($F); cover($F);
                 row($N..$N); cell($N, $N); home($N); level($N)",
            ),
            "N" => (
                "0; $1; $1; moves; hand; hand($P); count($S)",
                "count($S); count($S); count($F); value($S); worth($S); sum($S, $n); sum($F, $n); x($S); y($S); z($S); $N + $N; $N - $N; $N * $N; $N / $1;
                 $N % $1; $N / ($N + 2); min($N, $N); max($N, $N); abs($N); -$N; if($C, $N, $N)",
            ),
            "C" => (
                "(some $S); (some $S & $S); (no $S & $S); ($S in $S); ($N < $N); true; (moves % 2 = 0)",
                "some $S; no $S; some $F; $S has $F; $S has $F; $S in $S; $S = $S; $N = $N; $N < $N; $N >= $N; $N > 0; $P = $P; $K != $K; $C and $C; $C and $C; $C or $C;
                 not $C; if($C, $C, $C); connects($S, $S, $S); connects($S, row(1), column(1)); connects($S, row(1), $S, $S);
                 some group($S, $S, $D) & row(1); connects(group(last, $S), row(1), $S); mine has $F or mine has $F; no slide($S, $D)",
            ),
            "F" => (
                "line(2); line(3); line(3); line(4); rows; columns; levels; blocks(2, 2); tiles(2, 1); subsets(row(1) & column(1..3), 2); line(2, $W); [$S, $S]",
                "$F within $S; $F within $S; $F through $S; $F where $c; $F where $c; $F | $F; $F - $F; $F otherwise $F; if($C, $F, $F); [$S, $S, $S]",
            ),
            "W" => (ways, ""),
            "D" if self.board.starts_with("tracks") => (ways, "if($C, $D, $D); $D | $D"),
            "D" => (ways, "$W; $W; if($C, $D, $D); $D | $D; $W + $D"),
            "P" => ("me; me; next; previous; A; B", "if($C, $P, $P)"),
            _ => return (self.kinds.join(";"), "if($C, $K, $K)".to_owned()),
        };
        (leaves.to_owned(), branches.to_owned())
    }

    fn effects(&mut self) -> String {
        const EFFECTS: &str = "remove $S; change $S into $P; change $S into $K; put $K on $S; set tally = $N; add $N to score; add 1 to score($P); set spot = $S;
            set spot($P) = $S; set flag = $C; set leader = $P; set held = $K; again; continue second; continue third; say \"{$N}\"; sweep($S, $D)";
        let effects = (0..self.rng.below(4)).map(|_| self.pick(EFFECTS, 3) + &self.pick("$0; $0; $I", 3));
        let effects: Vec<String> = effects.collect();
        if effects.is_empty() { String::new() } else { format!(" then {}", effects.join(", ")) }
    }

    fn move_rule(&mut self) -> String {
        (self.has_from, self.has_to, self.chosen) = (false, false, "");
        let priority = ["chance ", "must ", "", "", "", "", "", ""][self.rng.below(8)];
        let (action, chosen) = match self.rng.below(12) {
            0..=4 => (self.pick("place on empty; place on empty; place on all; place on empty & $S; place on empty where $c; place $K on $S; place any on empty; place $K, $K on empty", 3), "K"),
            5..=7 => {
                let origins = self.pick("mine; mine; mine; last; $S", 2);
                self.has_from = true;
                let targets = "step(from, $D) & empty; step(from, $D) - mine; jump(from, $S, $D) & $S; slide(from, $D); step(step(from, $D) & $S, $D); $S";
                (format!("move {origins} to {}", self.pick(targets, 3)), "")
            }
            8 => (self.pick("take $S; choose all & $S", 3), ""),
            9 => (self.pick("pass; choose \"stay\"; choose \"stay\", \"go\"", 0), ""),
            10 => (self.pick("choose 1..3; choose -1, 2, 2; choose 0..min(4, $N)", 2), "N"),
            _ => (self.pick("choose any; choose $K, $K", 2), "K"),
        };
        (self.has_to, self.chosen) = (true, chosen);
        let when = self.pick("$0; $0; $H", 3);
        let weight = if priority == "chance " { self.pick("$0; $G", 3) } else { String::new() };
        format!("{priority}{action}{when}{weight}{}\n", self.effects())
    }

    fn file(&mut self) -> String {
        let players = self.pick("A, B; A, B; A, B; A facing right, B; A, B, C; 3 of A, B, C, D; 2 of A, B, C", 0);
        let (pieces, kinds): (&str, &[&str]) = [
            ("", &["piece"][..]),
            ("", &["piece"]),
            ("pieces man, king", &["man", "king"]),
            ("shared pieces stone", &["stone"]),
            ("pieces man\nshared pieces stone, 7", &["man", "stone"]),
        ][self.rng.below(5)];
        self.kinds = kinds;
        let mut text = format!("game \"Random\"\nplayers {players}\nboard {}\n{pieces}\n", self.board);
        text += &self.pick("$0; $0; hand $1; hand 4 of $K; hand $1 for A", 0);
        text += &self.pick("$0; \\start on home(1); \\start $K on home(2) where x(it) % 2 = 0\\start B on column(2); \\value 3 on row(1)", 0).replace('\\', "\n");
        text += "\n";
        text += &self.pick(DECLARATIONS, 0);
        self.lets = true;
        for stage in ["", "second", "third"] {
            let rules: String =
                (0..=self.rng.below(if stage.is_empty() { 3 } else { 2 })).map(|_| self.move_rule()).collect();
            text += &if stage.is_empty() { format!("\n{rules}") } else { format!("stage {stage} {{\n{rules}}}\n") };
        }
        (self.has_from, self.has_to, self.chosen) = (true, true, "");
        for _ in 0..self.rng.below(4) {
            let verdict =
                self.pick("win; win; lose; lose; draw; A wins; B wins; next wins; highest $N wins; lowest $N wins", 2);
            let condition = "mine has $F; A has line(3); B has line(3); moves > 6 and $C; count(filled) > 3 and $C; repeated(2); stuck; stuck and $C; everyone stuck";
            text += &format!("{verdict} when {}\n", self.pick(condition, 4));
        }
        text + &self.pick("$0; draw when no empty; B wins when no empty", 0)
            + "\n"
            + &self.pick("$0; lose when stuck; pass when stuck; pass when stuck", 0)
    }
}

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
let sweep(cells, ways) = remove cells, add count(step(cells, ways) & filled) to score";
