//! The line that a place starts on, cut down to what miette can draw and a person can read.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::safe;
use crate::language::text::Location;

/// A longer line is shown only around the place. Both count characters.
const WIDEST: usize = 140;
const LEAD: usize = 40;

#[derive(Debug)]
pub(super) struct Excerpt {
    name: String,
    /// Both from 0.
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    pub(super) fn new(location: &Location) -> Self {
        let (line, column) = location.line_and_column();
        let (text, whole) = (&location.source.text, location.source.line(line - 1));
        let end = location.span.end.clamp(location.span.start, whole.end);
        let (before, marked, after) =
            (&text[whole.start..location.span.start], &text[location.span.start..end], &text[end..whole.end]);
        let fits = text[whole.start..whole.end].chars().nth(WIDEST).is_none();
        let mut shown = match before.char_indices().nth_back(LEAD).filter(|_| !fits) {
            Some((at, _)) => format!("…{}", safe(&before[at..])),
            None => safe(before).into_owned(),
        };
        let start = shown.len();
        let whole_mark = append(&mut shown, marked, if fits { WIDEST } else { WIDEST - 2 * LEAD });
        let marked = (start..shown.len()).into();
        if whole_mark {
            append(&mut shown, after, if fits { WIDEST } else { LEAD });
        }
        // miette draws no mark at the very end of a text.
        shown.push('\n');
        let name = safe(&location.source.name.replace('\n', " ")).into_owned();
        Self { name, line: line - 1, column: column - 1, text: shown, marked }
    }

    pub(super) fn label(&self, words: Option<String>) -> LabeledSpan {
        LabeledSpan::new_primary_with_span(words, self.marked)
    }
}

/// Adds at most `most` characters, and says whether that was all.
fn append(shown: &mut String, text: &str, most: usize) -> bool {
    let cut = text.char_indices().nth(most).map(|(at, _)| at);
    shown.push_str(&safe(&text[..cut.unwrap_or(text.len())]));
    shown.extend(cut.map(|_| '…'));
    cut.is_none()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let all = (0..self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            all,
            self.line,
            self.column,
            1,
        )))
    }
}
