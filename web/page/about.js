// The rules in words.

/** @import { Game } from "./game.js" */

import { fill, html, prose } from "./dom.js";
import { ask } from "./engine.js";

/** @param {{ heading: string, lines: string[] }} section */
function section({ heading, lines }) {
  if (!heading) return lines.map((line) => html("p", "lead", line));
  return [
    html("h3", {}, heading),
    html(
      "ul",
      {},
      lines.map((line) => html("li", {}, prose(line))),
    ),
  ];
}

/** @param {Game} game */
export function aboutPanel(game) {
  const panel = html("div", { class: "panel about", tabindex: 0 });
  let told = "";
  async function show() {
    const { table, view } = game;
    const subject = JSON.stringify([table.rules, table.options, table.pieRule, view?.title]);
    if (!view || subject === told) return;
    told = subject;
    const sections = await ask("about", { table });
    if (subject === told) fill(panel, sections.flatMap(section));
  }
  game.on("view", show);
  return panel;
}
