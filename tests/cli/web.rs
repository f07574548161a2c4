//! `tittat web` and `tittat share`, without a browser.
