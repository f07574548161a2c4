// What the page points out on top of the engine's drawing: picks, targets, hints and values.

/** @import { Drawing } from "./drawing.js" */
/** @import { Game } from "./game.js" */
/** @import { Offer, Worth } from "./messages.js" */
/** @import { Picking } from "./picking.js" */

import { set, svg } from "./dom.js";

/**
 * Each cell's own shape again, in the style of a class.
 * @param {Drawing} drawing
 * @param {Iterable<string>} cells
 * @param {string} className
 */
export function outlines(drawing, cells, className) {
  return [...new Set(cells)].flatMap((cell) => {
    const shape = drawing.sites.get(cell)?.shape;
    if (!shape) return [];
    const copy = document.createElementNS(shape.namespaceURI, shape.tagName);
    for (const name of ["points", "cx", "cy", "r", "x", "y", "width", "height", "d"])
      set(copy, { [name]: shape.getAttribute(name) });
    return [set(copy, { class: className })];
  });
}

/**
 * The best that can come of picking each cell next.
 * @param {Picking} picking
 * @param {Worth[]} worths the best first
 */
function bestByCell(picking, worths) {
  /** @type {Map<string, string[]>} */
  const cellsOf = new Map();
  const targets = picking.targets;
  const isAlone = picking.origins.size === 1 && targets.size > 0;
  /** @type {(offer: Offer, cell: string) => unknown} */
  const add = (offer, cell) => cellsOf.set(offer.step, [...(cellsOf.get(offer.step) ?? []), cell]);
  for (const [cell, offers] of targets) {
    // A set has its value on its middle cell, or the board would be lost under them.
    for (const offer of offers)
      if (picking.cells.length > 0 || offer.to[offer.to.length >> 1] === cell) add(offer, cell);
  }
  for (const { offer, from } of isAlone ? [] : picking.candidates) for (const cell of from) add(offer, cell);
  /** @type {Map<string, Worth>} */
  const best = new Map();
  for (const worth of worths.toReversed()) for (const cell of cellsOf.get(worth.step) ?? []) best.set(cell, worth);
  return best;
}

/**
 * @param {Drawing} drawing
 * @param {string} cell
 * @param {Worth} worth
 */
function badge(drawing, cell, { label, tone, isProven }) {
  const { x, y } = drawing.centre(cell);
  const width = Math.max(22, 8 + 7.5 * label.length);
  return svg(
    "g",
    { class: `badge upright ${tone} ${isProven ? "proven" : "estimated"}` },
    svg("rect", { x: x - width / 2, y: y - 9.5, width, height: 19, rx: 9.5 }),
    svg("text", { x, y: y + 4 }, label),
  );
}

/**
 * @param {Drawing} drawing
 * @param {Game} game
 * @param {Picking} picking
 */
export function marks(drawing, game, picking) {
  const cells = game.view?.cells ?? {};
  const hinted = game.offers.find((offer) => offer.step === game.marks.hinted);
  const values = bestByCell(picking, game.marks.worths);
  const isPicking = picking.cells.length > 0 || picking.piece !== null;
  const isSingle = (/** @type {Offer} */ offer) => offer.to.length === 1;
  let targets = [...picking.targets].flatMap(([cell, offers]) => (isPicking || offers.some(isSingle) ? [cell] : []));
  // Where any empty cell will do, marking them all would say nothing.
  if (!isPicking && Object.keys(cells).every((cell) => cells[cell] || targets.includes(cell))) {
    targets = targets.filter((cell) => cells[cell]);
  }
  const spot = (/** @type {string} */ cell, /** @type {string} */ className) => {
    const { x, y } = drawing.centre(cell);
    return svg("circle", { class: className, cx: x, cy: y, r: className === "dot" ? 5 : 19.5 });
  };
  const origins = [...picking.origins];
  return [
    ...outlines(drawing, game.marks.lit, "lit"),
    ...outlines(drawing, hinted ? [...hinted.from, ...hinted.to] : [], "hinted"),
    ...outlines(drawing, picking.cells, "picked"),
    ...(isPicking || origins.length <= 4 ? origins : []).map((cell) => spot(cell, "ring movable")),
    ...targets.filter((cell) => !values.has(cell)).map((cell) => spot(cell, cells[cell] ? "ring" : "dot")),
    ...[...values].map(([cell, worth]) => badge(drawing, cell, worth)),
  ];
}
