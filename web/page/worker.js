// What runs in a worker. It is started from its own source text, so it can use nothing from outside itself.

/**
 * Takes the compiled module, and then one message at a time. `web/module/engine.rs` posts the replies.
 * @param {{ initSync(given: { module: WebAssembly.Module }): void, answer(message: string): void }} engine
 */
export function work(engine) {
  self.onmessage = ({ data }) => (typeof data === "string" ? engine.answer(data) : engine.initSync({ module: data }));
}
