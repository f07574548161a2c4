//! A sheet of puzzles, with the answers on a page of their own.

use super::{document, element, escaped, inline, kind_and_options, size_of, text};
use crate::analysis::puzzles::{Puzzle, Puzzles};
use crate::play::render::board;
use crate::play::telling::in_paragraphs;

/// A diagram that is larger than this either way, in its own pixels, gets the width of the page.
const LARGE: f64 = 560.0;
/// A longer `about` would push the last row of diagrams off the first page.
const LONGEST_ABOUT: usize = 300;

pub(crate) fn page(puzzles: &Puzzles) -> String {
    let (game, rules) = (&puzzles.game, &puzzles.game.rules);
    let diagram = |puzzle: &Puzzle| inline(&board::svg(game, &puzzle.position, &Puzzle::marks(&puzzle.session(game))));
    let diagrams: Vec<String> = puzzles.all.iter().map(diagram).collect();
    let figure = |(index, (puzzle, diagram)): (usize, (&Puzzle, &String))| {
        let emblem = board::emblem_of(game, &puzzle.position, puzzle.player);
        // A name of one letter is its own emblem.
        let emblem = emblem.filter(|_| rules.players[puzzle.player].name.chars().count() > 1);
        let emblem = emblem.map(|piece| inline(&board::piece_svg(game, &puzzle.position, piece))).unwrap_or_default();
        element(
            "figure",
            &(element("h2", &format!("{}. {emblem}{}", index + 1, escaped(&puzzle.task(rules)))) + diagram),
        )
    };
    let is_large = diagrams.iter().map(|diagram| size_of(diagram)).any(|(width, height)| width.max(height) > LARGE);
    let figures: String = puzzles.all.iter().zip(&diagrams).enumerate().map(figure).collect();
    let about = rules.about.as_deref().map(in_paragraphs).filter(|about| about.chars().count() <= LONGEST_ABOUT);
    let task =
        if figures.is_empty() { "No puzzle was found." } else { "In each puzzle, only one first move wins in time." };
    let mut body = text("p", format!("{} {task}", about.unwrap_or_default()).trim_start());
    body += &element(if is_large { r#"div class="puzzles large""# } else { r#"div class="puzzles""# }, &figures);
    let answer = |puzzle: &Puzzle| {
        let line =
            (puzzle.line.len() > 1).then(|| "for example ".to_owned() + &text("code", &puzzle.written_line(rules)));
        element(
            "li",
            &(text("b", &puzzle.answer.written(rules)) + &line.map(|line| format!("— {line}")).unwrap_or_default()),
        )
    };
    if !puzzles.all.is_empty() {
        let answers = element("ol", &puzzles.all.iter().map(answer).collect::<String>());
        body += &element(r#"section class="own-page long""#, &(text("h2", "Answers") + &answers));
    }
    document(&rules.title, &kind_and_options("Puzzles", rules), &body)
}
