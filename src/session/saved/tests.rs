//! Tests of saved games.
