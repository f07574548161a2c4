//! Draws positions.
