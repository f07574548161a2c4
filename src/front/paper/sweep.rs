//! A sweep on paper.

use super::{charts, document, element, escaped, prose, report, section, tables, text};
use crate::analysis::lab::Mean;
use crate::analysis::report::Openings;
use crate::analysis::sweep::{Row, Sweep};
use crate::play::render::board::player_colour;

/// `openings` are those of the first row.
pub(crate) fn page(sweep: &Sweep, openings: Option<&Openings>) -> String {
    let mut body = report::findings(&sweep.findings()) + &grid(sweep).unwrap_or_default() + &list(sweep);
    for row in &sweep.rows {
        if let Err(errors) = &row.trial {
            body += &prose(r#"p class="note""#, &format!("With {}, {}.", sweep.name_of(row), errors[0].message));
        }
    }
    if let (Some(openings), Ok(trial)) = (openings, &sweep.rows[0].trial) {
        let heading = if sweep.varied.is_empty() {
            "Openings".to_owned()
        } else {
            format!("Openings with {}", sweep.name_of(&sweep.rows[0]))
        };
        body += &report::openings(trial.game(), openings, &heading);
    }
    document(&sweep.title, &format!("Sweep · {}", tables::sweep_terms(sweep)), &body)
}

/// Each cell is tinted with the colour of the player who surely has the better of it.
fn grid(sweep: &Sweep) -> Option<String> {
    let table = tables::grid(sweep)?;
    let cell = |row: &Row| {
        let favoured = row.trial.as_ref().ok().and_then(|trial| Some(player_colour(trial.game(), trial.favourite()?)));
        let tint = favoured.map_or("#f1f2f4".to_owned(), |colour| format!("{colour}38"));
        text(&format!(r#"td style="background: {tint}""#), &tables::in_brief(row))
    };
    let head = element("tr", &table.head.iter().map(|name| text("th", name)).collect::<String>());
    let rows = sweep.varied[0].values.iter().zip(&table.rows).map(|(first, words)| {
        let cells = sweep.varied[1].values.iter().map(|second| cell(sweep.row_at(&[*first, *second])));
        element("tr", &(text("th", &words[0]) + &cells.collect::<String>()))
    });
    let key = tables::grid_key(sweep).unwrap_or("Every result is proved.".to_owned());
    let table = element(r#"table class="grid""#, &(head + &rows.collect::<String>()));
    Some(section("Who wins", &(table + &text(r#"p class="note""#, &key))))
}

fn list(sweep: &Sweep) -> String {
    let plot = |row: &Row| {
        let results = &row.trial.as_ref().ok().filter(|trial| trial.results.games > 0)?.results;
        Some(charts::interval(&Mean::of_seat(results, 0).interval(), 1.0 / results.wins.len() as f64))
    };
    let plots: Vec<String> = sweep.rows.iter().map(|row| plot(row).unwrap_or_default()).collect();
    let first = sweep.rows.iter().flat_map(|row| &row.trial).next().map_or("", |trial| &trial.sides.seats[0]);
    let table = tables::settings(sweep).as_html(Some((&escaped(&format!("{first}'s score in the games")), &plots)));
    let note = "Lines are 95% intervals, and the green band is what counts as even. A result by play allows for the \
                number of settings, each of which has a chance of a fluke.";
    element(r#"section class="long""#, &(text("h2", "The fairest first") + &table + &text(r#"p class="note""#, note)))
}
