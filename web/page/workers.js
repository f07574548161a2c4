// Carries messages to the engine as WebAssembly: one worker for quick answers, and one for each search.
// A page from a file cannot share memory with a worker, so a search is stopped by ending its worker.

/** @import { Carrier, Reply } from "./messages.js" */

import { unpack } from "./packing.js";
import { work } from "./worker.js";

const LARGEST_MODULE = 64 << 20;
const FAILED = "The engine could not go on: this may be more than a browser has room for.";

/**
 * @param {{ loader: string, packed: string }} module
 * @returns {Carrier}
 */
export function workerCarrier({ loader, packed }) {
  const compiled = unpack(packed, LARGEST_MODULE).then((bytes) => WebAssembly.compile(bytes));
  const script = URL.createObjectURL(new Blob([loader, `;(${work})(wasm_bindgen);`], { type: "text/javascript" }));

  /**
   * Has an idle worker answer, or a new one.
   * @param {Worker[]} idle
   * @param {object} message
   * @param {AbortSignal} [stop]
   * @returns {Promise<Reply | null>}
   */
  async function run(idle, message, stop) {
    const module = await compiled;
    if (stop?.aborted) return null;
    const known = idle.pop();
    const worker = known ?? new Worker(script);
    if (!known) worker.postMessage(module);
    return new Promise((resolve) => {
      /** @type {Reply | null} */
      let latest = null;
      const end = (/** @type {Reply | null} */ reply) => [worker.terminate(), resolve(reply)];
      const stopped = () => end(latest);
      stop?.addEventListener("abort", stopped);
      worker.onerror = (event) => [event.preventDefault(), end({ error: FAILED })];
      worker.onmessage = ({ data }) => {
        latest = JSON.parse(data);
        if (stop?.aborted || (latest && "soFar" in latest)) return;
        stop?.removeEventListener("abort", stopped);
        idle.push(worker);
        resolve(latest);
      };
      worker.postMessage(JSON.stringify(message));
    });
  }

  const [quick, searching] = /** @type {Worker[][]} */ ([[], []]);
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  return {
    send(message) {
      const reply = queue.then(async () => (await run(quick, message)) ?? { error: FAILED });
      queue = reply;
      return reply;
    },
    start(message) {
      const control = new AbortController();
      return { reply: run(searching, message, control.signal), stop: () => control.abort() };
    },
  };
}
