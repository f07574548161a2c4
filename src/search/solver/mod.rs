//! Finds the value of a position under best play.
