//! What `repeated` can do to a game.
