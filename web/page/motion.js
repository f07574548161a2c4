// Shows a move happening, by comparing the drawings before and after it.

/** @import { Drawing } from "./drawing.js" */
/** @import { View } from "./messages.js" */

import { set } from "./dom.js";

const TIMING = /** @type {const} */ ({ duration: 220, easing: "ease-out", fill: "backwards" });

/**
 * @param {{ view: View, drawing: Drawing }} before
 * @param {{ view: View, drawing: Drawing }} after
 * @param {boolean} slides unless the piece was carried there by hand
 */
export function animate(before, after, slides) {
  const { from, to } = after.view.last;
  const changed = [...after.drawing.sites.keys()].filter((cell) => before.view.cells[cell] !== after.view.cells[cell]);
  const isJourney = from.length === to.length && from.some((cell) => changed.includes(cell));
  for (const cell of changed) {
    const [old, pile] = [before, after].map(({ drawing }) => drawing.sites.get(cell)?.pile);
    const origin = isJourney ? from[to.indexOf(cell)] : undefined;
    if (origin) {
      const [start, end] = [origin, cell].map((site) => after.drawing.centre(site));
      if (slides) pile?.animate({ translate: [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"] }, TIMING);
    } else if (!from.includes(cell)) {
      pile?.animate({ opacity: [0, 1], scale: [0.7, 1] }, { ...TIMING, delay: to.includes(cell) ? 0 : 120 });
    }
    if (old && pile && before.view.cells[cell] && !from.includes(cell)) {
      pile.before(set(old, { "data-pile": null, class: "leaving" }));
      old.animate({ opacity: [1, 0] }, { ...TIMING, delay: 120 }).onfinish = () => old.remove();
    }
  }
}
