//! Says in plain words why a line could not be read.

use std::sync::Arc;

use super::edit::Reason;
use super::grammar::{Mismatch, Rule};
use super::guesses::closer;
use super::outline::{Flaw, Line};
use super::repair::{self, Cure};
use super::token::{TokenKind, Tokens};
use super::{expected, habits, words};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;

const LONGEST_SHOWN: usize = 160;

pub(super) struct Explainer<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) tokens: &'a Tokens<'a>,
    pub(super) line: &'a Line,
    pub(super) rule: Rule,
    /// Whether to spend time on guessing what was meant.
    pub(super) cures: bool,
}

impl Explainer<'_> {
    /// What is wrong with the line's quotes, brackets and breaks.
    pub(super) fn flaw(&self) -> Option<Diagnostic> {
        let tokens = self.tokens;
        if let Some(text) = self.line.tokens.clone().find(|&index| tokens.kind(index) == Some(TokenKind::UnclosedText))
        {
            return Some(self.unclosed_text(text));
        }
        let flaw = self.line.flaw?;
        // A terminal's colour code holds a `[`, but that is not what is wrong with it.
        if let Some(control) =
            self.line.tokens.clone().find(|&index| tokens.written(index).starts_with(char::is_control))
        {
            return Some(self.stray(control));
        }
        Some(match flaw {
            Flaw::TooDeep(at) => super::too_deep(self.location(at)),
            Flaw::Unclosed(at) => {
                let opener = tokens.spelled(at);
                let error = self.error(at, format!("this `{opener}` is never closed"));
                match self.cure() {
                    Some(cure) => self.with_cure(error, cure),
                    None => error.help(format!("put `{}` where it should end", closer(opener))),
                }
            }
            Flaw::BadBreak(at) => {
                let word = tokens.spelled(at);
                self.error(at, format!("a line cannot start with `{word}`"))
                    .help(format!("to go on from the line before, end that line with the `{word}`"))
            }
        })
    }

    fn unclosed_text(&self, index: usize) -> Diagnostic {
        let (span, written) = (self.tokens.list[index].span, self.tokens.written(index));
        let quotes: String = written.chars().take(3).take_while(|&next| super::quotes::is_quote(next)).collect();
        let opening = Location::new(self.source, Span { start: span.start, end: span.start + quotes.len() });
        let error = Diagnostic::new(Code::Syntax, "this text is never closed").at(opening);
        if quotes.chars().count() == 3 {
            error.help("put `\"\"\"` after its last line")
        } else if written.contains('\n') {
            let error = Diagnostic { message: "this text is not closed on its line".to_owned(), ..error };
            error.help("a text of several lines takes three quotes at each end: `\"\"\"`")
        } else {
            // The `{` after a test's title is no part of it.
            let words =
                if self.rule == Rule::whole_heading { written.split('{').next().unwrap_or(written) } else { written };
            let end = span.start + words.trim_end().len();
            error.help("put `\"` where it ends").fix(Location::new(self.source, Span { start: end, end }), "\"")
        }
    }

    pub(super) fn mismatch(&self, mismatch: &Mismatch) -> Diagnostic {
        let cure = self.cure();
        let known = self.known_mistake(mismatch.at).filter(|_| cure.as_ref().is_none_or(|cure| !cure.first.is_sure));
        match (known, cure) {
            (Some(error), _) => error,
            (None, Some(cure)) => self.guessed(cure),
            (None, None) => self.misplaced().unwrap_or_else(|| self.unexpected(mismatch)),
        }
    }

    fn whole(&self) -> Span {
        self.tokens.span(self.line.tokens.clone())
    }

    fn cure(&self) -> Option<Cure> {
        self.cures.then(|| repair::cure(Location::new(self.source, self.whole()).text(), self.rule)).flatten()
    }

    fn with_cure(&self, error: Diagnostic, cure: Cure) -> Diagnostic {
        // Of a long statement, only the line that changes is worth showing.
        let before = self.tokens.text[self.whole().start..self.whole().end].lines();
        let shown = cure.line.lines().zip(before).find(|(new, old)| new != old).map_or("", |(new, _)| new.trim());
        let help = match cure.first.reason {
            Reason::Missing(word) if shown.chars().count() > LONGEST_SHOWN => format!("add the `{word}`"),
            _ if shown.is_empty() => "take it out".to_owned(),
            _ if shown.chars().count() > LONGEST_SHOWN => "correct this part of the line".to_owned(),
            _ => format!("try `{shown}`"),
        };
        error.help(help).fix(Location::new(self.source, self.whole()), cure.line)
    }

    fn guessed(&self, cure: Cure) -> Diagnostic {
        let start = self.whole().start;
        let location = Location::new(
            self.source,
            Span { start: start + cure.first.blamed.start, end: start + cure.first.blamed.end },
        );
        let found = abridged(location.text());
        let is_last = location.span.end == self.whole().end;
        let message = match cure.first.reason {
            Reason::Instead(meant) if location.span.start == start => {
                format!("`{found}` is not a keyword that starts a line; did you mean `{meant}`?")
            }
            Reason::Instead(meant) => format!("expected `{meant}`, but found `{found}`"),
            Reason::Missing(word) if is_last && cure.line.ends_with(word) => {
                format!("expected `{word}` after `{found}`")
            }
            Reason::Missing(word) => format!("expected `{word}` before `{found}`"),
            Reason::Needless if [")", "]", "}"].contains(&found.as_str()) => format!("this `{found}` closes nothing"),
            Reason::Needless => format!("this `{found}` does not belong here"),
            Reason::Reserved => format!("`{found}` is a reserved word, so it cannot be a name"),
            Reason::Comment => format!("a comment starts with `#`, not with `{found}`"),
            Reason::Unquoted => "text goes in double quotes".to_owned(),
            Reason::Quoted => "a name takes no quotes".to_owned(),
            Reason::Unbracketed => format!("expected brackets round `{found}`"),
            Reason::Hyphenated => "a name cannot hold `-`, which means minus".to_owned(),
            Reason::Sizes => format!("a board's sizes go in brackets with commas between, not as `{found}`"),
        };
        self.with_cure(Diagnostic::new(Code::Syntax, message).at(location), cure)
    }

    fn unexpected(&self, mismatch: &Mismatch) -> Diagnostic {
        let (tokens, line, at) = (self.tokens, &self.line.tokens, mismatch.at);
        let wanted = expected::listed(&mismatch.expected);
        let found = abridged(tokens.written(at.min(line.end - 1)));
        let error = match tokens.kind(at) {
            _ if at >= line.end => self.error(line.end - 1, format!("expected {wanted} after `{found}`")),
            Some(TokenKind::Stray) => return self.stray(at),
            _ if self.rule == Rule::whole_heading && mismatch.expected.contains(&Rule::EOI) => {
                self.error(at, format!("expected `{{`, but found `{found}`"))
            }
            _ if at > line.start
                && tokens.is_any(at, words::STATEMENTS)
                && mismatch.expected.contains(&Rule::EOI)
                && !tokens.is_any(at, &["hand", "value"]) =>
            {
                return self
                    .error(at, format!("expected the end of the line, but found `{found}`"))
                    .help("give each statement a line of its own");
            }
            _ => self.error(at, format!("expected {wanted}, but found `{found}`")),
        };
        let effect =
            (line.start..at.min(line.end)).rev().find_map(|index| words::find(words::EFFECTS, tokens.written(index)));
        let is_leave = tokens.is(self.first(), "must") && tokens.is(self.first() + 1, "leave");
        match effect
            .or(is_leave.then_some("leave"))
            .or(self.keyword())
            .and_then(|keyword| Some((keyword, habits::example(keyword)?)))
        {
            Some((keyword, example)) => error.help(format!("`{keyword}` is used like this: `{example}`")),
            None if self.rule == Rule::whole_expression => {
                error.help("values look like `count(mine)` or `step(b2) & empty`")
            }
            None => error.help("an ending looks like this: `X wins when X has line(3)`"),
        }
    }

    /// The first token after the label, if there is one.
    pub(super) fn first(&self) -> usize {
        let line = &self.line.tokens;
        let is_labelled = line.len() > 1 && self.tokens.is(line.start + 1, ":") && self.rule != Rule::whole_step;
        if is_labelled { line.start + 2 } else { line.start }
    }

    pub(super) fn keyword(&self) -> Option<&'static str> {
        let find = |index| {
            words::find(words::STATEMENTS, self.tokens.written(index))
                .or(words::find(words::STEPS, self.tokens.written(index)))
        };
        let keyword =
            find(self.first()).filter(|_| self.first() < self.line.tokens.end).or(find(self.line.tokens.start));
        match self.rule {
            Rule::whole_expression => None,
            Rule::whole_heading => keyword.or(Some("stage")),
            _ => keyword,
        }
    }

    fn location(&self, index: usize) -> Location {
        Location::new(self.source, self.tokens.list[index].span)
    }

    pub(super) fn error(&self, index: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Syntax, message).at(self.location(index))
    }
}
