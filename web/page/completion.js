// Offers the words that fit where the caret is: as a word is typed, or on Ctrl-Space.

/** @import { Editor } from "./editor.js" */
/** @import { Completions, Rules } from "./messages.js" */

import { fill, html, set } from "./dom.js";
import { ask } from "./engine.js";

const MOST_SHOWN = 8;

/**
 * @param {Editor} editor
 * @param {() => Rules} rules as they are typed
 */
export function addCompletion(editor, rules) {
  const { field } = editor;
  const list = html("ul", {
    class: "completions",
    id: "completions",
    role: "listbox",
    "aria-label": "Completions",
    hidden: true,
  });
  /** @type {Completions} */
  let shown = { span: [0, 0], offers: [] };
  /** Enter takes an offer only once the arrows have been used, so that it still ends a line. */
  let [current, isBrowsing] = [0, false];
  editor.sheet.append(list);
  set(field, { "aria-autocomplete": "list", "aria-controls": "completions" });

  function draw() {
    const items = shown.offers.map(({ label, detail }, index) => {
      const pointerdown = (/** @type {Event} */ event) => [event.preventDefault(), accept(index)];
      const attributes = {
        id: `completion-${index}`,
        role: "option",
        "aria-selected": String(index === current),
        pointerdown,
      };
      return html("li", attributes, html("b", {}, label), html("span", "quiet", detail !== label && detail));
    });
    fill(list, items).hidden = items.length === 0;
    set(field, { "aria-activedescendant": items[current]?.id });
    if (list.hidden) return;
    const { left, top } = editor.placeOf(shown.span[0]);
    const room = editor.element.scrollLeft + editor.element.clientWidth - editor.sheet.offsetLeft - list.offsetWidth;
    list.style.left = `${Math.max(0, Math.min(left, room))}px`;
    list.style.top = `${top + 2}px`;
    list.scrollIntoView({ block: "nearest" });
  }

  function close() {
    shown = { ...shown, offers: [] };
    draw();
  }

  /** @param {number} index */
  function accept(index) {
    editor.replace(shown.span, shown.offers[index].insert);
  }

  /** @param {boolean} isAsked */
  async function offer(isAsked) {
    const [text, offset] = [editor.text, field.selectionStart];
    const { span, offers } = await ask("complete", { rules: rules(), offset });
    if (text !== editor.text || offset !== field.selectionStart || document.activeElement !== field) return;
    const typed = text.slice(span[0], offset).toLowerCase();
    const fitting = offers.filter(({ label }) => label.toLowerCase().startsWith(typed));
    const isWanted = isAsked || (typed.length > 0 && fitting.some(({ label }) => label.length > typed.length));
    shown = { span, offers: isWanted ? fitting.slice(0, MOST_SHOWN) : [] };
    [current, isBrowsing] = [0, isAsked];
    draw();
  }

  field.addEventListener("input", (event) => {
    close();
    if (event instanceof InputEvent && /^[\p{L}\p{N}_-]$/u.test(event.data ?? "")) offer(false);
  });
  field.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: shown.offers.length - 1 }[event.key];
    if (event.key === " " && event.ctrlKey) offer(true);
    else if (list.hidden) return;
    else if (step !== undefined) [current, isBrowsing] = [(current + step) % shown.offers.length, true];
    else if (event.key === "Tab" || (event.key === "Enter" && isBrowsing)) accept(current);
    else return close();
    event.preventDefault();
    draw();
  });
  set(field, { blur: close, pointerdown: close });
}
