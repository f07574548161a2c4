//! Pages to print: each is one HTML file with no script, laid out to fit both A4 and Letter.

mod charts;
mod puzzles;
mod report;
mod rules;
mod sweep;
pub(crate) mod tables;

use crate::model::typed::Rules;
use crate::play::render::report::safe;
use crate::play::session::written_options;
pub(crate) use puzzles::page as puzzles;
pub(crate) use report::page as report;
pub(crate) use rules::page as rules;
pub(crate) use sweep::page as sweep;

const STYLE: &str = include_str!("style.css");

/// Text that may be a user's, fit for an element or an attribute.
fn escaped(text: &str) -> String {
    safe(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// An element that holds just this text. The tag may have attributes.
fn text(tag: &str, text: &str) -> String {
    element(tag, &escaped(text))
}

fn element(tag: &str, html: &str) -> String {
    format!("<{tag}>{html}</{}>\n", tag.split(' ').next().unwrap_or(tag))
}

/// The same, with what stands in backticks set as code.
fn prose(tag: &str, words: &str) -> String {
    let part = |(index, part)| if index % 2 == 1 { format!("<code>{}</code>", escaped(part)) } else { escaped(part) };
    element(tag, &words.split('`').enumerate().map(part).collect::<String>())
}

/// A part that is kept on one page if it can be.
fn section(heading: &str, html: &str) -> String {
    element("section", &(text("h2", heading) + html))
}

/// A picture of a board, without the namespace that only a file of its own needs.
fn inline(svg: &str) -> String {
    svg.replacen(r#" xmlns="http://www.w3.org/2000/svg""#, "", 1)
}

/// Its width and height in its own pixels.
fn size_of(svg: &str) -> (f64, f64) {
    let number = |name| svg.split_once(name).and_then(|(_, rest)| rest.split('"').next()?.parse().ok());
    (number(" width=\"").unwrap_or(0.0), number(" height=\"").unwrap_or(0.0))
}

/// As in `Report · size=7`.
fn kind_and_options(kind: &str, rules: &Rules) -> String {
    format!("{kind} · {}", written_options(rules)).trim_end_matches([' ', '·']).to_owned()
}

fn document(title: &str, subtitle: &str, body: &str) -> String {
    let header = element("header", &(text("h1", title) + &text("p", subtitle)));
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>
{STYLE}</style>
</head>
<body>
{header}{body}</body>
</html>
"#,
        text("title", &format!("{title} · {subtitle}"))
    )
}
