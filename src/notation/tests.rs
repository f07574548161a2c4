//! Tests of the move reader.
