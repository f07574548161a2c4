//! Lays a rule file out in the one standard way.
//!
//! It works on tokens and not on the tree, so it can only change what lies between them, and their letter case.

mod case;
mod flat;
mod gap;
mod page;
mod pieces;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
mod wrap;

use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::syntax::{self, Block, Item, Role, Tokens};
use crate::language::text::Source;
pub(crate) use flat::flattened;
use gap::Gap;
use page::{INDENT, Page, WIDTH};
use pieces::Statement;

/// The file in the standard layout, or its syntax errors.
pub(crate) fn format(source: &Arc<Source>) -> Result<String, Vec<Diagnostic>> {
    let (_, errors) = syntax::parse(source);
    if !errors.is_empty() {
        return Err(errors);
    }
    let tokens = Tokens::new(&source.text);
    let roles = syntax::roles(&tokens);
    let words = Words { respelled: case::respellings(source, &tokens, &roles), tokens: &tokens, roles };
    let mut page = Page::default();
    for item in syntax::outline(&tokens) {
        match item {
            Item::Line(line) => {
                page.new_line(&Gap::before(&tokens, line.tokens.start), 0);
                wrap::write(&words.statement(&line), &mut page);
            }
            Item::Block(block) => write_block(&words, &block, &mut page),
        }
    }
    page.new_line(&Gap::before(&tokens, tokens.len()).without_last_blank(), 0);
    let text = page.into_text();
    if source::check_size(&Source::new("", None, &text)).is_err() {
        let message = format!("in the standard layout `{}` would pass the limit of 1 MB a file", source.name);
        return Err(vec![Diagnostic::new(Code::Limit, message)]);
    }
    Ok(text)
}

/// A sound file's tokens, and all that is known of them.
struct Words<'a> {
    tokens: &'a Tokens<'a>,
    roles: Vec<Role>,
    /// By token.
    respelled: foldhash::HashMap<usize, String>,
}

fn write_block(words: &Words, block: &Block, page: &mut Page) {
    let tokens = words.tokens;
    let (Some(open), Some(close)) = (block.open, block.close) else { unreachable!("a sound block has both braces") };
    page.new_line(&Gap::before(tokens, block.heading.tokens.start), 0);
    wrap::write(&words.statement(&block.heading), page);
    page.write(" {");

    let lines: Vec<Statement> = block.lines.iter().map(|line| words.statement(line)).collect();
    let starts = block.lines.iter().map(|line| line.tokens.start).chain([close]);
    let mut gaps: Vec<Gap> = starts.map(|start| Gap::before(tokens, start)).collect();
    gaps[0] = Gap::before(tokens, open).then(std::mem::take(&mut gaps[0])).without_first_blank();
    let last = gaps.pop().unwrap_or_default().without_last_blank();

    // A `//` among moves runs to the end of its line, and would take the `}` with it.
    let is_plain = (open..close).all(|index| !tokens.written(index).starts_with("//"));
    match lines.as_slice() {
        [] if last.is_empty() => return page.write("}"),
        [only]
            if gaps[0].is_empty()
                && last.is_empty()
                && is_plain
                && only.fits_in(WIDTH.saturating_sub(page.column() + 3)) =>
        {
            page.write(" ");
            wrap::write(only, page);
            return page.write(" }");
        }
        _ => {}
    }
    for (line, gap) in lines.iter().zip(&gaps) {
        page.new_line(gap, INDENT);
        wrap::write(line, page);
    }
    page.closing_line(&last, 0);
    page.write("}");
}
