//! Finds the symmetries of a game in its rules.
