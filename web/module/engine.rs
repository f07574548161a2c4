//! The engine as a worker sees it. `web/page/worker.js` is the other end.

#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(reply: &str);
}

/// Posts the reply to a message, after any that a search gives on its way.
#[wasm_bindgen]
pub fn answer(message: &str) {
    tittat::answer_the_page(message, &post_message);
}
