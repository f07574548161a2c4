// The shipped games by family, after those that were begun in this browser.

/** @import { Shelf } from "./messages.js" */

import { button, fill, html, picture } from "./dom.js";
import { ask, boot } from "./engine.js";
import { openFile } from "./files.js";
import { icon, tool } from "./icons.js";
import { toast } from "./notices.js";
import { invent } from "./routes.js";
import { forget, keep, keptIds, recall } from "./store.js";

/** @type {Promise<Shelf[]> | undefined} */
let shelves;
/** @type {Map<string, Promise<string>>} */
const pictures = new Map();

/** A picture costs a short game, so each waits until it is nearly in sight. */
const inSight = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      const name = target.getAttribute("data-name") ?? "";
      inSight.unobserve(target);
      if (!pictures.has(name)) pictures.set(name, ask("picture", { name }));
      pictures.get(name)?.then((drawing) => fill(target, picture(drawing, "")));
    }
  },
  { rootMargin: "400px" },
);

/** @param {Shelf["games"][number]} game */
function card({ name, title, summary }) {
  const frame = html("div", { class: "frame", "data-name": name });
  inSight.observe(frame);
  return html("a", { class: "card", href: `#play/${name}` }, frame, html("h3", {}, title), html("p", {}, summary));
}

/** @param {string} id */
function ownGame(id) {
  const kept = recall(id);
  if (!kept) return null;
  const remove = tool("close", `Remove ${kept.table.rules.name}`, () => {
    forget(id);
    item.hidden = true;
    toast("Removed.", ["Undo", () => [keep(id, kept), item.removeAttribute("hidden")]]);
  });
  const item = html("li", {}, html("a", { href: `#${id}` }, `${kept.table.rules.name}.tat`), remove);
  return item;
}

export async function gallery() {
  document.title = "tittat";
  inSight.disconnect();
  shelves ??= ask("gallery", {});
  const sections = (await shelves).map(({ family, games }) =>
    html("section", {}, html("h2", {}, family), html("div", "cards", games.map(card))),
  );
  const given = boot.game && html("li", {}, html("a", { href: "#" }, `${boot.game.table.rules.name}.tat`));
  const own = [given, ...keptIds("own/").map(ownGame)].filter(Boolean);
  const nothing = html("p", { class: "quiet", hidden: true }, "No game has those words.");

  const search = html("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game" });
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const section of sections) {
      const cards = [...section.querySelectorAll("a")];
      for (const one of cards) one.hidden = !one.textContent?.toLowerCase().includes(wanted);
      section.hidden = cards.every((one) => one.hidden);
    }
    nothing.hidden = sections.some((section) => !section.hidden);
  });

  const heading = html(
    "header",
    {},
    html("h1", {}, icon("logo"), "tittat"),
    html("p", {}, "Play a board game, change its rules, or invent your own."),
    html(
      "div",
      "row",
      button([icon("plus"), "Invent a game"], invent, { class: "primary" }),
      button("Open a file…", () => openFile(null)),
      search,
    ),
  );
  const yours = own.length > 0 && html("section", {}, html("h2", {}, "Your games"), html("ul", "own", own));
  return html("main", "gallery", heading, yours, sections, nothing);
}
