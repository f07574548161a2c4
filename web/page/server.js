// Carries messages to `tittat web`. While the server is away they wait, and the page says so.

/** @import { Carrier, Reply } from "./messages.js" */

import { pause } from "./dom.js";
import { showBanner } from "./notices.js";

const GONE =
  "The tittat server is not answering. Your game and edits are kept in this browser, and the rules can still be downloaded.";
const HEARTBEAT = 2000;

/**
 * @param {object} message
 * @returns {Promise<Reply>}
 */
async function send(message) {
  for (;;) {
    const reply = await post(message).catch(() => null);
    showBanner(reply ? "" : GONE);
    if (reply) return reply;
    await pause(HEARTBEAT);
  }
}

/**
 * @param {object} message
 * @returns {Promise<Reply | null>}
 */
async function post(message, keepalive = false) {
  const headers = { "Content-Type": "application/json" };
  // A stricter policy would hide the origin from the server, which demands it.
  const referrerPolicy = "same-origin";
  const response = await fetch("ask", {
    method: "POST",
    headers,
    body: JSON.stringify(message),
    keepalive,
    referrerPolicy,
  });
  if (response.ok) return response.json();
  return response.status === 413 ? { error: await response.text() } : null;
}

/** @returns {Carrier} */
export function serverCarrier() {
  /** @type {Set<() => void>} */
  const running = new Set();
  addEventListener("pagehide", () => {
    for (const stop of running) stop();
  });
  (async () => {
    for (;;) await pause(HEARTBEAT).then(() => send({ ask: "ping" }));
  })();
  return {
    send,
    start(message) {
      const search = crypto.randomUUID();
      const stop = () => void post({ ask: "stop", search }, true).catch(() => null);
      running.add(stop);
      return { reply: send({ ...message, search }).finally(() => running.delete(stop)), stop };
    },
  };
}
