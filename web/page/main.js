// Shows the screen that the address names.

import { fill, html } from "./dom.js";
import { gallery } from "./gallery.js";
import { Game } from "./game.js";
import { clearToasts, messageOf, noticeAreas, toast } from "./notices.js";
import { resolve } from "./routes.js";
import { gameScreen } from "./screen.js";

const root = html("div", "root", html("p", "loading", "Setting out the pieces…"));
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  clearToasts();
  const found = await resolve(location.hash.slice(1)).catch((error) => toast(messageOf(error)));
  const screen = found ? gameScreen(new Game(found.id, found.kept, signal)) : await gallery();
  if (signal.aborted) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(root, screen);
  scrollTo(0, 0);
}

document.body.prepend(...noticeAreas(), root);
addEventListener("hashchange", show);
// Whatever the engine refuses, and nobody has a better place for, is told here.
addEventListener("unhandledrejection", (event) => [event.preventDefault(), toast(messageOf(event.reason))]);
show();
