/** Numbers and formulas, written as in the textbook. */

import { element } from "./dom.js";

const MOST_DIGITS = 9;

/**
 * Whether a number is a short decimal, which is then written in full.
 * @param {number} value
 */
export const isShort = (value) => Number(value.toPrecision(12)) === Number(value.toPrecision(MOST_DIGITS));

/** @param {number} value */
export function number(value) {
  const rounded = Number(value.toPrecision(isShort(value) ? MOST_DIGITS : 4));
  return (Math.abs(rounded) >= 1e12 ? rounded.toExponential() : String(rounded)).replaceAll("-", "−");
}

/** @param {number} value */
export const factor = (value) => (value < 0 ? `(${number(value)})` : number(value));

/** @param {number} value */
export const equals = (value) => `${isShort(value) ? "=" : "≈"} ${number(value)}`;

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");

/** @param {number} index counted from 0 */
export const subscript = (index) => [...String(index + 1)].map((digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]).join("");

/** @param {ArrayLike<number>} values */
export function vector(values) {
  const shown = Array.from({ length: values.length > 5 ? 3 : values.length }, (_, j) => number(values[j]));
  return values.length === 1 ? shown[0] : `(${shown.join(", ")}${values.length > 5 ? ", …" : ""})`;
}

/**
 * w·x + b with its numbers, such as 2x₁ + x₂ − 5.
 * @param {ArrayLike<number>} weights (w, b)
 */
export function affine(weights) {
  let text = "";
  for (let j = 0; j < weights.length; j++) {
    if (!weights[j]) continue;
    const name = j === weights.length - 1 ? "" : `x^{(${j + 1})}`;
    const size = Math.abs(weights[j]) === 1 && name ? "" : number(Math.abs(weights[j]));
    text += (weights[j] < 0 ? (text ? " − " : "−") : text ? " + " : "") + size + name;
  }
  return text || "0";
}

/**
 * Sets a formula: lone letters in italics, `_{…}` below the line and `^{…}` above.
 * @param {string} formula
 * @returns {HTMLElement}
 */
export function typeset(formula) {
  const parts = formula.split(/([_^]\{[^}]*\}|\de[+−]\d+|sign|tanh|exp|ln|[A-Za-zαηγθσ])/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.length === 1) return element("i", {}, part);
    if (part[1] !== "{") return part;
    return element(part[0] === "_" ? "sub" : "sup", {}, typeset(part.slice(2, -1)));
  });
  return element("span", { class: "maths" }, ...parts);
}
