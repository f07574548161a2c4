//! Points with ties between them, and the renamings that keep every tie, found by colour refinement.

use crate::search::pages::fold;
use crate::search::{Meter, Shortfall};

/// Which part of the rules a tie comes from, and a number that goes with it.
pub(super) type Label = (usize, i64);
/// The image of each point.
pub(super) type Renaming = Vec<u16>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tie {
    pub(super) label: Label,
    /// The points of a tie that is not ordered are kept sorted.
    pub(super) is_ordered: bool,
    pub(super) points: Vec<u16>,
}

pub(super) struct Structure {
    points: usize,
    /// Sorted and distinct.
    ties: Vec<Tie>,
}

/// Scrambles two numbers into one.
#[inline(always)]
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    fold(fold(a ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ b, 0xd6e8_feb8_6659_fd93)
}

/// The colours in rising order: equal for two colourings that a renaming can match.
pub(crate) fn palette(colours: &[u64]) -> Vec<u64> {
    let mut sorted = colours.to_vec();
    sorted.sort_unstable();
    sorted
}

/// The first point of the smallest class of colour that has more than one.
pub(crate) fn undecided(colours: &[u64]) -> Option<usize> {
    let palette = palette(colours);
    let class = palette.chunk_by(u64::eq).filter(|class| class.len() > 1).min_by_key(|class| class.len())?;
    colours.iter().position(|colour| *colour == class[0])
}

/// The colours with one point set apart from its class.
pub(crate) fn singled_out(colours: &[u64], point: usize) -> Vec<u64> {
    colours.iter().enumerate().map(|(at, colour)| mix(*colour, u64::from(at == point))).collect()
}

pub(crate) fn class_count(colours: &[u64]) -> usize {
    palette(colours).chunk_by(u64::eq).count()
}

impl Structure {
    pub(super) fn new(points: usize, mut ties: Vec<Tie>) -> Self {
        ties.sort_unstable();
        ties.dedup();
        Self { points, ties }
    }

    /// Splits classes of points until those of one colour have ties of the same colours.
    fn refined(&self, mut colours: Vec<u64>, meter: &Meter) -> Result<Vec<u64>, Shortfall> {
        let mut classes = class_count(&colours);
        loop {
            let mut next: Vec<u64> = colours.iter().map(|colour| mix(*colour, 2)).collect();
            meter.add_work(4 * self.points as u64);
            meter.spend(0)?;
            for tie in &self.ties {
                meter.add_work(tie.points.len() as u64);
                meter.spend(0)?;
                let places =
                    || tie.points.iter().zip(0..).map(|(p, at)| (usize::from(*p), at * u64::from(tie.is_ordered)));
                let label = mix(tie.label.0 as u64, tie.label.1 as u64);
                let whole = places().fold(label, |sum, (point, place)| sum.wrapping_add(mix(colours[point], place)));
                places().for_each(|(point, place)| next[point] = next[point].wrapping_add(mix(whole, place)));
            }
            colours = next;
            if std::mem::replace(&mut classes, class_count(&colours)) >= classes {
                return Ok(colours);
            }
        }
    }

    fn is_carried_to(&self, other: &Self, renaming: &[u16]) -> bool {
        let is_kept = |tie: &Tie| {
            let mut image =
                Tie { points: tie.points.iter().map(|point| renaming[usize::from(*point)]).collect(), ..*tie };
            if !tie.is_ordered {
                image.points.sort_unstable();
            }
            other.ties.binary_search(&image).is_ok()
        };
        self.ties.len() == other.ties.len() && self.ties.iter().all(is_kept)
    }

    /// A renaming onto `other` that keeps the ties and these refined colours. Colours only guide
    /// the search: what it finds is checked tie by tie.
    fn matching(
        &self,
        ours: &[u64],
        other: &Self,
        theirs: &[u64],
        meter: &Meter,
    ) -> Result<Option<Renaming>, Shortfall> {
        if palette(ours) != palette(theirs) {
            return Ok(None);
        }
        let Some(point) = undecided(ours) else {
            let image = |colour: &u64| theirs.iter().position(|other| other == colour).map(|at| at as u16);
            let renaming: Option<Renaming> = ours.iter().map(image).collect();
            return Ok(renaming.filter(|renaming| self.is_carried_to(other, renaming)));
        };
        let narrowed = self.refined(singled_out(ours, point), meter)?;
        for image in (point..self.points).chain(0..point).filter(|image| theirs[*image] == ours[point]) {
            let theirs = other.refined(singled_out(theirs, image), meter)?;
            if let Some(renaming) = crate::language::deep(|| self.matching(&narrowed, other, &theirs, meter))? {
                return Ok(Some(renaming));
            }
        }
        Ok(None)
    }

    pub(super) fn renaming_to(&self, other: &Self, meter: &Meter) -> Option<Renaming> {
        let identity: Renaming = (0..self.points as u16).collect();
        if self.points == other.points && self.is_carried_to(other, &identity) {
            return Some(identity);
        }
        let ours = self.refined(vec![0; self.points], meter).ok()?;
        let theirs = other.refined(vec![0; other.points], meter).ok()?;
        self.matching(&ours, other, &theirs, meter).ok()?
    }

    /// A group of renamings onto itself, the identity first: all of them, unless there are more than
    /// `most` or the work runs out.
    pub(super) fn group(&self, most: usize, meter: &Meter) -> Vec<Renaming> {
        let mut group = vec![(0..self.points as u16).collect()];
        // Whenever the work runs out, `group` is closed under composition.
        let _ = self.grow_group(&mut group, most, meter);
        group
    }

    /// Pins points one by one until nothing can move, then frees them again from the last.
    fn grow_group(&self, group: &mut Vec<Renaming>, most: usize, meter: &Meter) -> Result<(), Shortfall> {
        let mut pins = Vec::new();
        let mut colours = self.refined(vec![0; self.points], meter)?;
        while let Some(point) = undecided(&colours) {
            let pinned = self.refined(singled_out(&colours, point), meter)?;
            pins.push((point, std::mem::replace(&mut colours, pinned)));
        }
        while let Some((point, freed)) = pins.pop() {
            let mut larger = group.clone();
            for image in (0..self.points).filter(|image| *image != point && freed[*image] == freed[point]) {
                let theirs = self.refined(singled_out(&freed, image), meter)?;
                if let Some(mover) = self.matching(&colours, self, &theirs, meter)? {
                    larger.extend(group.iter().map(|first| first.iter().map(|at| mover[usize::from(*at)]).collect()));
                }
                if larger.len() > most {
                    return Ok(());
                }
            }
            (*group, colours) = (larger, freed);
        }
        Ok(())
    }
}
