//! Guesses what a faulty line was meant to be: it tries small edits, and keeps those that the grammar accepts.

use std::ops::Range;

use super::edit::{Edit, Reason};
use super::grammar::{Mismatch, Rule, Spelling};
use super::guesses;
use super::token::Tokens;
use super::{habits, outline, words};
use crate::language::wording::nearest;

const LONGEST_LINE: usize = 1000;
const MOST_EDITS: usize = 10;
/// How many tokens may be parsed, over all the tries, for one line.
const MOST_WORK: usize = 5000;

pub(super) struct Cure {
    /// The edit for the first fault, in the line as it was.
    pub(super) first: Edit,
    /// The line after all the edits.
    pub(super) line: String,
}

/// Where the grammar gives up on a line, and how many tokens are then left; `None` if it does not.
fn fault(tokens: &Tokens, rule: Rule) -> Option<(Mismatch, usize)> {
    let mismatch = Spelling::new(tokens, 0..tokens.len()).parse(rule).err()?;
    let left = tokens.len() - mismatch.at;
    Some((mismatch, left))
}

pub(super) fn cure(line: &str, rule: Rule) -> Option<Cure> {
    if line.len() > LONGEST_LINE {
        return None;
    }
    let (mut first, mut line, mut certain) = (None::<Edit>, line.to_owned(), None);
    let mut work = MOST_WORK;
    for _ in 0..MOST_EDITS {
        let Some((edit, is_whole)) = best_edit(&line, rule, &mut work) else { break };
        line = edit.applied(&line);
        let first = first.get_or_insert(edit);
        if is_whole {
            return Some(Cure { first: first.clone(), line });
        }
        // A sure edit is worth telling even if the rest of the line defeats us.
        if first.is_sure && certain.is_none() {
            certain = Some(Cure { first: first.clone(), line: line.clone() });
        }
    }
    certain
}

/// The likeliest edit that helps, and whether it leaves the line sound.
fn best_edit(line: &str, rule: Rule, work: &mut usize) -> Option<(Edit, bool)> {
    let tokens = Tokens::new(line);
    let (mismatch, left) = fault(&tokens, rule)?;
    let edits = match outline::whole(&tokens).flaw {
        Some(outline::Flaw::Unclosed(open)) => guesses::closings(&tokens, open),
        _ => guesses::edits(&tokens, &mismatch, rule),
    };
    let mut step = None;
    for edit in edits {
        *work = work.checked_sub(tokens.len())?;
        let edited = edit.applied(line);
        let tokens = Tokens::new(&edited);
        let Some((_, still_left)) = fault(&tokens, rule).filter(|_| tokens.len() > 0) else {
            return Some((edit, true));
        };
        if still_left < left && (edit.is_sure || edit.reason == Reason::Missing(",")) {
            if edit.is_sure {
                return Some((edit, false));
            }
            step.get_or_insert(edit);
        }
    }
    step.map(|edit| (edit, false))
}

/// The keyword that a faulty statement starts with, or was meant to. `None` if it could be anything.
pub(super) fn intended_keyword(tokens: &Tokens, line: Range<usize>) -> Option<&'static str> {
    let start = line.start;
    let keyword = |index| words::find(words::STATEMENTS, tokens.written(index));
    if tokens.is(start + 1, ":") && keyword(start).is_none() && start + 2 < line.end {
        return keyword(start + 2).or(Some("place"));
    }
    let first = tokens.written(start);
    keyword(start)
        .or_else(|| tokens.is(start + 1, "wins").then_some("win"))
        .or_else(|| tokens.is(start + 1, "=").then_some("let"))
        .or_else(|| {
            habits::meant(habits::OPENINGS, first).first().and_then(|meant| words::find(words::STATEMENTS, meant))
        })
        .or_else(|| nearest(first, words::STATEMENTS.iter().copied()))
        .or_else(|| (tokens.is(start + 1, "(") && line.clone().any(|index| tokens.is(index, "="))).then_some("let"))
}
