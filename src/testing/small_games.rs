//! Seeded rule files that are small enough to search whole.
