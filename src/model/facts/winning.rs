//! Which sets of cells win.
