/** Evaluating a recorded kernel model. Moving to another step adds only the terms that differ. */

/** @typedef {{name: string, gamma: number, degree: number, coef0: number}} Kernel */
/** @typedef {{xs: Float64Array, ys: Float64Array}} Grid */

/**
 * @param {Kernel} kernel
 * @param {ArrayLike<number>} A
 * @param {number} a where the first point starts in A
 * @param {ArrayLike<number>} B
 * @param {number} b
 * @param {number} size the number of features
 */
export function kernelValue(kernel, A, a, B, b, size) {
  let sum = 0;
  if (kernel.name === "rbf") {
    for (let j = 0; j < size; j++) sum += (A[a + j] - B[b + j]) * (A[a + j] - B[b + j]);
    return Math.exp(-kernel.gamma * sum);
  }
  for (let j = 0; j < size; j++) sum += A[a + j] * B[b + j];
  return kernel.name === "poly" ? power(sum + kernel.coef0, kernel.degree) : sum;
}

/**
 * @param {number} base
 * @param {number} degree
 */
function power(base, degree) {
  let result = base;
  for (let d = 1; d < degree; d++) result *= base;
  return result;
}

/** Σⱼ tally[j]·K(xⱼ, p) at fixed places p, kept up to date as the tally changes. */
export class RunningSum {
  /**
   * @param {number} places
   * @param {number} rows
   * @param {(values: Float64Array, row: number, times: number) => void} add
   */
  constructor(places, rows, add) {
    this.values = new Float64Array(places);
    this.included = new Int32Array(rows);
    this.add = add;
  }

  /**
   * The sums, or null while more than `mostTerms` are still to add: each call adds that many.
   * @param {Int32Array} tally
   * @param {boolean} mayBegin whether to add any, if that would not finish
   */
  at(tally, mostTerms = Infinity, mayBegin = true) {
    const { included, values } = this;
    let changed = 0;
    let support = 0;
    for (let row = 0; row < tally.length; row++) {
      if (tally[row] !== included[row]) changed++;
      if (tally[row]) support++;
    }
    if (!mayBegin && Math.min(changed, support) > mostTerms) return null;
    // Starting afresh leaves no rounding behind from terms that were taken out.
    if (changed && support <= Math.min(changed + 32, mostTerms)) {
      values.fill(0);
      included.fill(0);
    }
    let added = 0;
    for (let row = 0; row < tally.length; row++) {
      if (tally[row] === included[row]) continue;
      if (++added > mostTerms) return null;
      this.add(values, row, tally[row] - included[row]);
      included[row] = tally[row];
    }
    return values;
  }
}

/**
 * Adds one support point's term at every node of a grid over the first two features.
 * @param {Float64Array} values
 * @param {Grid} grid
 * @param {Kernel} kernel
 * @param {number} x
 * @param {number} y
 * @param {number} times
 */
export function addToGrid(values, { xs, ys }, kernel, x, y, times) {
  const isRbf = kernel.name === "rbf";
  const across = xs.map((u) => (isRbf ? Math.exp(-kernel.gamma * (u - x) ** 2) : u * x));
  for (let i = 0, at = 0; i < ys.length; i++) {
    if (isRbf) {
      const down = times * Math.exp(-kernel.gamma * (ys[i] - y) ** 2);
      for (let j = 0; j < xs.length; j++) values[at++] += down * across[j];
    } else {
      const down = ys[i] * y + kernel.coef0;
      for (let j = 0; j < xs.length; j++) values[at++] += times * power(down + across[j], kernel.degree);
    }
  }
}
