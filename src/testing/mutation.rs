//! Damaged rule files for the fuzz tests.

use std::sync::Arc;

use super::seeds;
use crate::language::source::SHIPPED;
use crate::language::syntax::{Tokens, words};
use crate::language::text::Source;
use crate::model::rng::Rng;

const SCRAPS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ",\n",
    ":",
    "..",
    "-",
    "–",
    "\"",
    "\"\"\"",
    "“",
    "”",
    "'",
    "\n",
    "\n\n",
    "\t",
    "\u{a0}",
    "# é\n",
    "\n  # 🎲\n",
    "//",
    "/*",
    ";",
    "==",
    "!",
    "\u{1b}[2J",
    "\u{feff}",
    "名",
    "0",
    "3x3",
    "A1",
    "EMPTY",
    "99999999999999999999",
    "(\n",
    "\n)",
    "{a1,}",
    "x(it)",
    "\nstage s {",
    "\ntest \"t\" {",
    "say \"{score}\"",
    "play",
    "expect",
    "| a_name_long_enough_to_make_most_lines_wrap_somewhere_or_other_along_their_length",
    ", a1, b1, c1, d1, e1, f1, g1, h1, a2, b2, c2, d2, e2, f2, g2, h2, a3, b3, c3, d3, e3",
];

/// Shipped games with a few tokens dropped, doubled, swapped or added. A failure prints the file that caused it.
pub(crate) fn for_each_mutant(rounds: u64, test: impl Fn(&Arc<Source>, &mut Rng)) {
    for seed in seeds(rounds) {
        let mut rng = Rng::new(seed);
        let mut text = pick(SHIPPED, &mut rng).1.to_owned();
        for _ in 0..=rng.below(4) {
            mutate(&mut text, &mut rng);
        }
        let source = Source::new("mutant.tat", None, &text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&source, &mut rng)));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}

pub(crate) fn pick<T: Clone>(items: &[T], rng: &mut Rng) -> T {
    items[rng.below(items.len())].clone()
}

fn mutate(text: &mut String, rng: &mut Rng) {
    let spans: Vec<_> = Tokens::new(text).list.iter().map(|token| token.span.start..token.span.end).collect();
    if spans.is_empty() {
        return;
    }
    let (span, other) = (pick(&spans, rng), text[pick(&spans, rng)].to_owned());
    let word =
        pick(pick(&[words::RESERVED, words::STATEMENTS, words::EFFECTS, words::OPERATORS, words::OTHERS], rng), rng);
    match rng.below(12) {
        0 => text.replace_range(span, ""),
        1 => text.replace_range(span, &other),
        2 => text.replace_range(span, word),
        3 => text.insert_str(span.start, &format!("{word} ")),
        4 => text.insert_str(span.end, &format!(" {word} {other}")),
        5 => text.replace_range(span.clone(), &text[span].to_uppercase()),
        6 => text.replace_range(span.clone(), &format!("({})", &text[span])),
        7 => text.truncate(text.floor_char_boundary(span.start + rng.below(span.len()))),
        8 => text.insert_str(text.floor_char_boundary(span.start + 1), pick(SCRAPS, rng)),
        _ => text.insert_str(span.end, &format!(" {}", pick(SCRAPS, rng))),
    }
}
