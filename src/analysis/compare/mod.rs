//! Decides whether two games are one under other names.
