//! The page for browsers: the messages behind it, and the two ways to carry them. Its own source is in `web/`.
//!
//! The page keeps the state of a game, and sends all of it with each question. So an engine holds nothing that
//! matters, and one that is stopped or restarted loses nothing.

mod desk;
#[cfg(feature = "system")]
pub(crate) mod document;
mod editor;
mod gallery;
mod keeping;
mod messages;
#[cfg(feature = "system")]
pub(crate) mod module;
mod offers;
#[cfg(feature = "system")]
pub(crate) mod server;
mod sitting;
mod study;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use table::{RuleFile, Table};

/// Answers one message of the page that `tittat share` writes. `post` gets what a search has so far, and then the reply.
#[cfg(feature = "page")]
pub(crate) fn answer_the_page(message: &str, post: &dyn Fn(&str)) {
    use std::cell::RefCell;

    /// A browser may run several workers, on a small telephone.
    const MEMORY: usize = 96 << 20;
    thread_local!(static DESK: RefCell<desk::Desk> = RefCell::default());

    let budget = crate::search::Budget { memory_bytes: MEMORY, ..Default::default() };
    let so_far = |answer| post(&serde_json::json!({ "soFar": answer }).to_string());
    let host = messages::Host { file: None, budget, recall: Default::default(), so_far: &so_far };
    let answer = messages::read(message).and_then(|it| DESK.with_borrow_mut(|desk| messages::answer(&it, desk, &host)));
    post(&messages::reply(answer));
}
