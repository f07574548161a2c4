//! A game in progress: undo, save and load.
