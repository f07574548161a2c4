// A text field with colours and underlines: a transparent textarea, laid over a painted copy of its text.

import { fill, html } from "./dom.js";

/** @typedef {[start: number, end: number, className: string]} Stretch */

/** Beyond this many characters the text goes unpainted, so that typing stays quick. */
const LONGEST_PAINTED = 60_000;

/**
 * Moves stretches along with an edit, until the engine has sent new ones.
 * @param {Stretch[]} stretches
 * @param {string} before
 * @param {string} after
 * @returns {Stretch[]}
 */
function shifted(stretches, before, after) {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const moved = (/** @type {number} */ offset) =>
    offset < same ? offset : Math.max(same, offset + after.length - before.length);
  return stretches.map(([start, end, className]) => [moved(start), moved(end), className]);
}

export class Editor {
  field = html("textarea", {
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    wrap: "off",
    "aria-label": "Rule file",
  });
  #paint = html("pre", { "aria-hidden": "true" });
  #numbers = html("pre", { class: "numbers", "aria-hidden": "true" });
  sheet = html("div", "sheet", this.#paint, this.field);
  element = html("div", "editor", this.#numbers, this.sheet);
  /** @type {{ colours: Stretch[], underlines: Stretch[] }} */
  #layers = { colours: [], underlines: [] };
  #painted = "";

  /** @param {string} text */
  constructor(text) {
    this.field.value = text;
    this.field.addEventListener("input", () => this.paint({}));
    this.field.addEventListener("scroll", () => this.field.scrollTo(0, 0));
    this.paint({});
  }

  get text() {
    return this.field.value;
  }

  /** @param {{ colours?: Stretch[], underlines?: Stretch[] }} layers for the present text */
  paint(layers) {
    const text = this.text;
    const { colours, underlines } = this.#layers;
    const follow = (/** @type {Stretch[]} */ old) => (text === this.#painted ? old : shifted(old, this.#painted, text));
    this.#layers = { colours: follow(colours), underlines: follow(underlines), ...layers };
    this.#painted = text;
    fill(
      this.#numbers,
      text
        .split("\n")
        .map((_, index) => index + 1)
        .join("\n"),
    );
    if (text.length > LONGEST_PAINTED) return void fill(this.#paint, `${text}\n`);
    const classes = new Array(text.length).fill("");
    for (const [start, end, className] of [...this.#layers.colours, ...this.#layers.underlines]) {
      for (let at = start; at < Math.min(end, text.length); at++) classes[at] += ` ${className}`;
    }
    const spans = document.createDocumentFragment();
    for (let start = 0, end = 1; start < text.length; start = end++) {
      while (end < text.length && classes[end] === classes[start]) end++;
      spans.append(html("span", { class: classes[start].trim() || null, "data-start": start }, text.slice(start, end)));
    }
    fill(this.#paint, spans, "\n");
  }

  /**
   * Replaces some text in a way that the browser can undo.
   * @param {[number, number]} span
   * @param {string} text
   */
  replace([start, end], text) {
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(start, end);
    if (document.activeElement === this.field && document.execCommand("insertText", false, text)) return;
    this.field.setRangeText(text, start, end, "end");
    this.field.dispatchEvent(new Event("input"));
  }

  /**
   * Takes a text from elsewhere, without taking the focus.
   * @param {string} text
   */
  load(text) {
    const caret = this.field.selectionStart;
    this.field.value = text;
    this.field.setSelectionRange(caret, caret);
    this.field.dispatchEvent(new Event("input"));
  }

  /** @param {[number, number]} span */
  select([start, end]) {
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(start, end);
    this.element.scrollTop = this.placeOf(start).top - this.element.clientHeight / 3;
  }

  /**
   * Where the coloured word under a point of the window begins.
   * @param {MouseEvent} event
   */
  offsetAt({ clientX, clientY }) {
    const word = document.elementsFromPoint(clientX, clientY).find((hit) => hit.matches("[data-start][class]"));
    return word && Number(word.getAttribute("data-start"));
  }

  /**
   * The foot of a character, within the sheet.
   * @param {number} offset
   */
  placeOf(offset) {
    const span = [...this.#paint.children].findLast((child) => Number(child.getAttribute("data-start")) <= offset);
    if (!span?.firstChild) return { left: 0, top: 0 };
    const range = new Range();
    const within = offset - Number(span.getAttribute("data-start"));
    const length = span.textContent?.length ?? 0;
    range.setStart(span.firstChild, Math.min(within, length));
    range.setEnd(span.firstChild, Math.min(within + 1, length));
    const [box, sheet] = [range.getBoundingClientRect(), this.sheet.getBoundingClientRect()];
    return { left: box.left - sheet.left, top: box.bottom - sheet.top };
  }
}
