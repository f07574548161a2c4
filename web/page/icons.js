// The page's own icons, each one stroke on a square of 24.

import { button, html, svg } from "./dom.js";

const PATHS = {
  logo: "M9 4v16M15 4v16M4 9h16M4 15h16",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  first: "M17 6l-6 6 6 6M7 6v12",
  last: "M7 6l6 6-6 6M17 6v12",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h4",
  hint: "M10 20.5h4M9.5 17v-1.5C9.5 14 6.5 13 6.5 9.5a5.5 5.5 0 0111 0c0 3.5-3 4.5-3 6V17z",
  flip: "M8 19V5M4.5 8.5L8 5l3.5 3.5M16 5v14M12.5 15.5L16 19l3.5-3.5",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  die: "M7 4h10a3 3 0 013 3v10a3 3 0 01-3 3H7a3 3 0 01-3-3V7a3 3 0 013-3zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
};

/** @param {keyof PATHS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}

/**
 * A button with an icon, whose label is shown where there is room.
 * @param {keyof PATHS} name
 * @param {string} label
 * @param {() => unknown} click
 */
export function tool(name, label, click) {
  return button([icon(name), html("span", "label", label)], click, {
    class: "tool",
    "aria-label": label,
    title: label,
  });
}
