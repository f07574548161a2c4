//! A plan as text, for those who want to see where a game's time goes.

use std::fmt::{self, Display, Formatter};

use super::{Plan, Role};

/// A list in an instruction that takes more characters than this is a table, and is left out.
const LONGEST_LIST: usize = 40;

impl Display for Plan {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "memory")?;
        let mut at = 0;
        for alike in self.roles.chunk_by(|a, b| a == b && *a != Role::Constant) {
            match alike[0] {
                Role::Constant => writeln!(out, "{at:>6}  Constant {:#x}", self.memory[at])?,
                role if alike.len() > 1 => writeln!(out, "{at:>6}  {role:?}, to {}", at + alike.len() - 1)?,
                role => writeln!(out, "{at:>6}  {role:?}")?,
            }
            at += alike.len();
        }
        writeln!(out, "code")?;
        let mut sites = self.sites.iter().peekable();
        for (at, instruction) in self.code.iter().enumerate() {
            if let Some((_, site)) = std::iter::from_fn(|| sites.next_if(|(start, _)| *start as usize <= at)).last() {
                writeln!(out, "{site:?}")?;
            }
            writeln!(out, "{at:>6}  {}", without_tables(&format!("{instruction:?}")))?;
        }
        Ok(())
    }
}

fn without_tables(text: &str) -> String {
    let (mut kept, mut open) = (String::new(), Vec::new());
    for character in text.chars() {
        kept.push(character);
        if character == '[' {
            open.push(kept.len());
        } else if let Some(start) = open.pop_if(|_| character == ']')
            && kept.len() - start > LONGEST_LIST
            && !kept[start..].starts_with("StepOffer")
        {
            kept.replace_range(start.., "…]");
        }
    }
    kept
}
