//! What the author put between two tokens: comments and paragraph breaks.

use crate::language::syntax::Tokens;

#[derive(Clone, Debug, Default)]
pub(super) struct Gap<'a> {
    /// The comment that ends the earlier token's line.
    pub(super) trailing: Option<&'a str>,
    /// Comments on lines of their own. An empty one is a paragraph break, and no two of those are adjacent.
    pub(super) lines: Vec<&'a str>,
}

impl<'a> Gap<'a> {
    /// `index` may be one past the last token.
    pub(super) fn before(tokens: &Tokens<'a>, index: usize) -> Self {
        let start = index.checked_sub(1).map_or(0, |earlier| tokens.list[earlier].span.end);
        let end = tokens.list.get(index).map_or(tokens.text.len(), |token| token.span.start);
        let comment = |line: &'a str| line.find('#').map_or("", |at| line[at..].trim_end());
        let mut lines = tokens.text[start..end].split('\n').map(comment);
        let trailing = (index > 0).then(|| lines.next()).flatten().filter(|comment| !comment.is_empty());
        let mut gap = Self { trailing, lines: lines.collect() };
        // The last is the start of the later token's own line.
        gap.lines.pop_if(|last| last.is_empty());
        gap.join_blanks();
        if index == 0 { gap.without_first_blank() } else { gap }
    }

    fn join_blanks(&mut self) {
        self.lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.trailing.is_none() && self.lines.is_empty()
    }

    /// This gap and the next as one, for when the token between them goes elsewhere.
    pub(super) fn then(mut self, later: Self) -> Self {
        if self.is_empty() {
            return later;
        }
        self.lines.extend(later.trailing.into_iter().chain(later.lines));
        self.join_blanks();
        self
    }

    pub(super) fn without_first_blank(mut self) -> Self {
        if self.lines.first() == Some(&"") {
            self.lines.remove(0);
        }
        self
    }

    pub(super) fn without_last_blank(mut self) -> Self {
        self.lines.pop_if(|last| last.is_empty());
        self
    }
}
