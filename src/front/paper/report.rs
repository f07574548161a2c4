//! A report on paper.

use super::tables::{self, Table};
use super::{charts, document, element, escaped, inline, kind_and_options, prose, section, text};
use crate::analysis::lab::{Finding, Mean, percent, with_interval};
use crate::analysis::report::{Opening, Openings, Report, Specimen};
use crate::engine::game::Game;
use crate::language::wording::{counted, grouped, listed};
use crate::play::notation::in_order;
use crate::play::render::board::{self, Marks, Tone};
use crate::play::session::Session;
use crate::play::telling::values;
use crate::search::player::Prospect;

const LENGTH_BARS: usize = 8;
const DECIDED_BARS: usize = 5;
/// Of more openings than this, only the best and the worst are listed.
const MOST_OPENINGS: usize = 12;
const MOST_ALIKE: usize = 4;

pub(crate) fn page(report: &Report) -> String {
    let (rules, even) = (&report.game.rules, report.even());
    let mut body = text(r#"p class="verdict""#, report.verdict.headline()) + &findings(&report.findings);
    if !report.seats.is_empty() {
        let plots: Vec<_> =
            report.seats.iter().map(|it| charts::interval(&Mean::of_seat(&it.results, 0).interval(), even)).collect();
        let heading = escaped(&format!("{}'s score", report.sides.seats[0]));
        let note = "Nodes are the computer's work for a move. In brackets and as lines are 95% intervals. A score counts a \
                    draw as an equal share, and the green band is what counts as even.";
        body += &section(
            "Who wins",
            &(tables::seats(report).as_html(Some((&heading, &plots))) + &text(r#"p class="note""#, note)),
        );
    }
    let plots: Vec<_> = tables::rungs(report).map(|rung| charts::interval(&rung.score.interval(), even)).collect();
    if !plots.is_empty() {
        body += &section(
            "How much skill counts",
            &tables::ladder(report).as_html(Some(("the stronger player's score", &plots))),
        );
    }
    body +=
        &(course(report) + &openings(&report.game, &report.openings, "Openings") + &usage(report) + &specimens(report));
    let kind = if report.swap { "Report, with the pie rule" } else { "Report" };
    let learnt = if report.learnt { " · with what the computer has learnt" } else { "" };
    document(&rules.title, &format!("{}{learnt} · seed {}", kind_and_options(kind, rules), report.seed), &body)
}

pub(super) fn findings(findings: &[Finding]) -> String {
    let tag = |tone| match tone {
        Tone::Good => r#"li class="good""#,
        Tone::Even => "li",
        Tone::Bad => r#"li class="bad""#,
    };
    element(r#"ul class="findings""#, &findings.iter().map(|it| prose(tag(it.tone), &it.text)).collect::<String>())
}

fn course(report: &Report) -> String {
    let Some(strongest) = report.strongest() else { return String::new() };
    let name = |first, last| if first == last { format!("{first}") } else { format!("{first}–{last}") };
    let lengths = strongest.results.histogram(LENGTH_BARS).into_iter();
    let lengths: Vec<_> = lengths.map(|(range, games)| (name(*range.start(), *range.end()), games)).collect();
    let mut figures = charts::histogram("Games, by their number of moves", &lengths);
    if !report.course.decided.is_empty() {
        let step = 100 / DECIDED_BARS;
        let mut bars: Vec<_> = (0..DECIDED_BARS).map(|bar| (name(bar * step, (bar + 1) * step) + "%", 0)).collect();
        for when in &report.course.decided {
            bars[((when * DECIDED_BARS as f64) as usize).min(DECIDED_BARS - 1)].1 += 1;
        }
        figures += &charts::histogram("Games, by how far through them the winner took the lead for good", &bars);
    }
    section("How games go", &(text("p", &tables::course(report)) + &element(r#"div class="pair""#, &figures)))
}

/// A board of their values, beside a table of them.
pub(super) fn openings(game: &Game, openings: &Openings, heading: &str) -> String {
    let (prospects, rules) = (openings.prospects(), &game.rules);
    let Some(session) = Session::new(game.clone()).ok().filter(|_| !prospects.is_empty()) else { return String::new() };
    let row = |opening: &Opening| {
        let value = match openings.prospect(opening)? {
            proved if proved.is_proven() => values::in_words(&session, proved),
            _ => with_interval(&opening.score.interval()),
        };
        Some(vec![listed(&in_order(rules, &opening.moves), MOST_ALIKE), value])
    };
    let mut rows: Vec<_> = openings.all.iter().filter_map(row).collect();
    if rows.len() > MOST_OPENINGS {
        let between = MOST_OPENINGS / 2..rows.len() - MOST_OPENINGS / 2 + 1;
        rows.splice(between.clone(), [vec![format!("… {} more", grouped(between.len())), String::new()]]);
    }
    let table =
        Table { head: vec!["Like moves".to_owned(), "result, or score".to_owned()], rows, words: 1 }.as_html(None);
    let marks = Marks { labels: values::labels(&session, &prospects), hides_panel: true, ..Marks::default() };
    let key = match prospects.iter().filter(|(_, prospect)| prospect.is_proven()).count() {
        0 => "~ marks a score in games, out of 100.",
        proved if proved < prospects.len() => "~ marks a score in games, out of 100. The rest are proved.",
        _ if matches!(prospects[0].1, Prospect::Odds { .. }) => "The proved odds of a win.",
        _ => "W, D and L are proved wins, draws and losses.",
    };
    let picture = inline(&board::svg(game, session.position(), &marks)) + &text("figcaption", key);
    let picture = if marks.labels.is_empty() { String::new() } else { element(r#"figure class="board""#, &picture) };
    let lead = text("p", &(tables::openings_heading(openings, rules) + "."));
    section(heading, &(lead + &element(r#"div class="pair""#, &(picture + &table))))
}

fn usage(report: &Report) -> String {
    let usage = &report.usage;
    if usage.games == 0 {
        return String::new();
    }
    let shares = usage.rules.iter().map(|rule| rule.games as f64 / usage.games as f64);
    let rows = usage.rules.iter().zip(shares.clone());
    let rows = rows
        .map(|(it, share)| vec![it.rule.clone(), if it.is_ever_used { percent(share) } else { "never".to_owned() }]);
    let table = Table { head: vec!["Rule".to_owned(), "used".to_owned()], rows: rows.collect(), words: 1 };
    let (heading, plots) =
        (format!("in {}", counted(usage.games, "game")), shares.map(charts::bar).collect::<Vec<_>>());
    section("Which rules matter", &table.as_html(Some((&heading, &plots))))
}

fn specimens(report: &Report) -> String {
    let game = &report.game;
    let figure = |(name, specimen): (&str, &Option<Specimen>)| {
        let (specimen, mut session) = (specimen.as_ref()?, Session::new(game.clone()).ok()?);
        specimen.moves.iter().try_for_each(|made| session.play(*made)).ok()?;
        let picture =
            element(r#"figure class="board""#, &inline(&board::svg(game, session.position(), &Marks::of(&session))));
        let words = text("p", &format!("{name}: {}.", specimen.summary)) + &picture;
        Some(element("div", &(words + &text(r#"p class="moves""#, &specimen.written(&game.rules)))))
    };
    let both = [("Typical", &report.course.typical), ("Odd", &report.course.odd)];
    match both.into_iter().filter_map(figure).collect::<String>() {
        figures if figures.is_empty() => figures,
        figures => section("Games to look at", &element(r#"div class="pair""#, &figures)),
    }
}
