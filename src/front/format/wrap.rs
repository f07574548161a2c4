//! Writes a statement, and breaks it at its loosest joints where it is too long for a line.

use super::gap::Gap;
use super::page::{INDENT, Page, WIDTH};
use super::pieces::Statement;

pub(super) fn write(statement: &Statement, page: &mut Page) {
    let indent = page.indent() + INDENT;
    Wrapper { statement, page }.fill(0, statement.pieces.len(), indent);
}

struct Wrapper<'a> {
    statement: &'a Statement<'a>,
    page: &'a mut Page,
}

impl Wrapper<'_> {
    /// Writes the pieces from `start` to `end`, with later lines at `indent`. What goes before the first piece is the
    /// caller's to write. Says whether it began a line outside of any list with rows.
    fn fill(&mut self, start: usize, end: usize, indent: usize) -> bool {
        let statement = self.statement;
        let joints = || statement.outermost(start, end).skip(1);
        let Some(best) = joints().filter_map(|index| statement.pieces[index].rank).min() else {
            return self.unbroken(start, end, indent);
        };
        let cuts = joints().filter(|&index| statement.pieces[index].rank == Some(best)).chain([end]);
        let (mut part_start, mut part_wrapped, mut wrapped) = (start, false, false);
        for part_end in cuts {
            if part_start > start {
                let overflows = self.page.column() + 1 + statement.width(part_start, part_end) > WIDTH;
                wrapped |= self.lead_in(part_start, indent, (overflows || part_wrapped) && self.page.column() > indent);
            }
            let inner = indent.max(self.page.indent() + INDENT);
            part_wrapped = crate::language::deep(|| self.fill(part_start, part_end, inner));
            wrapped |= part_wrapped;
            part_start = part_end;
        }
        wrapped
    }

    /// Writes pieces that have no joint outside their brackets.
    fn unbroken(&mut self, start: usize, end: usize, indent: usize) -> bool {
        let (statement, mut wrapped) = (self.statement, false);
        for index in statement.outermost(start, end) {
            let piece = &statement.pieces[index];
            if index > start {
                wrapped |= self.lead_in(index, indent, false);
            }
            self.page.write(&piece.text);
            let (close, outer) = (piece.closer, self.page.indent());
            if close == index {
                continue;
            }
            if close > index + 1 {
                let broke_first = self.lead_in(index + 1, outer + INDENT, false);
                let broke_inside = self.fill(index + 1, close, outer + INDENT);
                wrapped |= (broke_first || broke_inside) && !piece.opens_rows;
            }
            if let Some(gap) = &statement.pieces[close].gap {
                self.page.closing_line(gap, outer);
            }
            self.page.write(&statement.pieces[close].text);
        }
        wrapped
    }

    /// Writes the space or the break before a piece, and says whether it was a break.
    fn lead_in(&mut self, index: usize, indent: usize, wants_break: bool) -> bool {
        let piece = &self.statement.pieces[index];
        match &piece.gap {
            Some(gap) => self.page.new_line(gap, indent),
            None if wants_break => self.page.new_line(&Gap::default(), indent),
            None if piece.space_before => self.page.write(" "),
            None => {}
        }
        wants_break || piece.gap.is_some()
    }
}
