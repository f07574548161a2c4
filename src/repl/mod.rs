//! Playing at a prompt.
