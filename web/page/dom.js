// Makes elements. Text is only ever given to the browser as text.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * A function is a listener for the event of that name; `false` and `null` leave an attribute out.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Replaces an element's children. If the focus was among them, it goes to the child of the same name.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const nameOf = (/** @type {Element} */ control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const kept = children.flat().flatMap((child) => (child ? [child] : []));
  element.replaceChildren(...kept);
  if (focused && focused !== document.activeElement) {
    const buttons = [...element.querySelectorAll("button")];
    (buttons.find((other) => nameOf(other) === nameOf(focused)) ?? buttons[0])?.focus({ preventScroll: true });
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes or a class
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), typeof attributes === "string" ? { class: attributes } : attributes);
  return fill(element, ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {Child | Child[]} content
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(content, click, attributes = {}) {
  return html("button", { type: "button", click: () => click(), ...attributes }, content);
}

/**
 * One of the engine's drawings, as a picture that only decorates.
 * @param {string} drawing
 */
export function picture(drawing, className = "piece") {
  return html("img", { class: className, alt: "", src: `data:image/svg+xml,${encodeURIComponent(drawing)}` });
}

/**
 * The engine's words, which set names and source in backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {Attributes} attributes
 */
export function select(choices, chosen, attributes = {}) {
  const options = choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label));
  return html("select", attributes, options);
}

/**
 * Runs `work` once the calls have paused for so long.
 * @param {number} milliseconds
 * @param {() => unknown} work
 */
export function debounced(milliseconds, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function wantsMotion() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}
