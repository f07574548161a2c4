//! The dictionaries under which two openings may be alike. None that fits is ever passed over.

use std::ops::ControlFlow;

use super::Stop;
use super::dictionary::{Dictionary, Word};
use super::unrolling::Unrolling;
use crate::model::typed::Rules;
use crate::search::Meter;
use crate::search::symmetry::{palette, singled_out, undecided};

pub(super) struct Candidates<'a> {
    pub(super) openings: &'a [Unrolling<'a>; 2],
    pub(super) rules: [&'a Rules; 2],
    pub(super) depth: usize,
    pub(super) meter: &'a Meter,
}

impl Candidates<'_> {
    /// Shows `visit` each in turn until it breaks off, those that keep names first.
    pub(super) fn each<T>(
        &self,
        visit: &mut impl FnMut(Dictionary) -> Result<ControlFlow<T>, Stop>,
    ) -> Result<ControlFlow<T>, Stop> {
        let [ours, theirs] = [0, 1].map(|game| self.refined(game, self.openings[game].colours(self.depth)));
        self.narrow(&ours?, &theirs?, visit)
    }

    fn refined(&self, game: usize, colours: Vec<u64>) -> Result<Vec<u64>, Stop> {
        self.openings[game].refined(colours, self.depth, self.meter)
    }

    fn narrow<T>(
        &self,
        ours: &[u64],
        theirs: &[u64],
        visit: &mut impl FnMut(Dictionary) -> Result<ControlFlow<T>, Stop>,
    ) -> Result<ControlFlow<T>, Stop> {
        if palette(ours) != palette(theirs) {
            return Ok(ControlFlow::Continue(()));
        }
        let [our_words, their_words] = [0, 1].map(|game| &self.openings[game].words);
        let Some(word) = undecided(ours) else {
            let in_order = |colours: &[u64], words: &[Word]| {
                let mut coloured: Vec<(u64, Word)> = colours.iter().copied().zip(words.iter().copied()).collect();
                coloured.sort_unstable();
                coloured.into_iter().map(|(_, word)| word)
            };
            return visit(Dictionary::new(in_order(ours, our_words).zip(in_order(theirs, their_words))));
        };
        let mut images: Vec<usize> = (0..theirs.len()).filter(|image| theirs[*image] == ours[word]).collect();
        let namesake = our_words[word].namesake(self.rules);
        images.sort_by_key(|image| Some(their_words[*image]) != namesake);
        let ours = self.refined(0, singled_out(ours, word))?;
        for image in images {
            let theirs = self.refined(1, singled_out(theirs, image))?;
            if let found @ ControlFlow::Break(_) = crate::language::deep(|| self.narrow(&ours, &theirs, visit))? {
                return Ok(found);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
