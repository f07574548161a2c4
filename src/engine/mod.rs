//! Runs a plan on bit sets.
