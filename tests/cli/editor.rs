//! The formatter and the language server.

mod fmt;
mod lsp;
