//! Reads moves as people type them, and says why one is illegal.
