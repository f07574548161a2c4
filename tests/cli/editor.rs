//! The formatter and the language server.

mod flat;
mod fmt;
mod lsp;
