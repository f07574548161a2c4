//! Typed rules to a plan for the engine.
