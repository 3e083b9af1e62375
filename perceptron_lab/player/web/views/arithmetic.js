/** This step's test and update with the numbers put in, and a sentence on what happened. */

import { element, fill } from "../dom.js";
import { linearScore, tidy } from "../models.js";
import { equals, factor, number, typeset, vector } from "../notation.js";
import { hasEnded, sentence } from "../sentences.js";
import { pickButtons } from "./picking.js";

/**
 * @typedef {import("../run.js").Run} Run
 * @typedef {import("../run.js").Moment} Moment
 * @typedef {[string, ...string[]]} Equation a left side, and what follows it line by line
 */

const MOST_TERMS = 3;

/** @type {import("./index.js").MakeView} */
export function arithmetic(player, run, spec) {
  const { say, clock } = player;
  const working = element("div", { class: "working", tabindex: 0, role: "group", "aria-label": say("arithmetic") });
  const root = element(
    "div",
    { class: spec.brief ? "arithmetic brief" : "arithmetic" },
    working,
    spec.pickable && player.host.send && pickButtons(player, run),
  );
  /**
   * @param {string} heading
   * @param {Equation[]} equations
   */
  const block = (heading, equations) =>
    equations.length > 0 &&
    element(
      "div",
      { class: "block", "data-block": heading },
      element("span", { class: "heading" }, say(heading)),
      element("div", {}, ...equations.map((parts) => element("div", { class: "equation" }, ...parts.map(typeset)))),
    );
  let shown = "";
  return {
    root,
    draw() {
      const moment = clock.momentOf(run);
      const key = `${moment.check} ${moment.event}`;
      if (key === shown) return;
      shown = key;
      const { event, step, row } = moment;
      const isUpdate = event === "update" || event === "asking";
      const before = event === "update" ? step - 1 : step;
      const said = !spec.silent && sentence(run, moment, say);
      fill(
        working,
        row >= 0 && block("test", [test(run, before, row, isUpdate, spec.brief)]),
        isUpdate
          ? block("update", update(run, before, row, event === "asking", spec.brief))
          : block(event === "start" ? "start" : "now", state(run, step)),
        ...(spec.brief ? [] : run.data.companions.map((other) => companionLine(run, other, moment, say))),
        said &&
          !((spec.brief || event === "end") && hasEnded(run, moment)) &&
          element("p", { class: "sentence" }, said),
        hasEnded(run, moment) &&
          !spec.silent &&
          run.data.ending &&
          element("p", { class: `ending ${run.data.stop}` }, run.data.ending),
      );
    },
  };
}

/**
 * @param {Run} run
 * @param {import("../run.js").Companion} companion
 * @param {Moment} moment
 * @param {import("../player.js").Say} say
 */
function companionLine(run, companion, moment, say) {
  const weights = run.companionAt(companion, moment);
  const values = typeset(`w = ${vector(weights.subarray(0, -1))},  b = ${number(weights[run.size])}`);
  const count = run.data.y.filter((_, row) =>
    run.isMistake(row, linearScore(weights, run.data.X, row * run.size)),
  ).length;
  const errors = !run.data.rowNumbers && ` · ${say("errors", { count })}`; // a sample would give a wrong count
  return element("p", { style: `color:var(--${companion.colour})` }, `${companion.name} `, values, errors);
}

/**
 * @param {Run} run
 * @param {number} step
 * @returns {Equation[]}
 */
function state(run, step) {
  const { model, y, eta } = run.data;
  const b = `b ${equals(run.biasAt(step))}`;
  if (model === "network") return [[`v = ${vector(run.networkAt(step).output.subarray(0, -1))},`, b]];
  if (model === "multiclass")
    return run
      .classWeightsAt(step)
      .slice(0, 4)
      .map((weights, c) => [`ŵ_{${c + 1}} = ${vector(weights)}`]);
  if (run.isDual)
    return [
      [`α = ${vector(Array.from(y.subarray(0, 6), (_, row) => run.alpha(step, row)))},`, `${b},`, `η = ${number(eta)}`],
    ];
  return [[`w = ${vector(run.weightsAt(step).subarray(0, -1))},`, `${b},`, `η = ${number(eta)}`]];
}

/**
 * @param {Run} run
 * @param {number} step
 * @param {number} row
 * @param {boolean} isMistake as the core recorded it
 * @param {boolean} [brief]
 * @returns {Equation}
 */
