//! Random expressions, each type by its letter.
//!
//! `S` is cells, `N` a number, `C` a condition, `F` a family, `P` a player, `K` a kind, `J` one by name and `L` a limited one.
//! `D` is any directions, `V` those without a route, `W` those that are also known before play, and `O` one direction or none.

use super::{Scope, Writer};

impl Writer<'_> {
    pub(super) fn one_in(&mut self, cases: usize) -> bool {
        self.rng.below(cases) == 0
    }

    /// One of the `;`-separated patterns, with each `$` and letter replaced by something of that type.
    pub(super) fn pick(&mut self, patterns: &str, depth: usize) -> String {
        let patterns: Vec<&str> = patterns.split(';').map(str::trim).filter(|pattern| !pattern.is_empty()).collect();
        let mut parts = patterns[self.rng.below(patterns.len())].split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| text + &self.of_type(&part[..1], depth.saturating_sub(1)) + &part[1..])
    }

    /// Writes something in a changed scope.
    pub(super) fn within(
        &mut self,
        change: impl FnOnce(&mut Scope),
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let outer = self.scope.clone();
        change(&mut self.scope);
        let text = write(self);
        self.scope = outer;
        text
    }

    /// Small letters stand for the same types with `it` in reach, `1` for a small numeral and `0` for nothing.
    fn of_type(&mut self, letter: &str, depth: usize) -> String {
        match letter {
            "0" => return String::new(),
            "I" => return format!(" if {}", self.of_type("C", depth)),
            "H" => return format!(" when {}", self.of_type("C", depth)),
            "G" => return format!(" weight {}", self.of_type("N", depth)),
            "X" => return self.comprehension(depth),
            _ => {}
        }
        if letter.chars().all(char::is_lowercase) {
            return self
                .within(|scope| scope.has_it = true, |writer| writer.of_type(&letter.to_uppercase(), depth.max(1)));
        }
        if self.scope.has_before && "SNCFD".contains(letter) && self.one_in(12) {
            let earlier = |scope: &mut Scope| (scope.has_before, scope.has_repeated) = (false, false);
            return format!("before({})", self.within(earlier, |writer| writer.of_type(letter, depth)));
        }
        let (mut leaves, mut branches) = self.patterns(letter);
        let (scope, file) = (&self.scope, &self.file);
        let has_shapes = !self.board.starts_with("tracks") && !self.board.starts_with("cells");
        for (of, holds, more_leaves, more_branches) in [
            (scope.chosen, true, "chosen; chosen", ""),
            ("S", scope.has_it, "it; it; it; it; it; it", ""),
            ("S", scope.has_from, "from; from; from; from", ""),
            ("S", scope.has_to, "to; to; to", ""),
            ("S", file.has_lets, "spot; spot($P)", "near($S); along($S, $D)"),
            ("N", scope.has_it, "x(it); y(it); value(it); count(it & mine); pile(it)", ""),
            ("N", file.has_lets, "tally; score; score($P)", "twice($N); overlap($F)"),
            ("N", !file.limited.is_empty(), "hand($L)", "hand($P, $L); hand($P, held)"),
            ("C", scope.has_it, "(pile(it) > 1); (pile(it) = $1); (pile(it) < $1)", ""),
            (
                "C",
                scope.has_repeated,
                "repeated($1)",
                "repeated($N); repeated(2, tally); repeated($1, score, spot, flag)",
            ),
            ("C", file.has_lets, "flag", ""),
            ("P", file.has_lets, "leader", ""),
            ("K", file.has_lets, "held", ""),
            ("F", file.has_lets, "", "shunned($F, $S)"),
            ("F", has_shapes, "shapes(row(2) & column(2..3) | cell(2, 1))", ""),
        ] {
            if of == letter && holds {
                (leaves, branches) = (format!("{leaves};{more_leaves}"), format!("{branches};{more_branches}"));
            }
        }
        for (index, _) in scope.named.iter().enumerate().filter(|(_, of)| of.contains(letter)) {
            leaves += &format!("; v{index}").repeat(5);
        }
        if depth == 0 || !branches.contains('$') || self.one_in(4) {
            self.pick(&leaves, 0)
        } else {
            format!("({})", self.pick(&branches, depth))
        }
    }

    /// `[… for … in …]`.
    fn comprehension(&mut self, depth: usize) -> String {
        let ranges = [("S", "mine; all & $S"), ("S", "$F within $S"), ("N", "1..3; -1..min(2, $N)"), ("D", "$W; $D")];
        let (of, range) = ranges[self.rng.below(ranges.len())];
        let (range, name) = (self.pick(range, depth), format!("v{}", self.scope.named.len()));
        let likely = match of {
            "S" => "group(#, $S, $D); step(#, $D) & $S; # | $S",
            "N" => "row(#) & $S; step($S, # * $D)",
            _ => "step($S, #); slide($S, #)",
        };
        let patterns = format!("all & $S; {}", likely.replace('#', &name));
        format!(
            "[({}) for {name} in {range}]",
            self.within(|scope| scope.named.push(of), |writer| writer.pick(&patterns, depth))
        )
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
                "count($S); count($S); count($F); pile($S); value($S); worth($S); sum($S, $n); sum($F, $n); x($S); y($S); z($S); $N + $N; $N - $N; $N * $N; $N / $1;
                 $N % $1; $N / ($N + 2); min($N, $N); max($N, $N); abs($N); -$N; if($C, $N, $N)",
            ),
            "C" => (
                "(some $S); (some $S & $S); (no $S & $S); ($S in $S); ($N < $N); true; (moves % 2 = 0)",
                "some $S; no $S; some $F; $S has $F; $S has $F; $S in $S; $S = $S; $N = $N; $N < $N; $N >= $N; $N > 0; $P = $P; $F = $F; $D = $D; $K != $K; $C and $C; $C and $C; $C or $C;
                 not $C; if($C, $C, $C); connects($S, $S, $S); connects($S, row(1), column(1)); connects($S, row(1), $S, $S);
                 some group($S, $S, $D) & row(1); connects(group(last, $S), row(1), $S); mine has $F or mine has $F; no slide($S, $D)",
            ),
            "F" => (
                "line(2); line(3); line(3); line(4); rows; columns; levels; blocks(2, 2); tiles(2, 1); subsets(row(1) & column(1..3), 2); line(2, $W); line(2, lap); [$S, $S]",
                "$F within $S; $F within $S; $F through $S; $F where $c; $F where $c; $F | $F; $F - $F; $F otherwise $F; if($C, $F, $F); [$S, $S, $S]; $X; $X; $X",
            ),
            "W" => (ways, ""),
            "V" if self.board.starts_with("tracks") => (ways, "if($C, $V, $V); $V | $V; $N * $V"),
"V" => (ways, "$W; $W; if($C, $V, $V); $V | $V; $W + $V; $V - $V; $N * $V"),
"D" => ("$W; $W; $W; lap", "$V; $V; $V; $V; $O; if($C, $D, $D); $D | $D; $D - $D; $N * $D"),
"O" => (if self.board.starts_with("tracks") { "lap; (-1 * lap)" } else { "lap; lap; (-1 * lap); forward; left; (2 * right)" }, "$N * $O; $1 * $O; if($C, $O, $O)"),
"J" => return (self.file.kinds.join(";") + "; held", String::new()),
"L" => return (self.file.limited.join(";"), String::new()),
"P" => ("me; me; next; previous; A; B", "if($C, $P, $P)"),
            _ => return (self.file.kinds.join(";"), "if($C, $K, $K)".to_owned()),
        };
        (leaves.to_owned(), branches.to_owned())
    }
}
