//! What the page can ask. `web/page/messages.d.ts` gives the shape of each answer.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::study::Search;
use super::{RuleFile, Table, editor, gallery, keeping, view};
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::abridged;
use crate::play::telling::{about, sentence};
use crate::search::Budget;
use crate::search::learning::Recall;

/// What the carrier of the messages has to offer.
pub(super) struct Host<'a> {
    /// The rule file that the server was given.
    pub(super) file: Option<&'a Path>,
    /// The threads, the memory and the stop flag. Each search sets its own deadline.
    pub(super) budget: Budget,
    pub(super) recall: Recall,
    /// Is given the answer that a search would give if it were stopped now.
    pub(super) so_far: &'a dyn Fn(Json),
}

/// Why a question has no answer, in sentences.
#[derive(Debug)]
pub(super) struct Refusal(pub(super) String);

pub(super) type Answer = Result<Json, Refusal>;

impl From<Box<Diagnostic>> for Refusal {
    fn from(error: Box<Diagnostic>) -> Self {
        let parts: Vec<String> = [&error.message].into_iter().chain(&error.help).map(|it| sentence(it)).collect();
        Self(parts.join(" "))
    }
}

impl From<Vec<Diagnostic>> for Refusal {
    fn from(errors: Vec<Diagnostic>) -> Self {
        errors.into_iter().next().map_or(Self(String::new()), |first| Box::new(first).into())
    }
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Question {
    Gallery,
    Picture { name: String },
    Shipped { name: String },
    Starter,
    View { table: Table },
    About { table: Table },
    Refusal { table: Table, attempt: String },
    Amend { table: Table, change: String },
    Save { table: Table },
    Load { table: Table, text: String },
    Colours { rules: RuleFile },
    Problems { rules: RuleFile },
    Complete { rules: RuleFile, offset: usize },
    Point { table: Table, span: [usize; 2] },
    Format { rules: RuleFile },
    Think(Search),
    Learn(Search),
    Hint(Search),
    Values(Search),
    Review(Search),
    Check(Search),
    Report(Search),
    Puzzles(Search),
    Judge(Search),
}

fn unreadable(error: serde_json::Error) -> Refusal {
    Refusal(format!("The message cannot be read: {}.", abridged(&error.to_string())))
}

pub(super) fn read(message: &str) -> Answer {
    serde_json::from_str(message).map_err(unreadable)
}

pub(super) fn reply(answer: Answer) -> String {
    answer.map_or_else(|Refusal(error)| json!({ "error": error }), |answer| json!({ "answer": answer })).to_string()
}

pub(super) fn answer(message: &Json, desk: &mut Desk, host: &Host) -> Answer {
    match Question::deserialize(message).map_err(unreadable)? {
        Question::Gallery => gallery::shelves(),
        Question::Picture { name } => gallery::picture(&name),
        Question::Shipped { name } => Ok(json!(RuleFile::of(&*gallery::shipped(&name)?))),
        Question::Starter => Ok(json!(editor::starter())),
        Question::View { table } => {
            let line = desk.line(&table, host)?;
            Ok(view::of(desk.sitting(&table, host)?, &line))
        }
        Question::About { table } => {
            let session = &desk.sitting(&table, host)?.session;
            let sections = about::sections(session.game(), session.has_pie_rule()).into_iter();
            Ok(sections.map(|section| json!({ "heading": section.heading, "lines": section.paragraphs })).collect())
        }
        Question::Refusal { table, attempt } => Ok(desk.sitting(&table, host)?.why_not(&attempt).into()),
        Question::Amend { table, change } => keeping::amended(&desk.sitting(&table, host)?.session, &change),
        Question::Save { table } => Ok(keeping::save(desk.sitting(&table, host)?, &table.rules)),
        Question::Load { table, text } => Ok(json!(keeping::load(table, &text, desk, host)?)),
        Question::Colours { rules } => Ok(editor::colours(&rules.source(host))),
        Question::Problems { rules } => Ok(editor::problems(&rules.source(host))),
        Question::Complete { rules, offset } => Ok(editor::completions(&rules.source(host), offset, desk.game())),
        Question::Point { table, span } => Ok(editor::point(&desk.sitting(&table, host)?.session, span)),
        Question::Format { rules } => Ok(crate::front::format::format(&rules.source(host))?.into()),
        Question::Think(search) => search.think(desk, host),
        Question::Learn(search) => search.learn(desk, host),
        Question::Hint(search) => search.hint(desk, host),
        Question::Values(search) => search.values(desk, host),
        Question::Review(search) => search.review(desk, host),
        Question::Check(search) => Ok(search.check(host)),
        Question::Report(search) => search.report(desk, host),
        Question::Puzzles(search) => search.puzzles(desk, host),
        Question::Judge(search) => search.judge(desk, host),
    }
}