function test(run, step, row, isMistake, brief) {
  const { model, bias, algorithm, eta, y } = run.data;
  const i = run.index(row) + 1;
  const score = run.score(step, row);
  const margin = model === "multiclass" ? score : run.sign(row) * score;
  const verdict = margin ? (isMistake ? " < 0" : " > 0") : isMistake ? " ≤ 0" : "";
  const result = `${equals(margin)}${run.data.tieIsMistake.every(Boolean) && isMistake ? " ≤ 0" : verdict}`;
  if (model === "multiclass") {
    const own = linearScore(run.classWeightsAt(step)[y[row]], run.point(row), 0, true);
    return [
      `s_{${y[row] + 1}} − s_{r}`,
      `= ${number(own)} − ${factor(tidy(own - score, Math.abs(own) + Math.abs(score)))}`,
      result,
    ];
  }
  const b = run.biasAt(step);
  const terms = run.isDual ? [...run.tallyAt(step).keys()].filter((j) => run.tally[j]) : [...run.point(row).keys()];
  /** @param {number} j */
  const product = (j) =>
    run.isDual
      ? `${number(eta * Math.abs(run.tally[j]))}×${factor(run.sign(j))}×${factor(run.gram(j, row))}`
      : `${factor(run.weightsAt(step)[j])}×${factor(run.point(row)[j])}`;
  const sum =
    terms.length > MOST_TERMS
      ? number(tidy(score - b, Math.abs(score) + Math.abs(b)))
      : terms.map(product).join(" + ") || "0";
  const inner = run.isDual
    ? `Σα_{j}y_{j}${algorithm === "kernel" ? `K(x_{j}, x_{${i}})` : `G_{j${i > 9 ? "," : ""}${i}}`}`
    : `w·x_{${i}}`;
  const numbers = `= ${factor(run.sign(row))}×(${sum}${bias ? ` ${b < 0 ? "−" : "+"} ${number(Math.abs(b))}` : ""})`;
  const formula = `y_{${i}}(${inner}${bias ? " + b" : ""})`;
  return brief ? [formula, result] : [formula, numbers, result];
}

/**
 * @param {Run} run
 * @param {number} step before the update
 * @param {number} row
 * @param {boolean} withheld
 * @param {boolean} [brief]
 * @returns {Equation[]}
 */
function update(run, step, row, withheld, brief) {
  const { model, bias, algorithm, eta, y } = run.data;
  const i = row < 0 ? "i" : run.index(row) + 1;
  /**
   * @param {string} rule
   * @param {string} numbers
   * @param {string} result
   * @returns {Equation}
   */
  const line = (rule, numbers, result) =>
    withheld ? [rule, "= ?"] : numbers && !brief ? [rule, `= ${numbers}`, result] : [rule, result];
  if (model === "network") return [["θ ← θ − η∇L"], ...(withheld ? [] : state(run, step + 1))];
  if (model === "multiclass") {
    const [before, after] = [run.classWeightsAt(step), run.classWeightsAt(step + 1)];
    const moved = [...after.keys()].filter((c) => String(before[c]) !== String(after[c]));
    return moved
      .slice(0, 4)
      .map((c) =>
        line(`ŵ_{${c + 1}} ← ŵ_{${c + 1}} ${c === y[row] ? "+" : "−"} ηx̂_{${i}}`, "", `= ${vector(after[c])}`),
      );
  }
  const change = row < 0 ? "" : ` + ${number(eta)}×${factor(run.sign(row))}`;
  const [w, nextW] = [step, step + 1].map((at) => vector(run.weightsAt(at).subarray(0, -1)));
  const sum = algorithm === "batch" ? "Σ" : "";
  const [wRule, bRule] =
    algorithm === "logistic"
      ? ["w ← w − η∂L/∂w", "b ← b − η∂L/∂b"]
      : [`w ← w + η${sum}y_{${i}}x_{${i}}`, `b ← b + η${sum}y_{${i}}`];
  const first = run.isDual
    ? line(
        `α_{${i}} ← α_{${i}} + η`,
        `${number(run.alpha(step, row))} + ${number(eta)}`,
        equals(run.alpha(step + 1, row)),
      )
    : line(
        wRule,
        change && run.size <= 5
          ? `${w}${change}×${run.size > 1 ? vector(run.point(row)) : factor(run.point(row)[0])}`
          : "",
        `= ${nextW}`,
      );
  return bias
    ? [first, line(bRule, change && `${number(run.biasAt(step))}${change}`, equals(run.biasAt(step + 1)))]
    : [first];
}
