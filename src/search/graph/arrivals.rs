//! Edges kept by the node that they lead to, in four bytes each, for working backwards.

use super::{NOWHERE, Node, Parents};
use crate::search::{Meter, Shortfall};

/// A band is a run of so many targets, whose edges can be sorted within the processor's cache.
const BAND_BITS: u32 = 14;
const BAND: usize = 1 << BAND_BITS;
/// As the gap between two sources: no edge, only so many nodes passed over.
const SKIP: u32 = u32::MAX >> BAND_BITS;
/// Bands take their room from one store, so many words at a time.
const BLOCK: usize = 1024;

#[derive(Default)]
struct Band {
    /// Where each of its blocks begins in the store.
    blocks: Vec<usize>,
    len: usize,
    last_source: Node,
}

/// Edges that come in the order of their sources. Each is its target's place in a band, and the gap from the
/// source of that band's edge before.
#[derive(Default)]
pub(crate) struct Inbound {
    store: Vec<u32>,
    bands: Vec<Band>,
}

/// The same edges, in the same room, sorted by target.
pub(crate) struct Arrivals {
    inbound: Inbound,
    /// For each node, where its sources end among the words of its band.
    ends: Vec<u32>,
}

impl Band {
    #[inline(always)]
    fn place(&self, at: usize) -> usize {
        self.blocks[at / BLOCK] + at % BLOCK
    }

    #[inline(always)]
    fn push(&mut self, word: u32, store: &mut Vec<u32>) -> Result<(), Shortfall> {
        if self.len.is_multiple_of(BLOCK) {
            u32::try_from(self.len + BLOCK).map_err(|_| Shortfall::Memory)?;
            store.try_reserve(BLOCK).map_err(|_| Shortfall::Memory)?;
            self.blocks.push(store.len());
            store.resize(store.len() + BLOCK, 0);
        }
        store[self.place(self.len)] = word;
        self.len += 1;
        Ok(())
    }

    /// Shows `visit` each edge's source, and its target's place in the band.
    #[inline(always)]
    fn each_edge(&self, store: &[u32], mut visit: impl FnMut(Node, usize)) {
        let mut source = 0;
        for (block, before) in self.blocks.iter().zip((0..).step_by(BLOCK)) {
            for word in &store[*block..][..BLOCK.min(self.len - before)] {
                source += word >> BAND_BITS;
                if word >> BAND_BITS != SKIP {
                    visit(source, *word as usize % BAND);
                }
            }
        }
    }
}

impl Inbound {
    /// With the room for sorting one band.
    pub(crate) fn bytes(&self) -> usize {
        let largest = self.bands.iter().map(|band| band.len).max().unwrap_or(0);
        4 * (self.store.len() + largest) + 16 * self.store.len() / BLOCK
    }

    /// No edge that it has may come from a later source.
    #[inline(always)]
    pub(crate) fn push(&mut self, source: Node, target: Node) -> Result<(), Shortfall> {
        let at = target as usize / BAND;
        if at >= self.bands.len() {
            self.bands.resize_with(at + 1, Band::default);
        }
        let band = &mut self.bands[at];
        let mut gap = source - std::mem::replace(&mut band.last_source, source);
        while gap >= SKIP {
            band.push(SKIP << BAND_BITS, &mut self.store)?;
            gap -= SKIP;
        }
        band.push((gap << BAND_BITS) | (target % BAND as u32), &mut self.store)
    }

    /// The first source of each of so many nodes but the root.
    pub(crate) fn parents(&self, nodes: usize) -> Parents {
        let mut parents = vec![NOWHERE; nodes];
        for (band, parents) in self.bands.iter().zip(parents.chunks_mut(BAND)) {
            band.each_edge(&self.store, |source, target| parents[target] = parents[target].min(source));
        }
        parents[0] = NOWHERE;
        Parents(parents)
    }

    /// Every target must be one of so many nodes.
    pub(crate) fn sorted(mut self, nodes: usize, meter: &Meter) -> Result<Arrivals, Shortfall> {
        let (mut ends, mut sources) = (vec![0; nodes], Vec::new());
        self.bands.resize_with(nodes.div_ceil(BAND), Band::default);
        for (band, ends) in self.bands.iter().zip(ends.chunks_mut(BAND)) {
            band.each_edge(&self.store, |_, target| ends[target] += 1);
            let edges = ends.iter_mut().fold(0, |before, end| before + std::mem::replace(end, before));
            sources.resize(edges as usize, 0);
            band.each_edge(&self.store, |source, target| {
                sources[ends[target] as usize] = source;
                ends[target] += 1;
            });
            for (block, sources) in band.blocks.iter().zip(sources.chunks(BLOCK)) {
                self.store[*block..][..sources.len()].copy_from_slice(sources);
            }
            meter.add_work(2 * u64::from(edges));
            meter.spend(0)?;
        }
        Ok(Arrivals { inbound: self, ends })
    }
}

impl Arrivals {
    /// The nodes with a move to this one, each as often as it has one.
    #[inline(always)]
    pub(crate) fn at(&self, node: Node) -> impl ExactSizeIterator<Item = &Node> {
        let (node, Inbound { store, bands }) = (node as usize, &self.inbound);
        let (band, first) = (&bands[node / BAND], if node.is_multiple_of(BAND) { 0 } else { self.ends[node - 1] });
        (first..self.ends[node]).map(|at| &store[band.place(at as usize)])
    }
}
