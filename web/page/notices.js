// Passing remarks at the foot of the page, the banner at its head, and dialogs.

import { button, fill, html, prose } from "./dom.js";
import { tool } from "./icons.js";

const toasts = html("div", { class: "toasts", role: "status" });
const banner = html("div", { class: "banner", role: "alert" });

export function noticeAreas() {
  return [banner, toasts];
}

/**
 * @param {string} text
 * @param {[label: string, action: () => unknown]} [offer]
 */
export function toast(text, offer) {
  const note = html("div", "toast", html("span", {}, prose(text)));
  if (offer) note.append(button(offer[0], () => [note.remove(), offer[1]()]));
  note.append(tool("close", "Dismiss", () => note.remove()));
  fill(toasts, note);
  setTimeout(() => note.remove(), 5000 + 50 * text.length);
}

export function clearToasts() {
  fill(toasts);
}

/** @param {string} text or nothing, to take the banner down */
export function showBanner(text) {
  if (banner.textContent !== text) fill(banner, text);
}

/**
 * @param {string} title
 * @param {Node} content
 */
export function dialog(title, content, className = "") {
  const box = html("dialog", { class: className, "aria-label": title });
  box.addEventListener("close", () => box.remove());
  const close = tool("close", "Close", () => box.close());
  document.body.append(fill(box, html("header", {}, html("h2", {}, title), close), content));
  box.showModal();
  return box;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
