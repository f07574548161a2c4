//! The least and the most that numbers, hands and counts of pieces can be.
