//! Plays the computer against itself.
