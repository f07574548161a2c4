//! What has been learnt of one game, as bytes.
//!
//! All numbers are little-endian. After [`HEADING`] come a checksum of the rest and the features' fingerprint; the
//! milliseconds of study, in all and at the last trial; the student; and the champion, if there is one.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::Knowledge;
use super::features::Features;
use super::student::Student;
use super::value::{LANES, Lanes};

/// The version changes with the meaning of the weights. A file of another is ignored, and in time replaced.
const HEADING: &[u8] = b"tittat learnt, format 2\n";

pub(super) struct Record {
    pub(super) student: Student,
    /// The best that there has been to play with. `None` until something has beaten the player who has learnt nothing.
    pub(super) champion: Option<Arc<Knowledge>>,
    pub(super) studied: Duration,
    pub(super) tried_at: Duration,
}

impl Record {
    pub(super) fn blank(features: Arc<Features>) -> Self {
        Self { student: Student::new(features), champion: None, studied: Duration::ZERO, tried_at: Duration::ZERO }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (known, mut body) = (self.student.knowledge(), Vec::new());
        let times = [self.studied, self.tried_at].map(|time| time.as_millis() as u64);
        let numbers = [known.features.fingerprint(), times[0], times[1], self.student.positions()];
        body.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
        write_knowledge(known, &mut body);
        self.student.visits().into_iter().flatten().for_each(|visits| body.extend(visits.to_le_bytes()));
        self.champion.iter().for_each(|champion| write_knowledge(champion, &mut body));
        [HEADING, &checksum(&body).to_le_bytes(), &body].concat()
    }

    /// `None` unless the bytes are whole, of this format, and made for the same features.
    pub(super) fn from_bytes(bytes: &[u8], features: impl FnOnce() -> Arc<Features>) -> Option<Self> {
        let mut reader = Reader(bytes.strip_prefix(HEADING)?);
        let features = (reader.number()? == checksum(reader.0)).then(features)?;
        (reader.number()? == features.fingerprint()).then_some(())?;
        let [studied, tried_at] = [reader.number()?, reader.number()?].map(Duration::from_millis);
        let (positions, known) = (reader.number()?, reader.knowledge(&features)?);
        let visits = [reader.floats(2 * known.weights.len())?, reader.floats(known.policy.len())?];
        let champion = if reader.0.is_empty() { None } else { Some(Arc::new(reader.knowledge(&features)?)) };
        let student = Student::going_on_from(known, visits, positions);
        reader.0.is_empty().then_some(Self { student, champion, studied, tried_at })
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn write_knowledge(known: &Knowledge, out: &mut Vec<u8>) {
    out.extend(known.games.to_le_bytes());
    let weights = known.weights.iter().flat_map(|lanes| &lanes.0).chain(&known.policy);
    weights.for_each(|weight| out.extend(weight.to_le_bytes()));
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        self.0.split_off(..size_of::<u64>())?.try_into().ok().map(u64::from_le_bytes)
    }

    fn floats(&mut self, count: usize) -> Option<Vec<f32>> {
        let (floats, _) = self.0.split_off(..count * size_of::<f32>())?.as_chunks();
        let floats: Vec<f32> = floats.iter().copied().map(f32::from_le_bytes).collect();
        floats.iter().all(|float| float.is_finite()).then_some(floats)
    }

    fn knowledge(&mut self, features: &Arc<Features>) -> Option<Knowledge> {
        let (games, weights) = (self.number()?, self.floats(features.patterns.weights * LANES)?);
        let weights = weights.as_chunks().0.iter().copied().map(Lanes).collect();
        let policy = self.floats(super::policy::weight_count(features))?;
        Some(Knowledge::new(Arc::clone(features), games, weights, policy))
    }
}
