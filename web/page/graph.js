// The graph of a game's fortunes.

/** @import { Game } from "./game.js" */
/** @import { Fortune, Review } from "./messages.js" */

import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 140, 18];
/** Tell the lines of three or more players apart without their colours. */
const DASHES = ["", "6 3", "2 3", "8 3 2 3"];

/**
 * With two players it is one line, between a win for the first and a win for the second. With more, each has their own.
 * @param {Game} game
 * @param {Review} review
 */
export function fortunesGraph(game, { fortunes, thrownAt }) {
  const { players = [], line = [] } = game.view ?? {};
  const isDuel = players.length === 2;
  const x = (/** @type {number} */ at) => 8 + ((WIDTH - 16) * at) / Math.max(1, line.length);
  const y = (/** @type {Fortune} */ { player, score }) =>
    MARGIN + (HEIGHT - 2 * MARGIN) * (isDuel && player === 1 ? score : 1 - score);
  const series = isDuel ? [fortunes] : players.map((_, index) => fortunes.filter(({ player }) => player === index));
  const lines = series.map((own, index) => {
    const points = own.map((fortune) => `${x(fortune.at + 1)},${y(fortune)}`).join(" ");
    return svg("polyline", { class: "fortune", points, "stroke-dasharray": DASHES[index % DASHES.length] });
  });
  const dots = fortunes.map((fortune) => {
    const isThrow = fortune.at === thrownAt;
    const className = `${fortune.isProven ? "proven" : "estimated"}${isThrow ? " thrown" : fortune.mistake ? " slip" : ""}`;
    const r = isThrow ? 5.5 : fortunes.length > 40 && !fortune.mistake ? 1.5 : 3;
    return svg(
      "circle",
      { class: className, cx: x(fortune.at + 1), cy: y(fortune), r },
      svg("title", {}, fortune.words),
    );
  });
  const names = isDuel ? players.map(({ name }) => `${name} wins`) : ["wins", "loses"];
  const click = (/** @type {MouseEvent} */ event) => {
    const { left, width } = graph.getBoundingClientRect();
    game.goTo(Math.round(((((event.clientX - left) / width) * WIDTH - 8) / (WIDTH - 16)) * line.length));
  };
  const graph = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The fortunes of the game, move by move",
      click,
    },
    svg("path", {
      class: "level",
      d: [MARGIN, HEIGHT / 2, HEIGHT - MARGIN].map((level) => `M0 ${level}H${WIDTH}`).join(""),
    }),
    svg("path", { class: "now", d: `M${x(game.at)} ${MARGIN}V${HEIGHT - MARGIN}` }),
    svg("text", { x: 6, y: 12 }, names[0]),
    svg("text", { x: 6, y: HEIGHT - 5 }, names[1]),
    lines,
    dots,
  );
  const key = players.map(({ name }, index) =>
    html(
      "span",
      {},
      svg(
        "svg",
        { viewBox: "0 0 24 6", width: 24 },
        svg("path", { class: "fortune", d: "M0 3H24", "stroke-dasharray": DASHES[index % DASHES.length] }),
      ),
      ` ${name} `,
    ),
  );
  return html(
    "figure",
    {},
    graph,
    html("figcaption", "quiet", isDuel ? [] : key, "Solid points are proved, hollow ones estimated."),
  );
}
