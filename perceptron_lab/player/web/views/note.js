/** Lines of text and formulas that stand still beside a plot. */

import { element } from "../dom.js";
import { typeset } from "../notation.js";

/** @type {import("./index.js").MakeView} */
export function note(_player, _run, spec) {
  const line = (/** @type {{text?: string, formula?: string}} */ { text, formula }) =>
    element("p", {}, formula && typeset(formula), formula && text && "  ", text);
  return { root: element("div", { class: "note", tabindex: 0 }, ...spec.lines.map(line)), draw() {} };
}
