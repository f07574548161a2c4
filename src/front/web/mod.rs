//! The page for browsers: the messages behind it, and the two ways to carry them.
