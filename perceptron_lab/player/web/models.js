/** Evaluating a recorded model at a point. Nothing here learns. */

/** @typedef {ArrayLike<number>} Numbers */

/** @type {Record<string, (z: number) => number>} */
export const ACTIVATIONS = {
  tanh: Math.tanh,
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
  relu: (z) => Math.max(z, 0),
};

/**
 * A sum whose terms have this total size, without the rounding noise in its last places.
 * @param {number} sum
 * @param {number} size
 */
export function tidy(sum, size) {
  const digits = 14 - Math.ceil(Math.log10(size)) + Math.ceil(Math.log10(Math.abs(sum)));
  return digits >= 1 ? Number(sum.toPrecision(Math.min(digits, 15))) : 0;
}

/**
 * w·x + b for the point that starts at `at`. The weights are exact, so a sum that is all noise is a tie.
 * @param {Numbers} weights (w, b)
 * @param {Numbers} points
 */
export function linearScore(weights, points, at = 0, tidied = false) {
  const last = weights.length - 1;
  let sum = weights[last];
  let size = Math.abs(sum);
  for (let j = 0; j < last; j++) {
    const term = weights[j] * points[at + j];
    sum += term;
    size += Math.abs(term);
  }
  if (Math.abs(sum) <= 1e-14 * size) return 0;
  return tidied ? tidy(sum, size) : sum;
}

/**
 * One layer's (w, b) rows from a flat list.
 * @param {Float64Array} weights
 * @param {number} units
 * @param {number} inputs
 */
export const layer = (weights, units, inputs) =>
  Array.from({ length: units }, (_, unit) => weights.subarray(unit * (inputs + 1), (unit + 1) * (inputs + 1)));

/**
 * @param {Float64Array} weights the hidden units' (w, b), then the output's
 * @param {{hidden: number, activation: string}} shape
 * @param {number} inputs
 */
export function network(weights, { hidden, activation }, inputs) {
  const units = layer(weights, hidden, inputs);
  const output = weights.subarray(hidden * (inputs + 1));
  /** @param {Numbers} points */
  const features = (points, at = 0) => units.map((unit) => ACTIVATIONS[activation](linearScore(unit, points, at)));
  /** @param {Numbers} points */
  const score = (points, at = 0) => linearScore(output, features(points, at));
  return { units, output, features, score };
}
