/** A run's rows as points, with the current mistakes and the row under test picked out. */

import { number } from "../notation.js";
import { pointName } from "../sentences.js";
import { shortened } from "./legend.js";
import { drawMarks } from "./marks.js";

/**
 * @typedef {import("../run.js").Run} Run
 * @typedef {import("../player.js").Player} Player
 * @typedef {import("./pens.js").Pen} Pen
 */

const NAMED = 8; // up to this many points have their names beside them
const CROWD = 600;
const MISTAKE = { stroke: "mistake", width: 2 };
const TESTED = { fill: "tested", alpha: 0.55 };

/**
 * @param {Run} run
 * @param {number} em
 */
export const radiusOf = (run, em) => em * Math.max(0.11, Math.min(0.5, 1.15 / run.data.plotted ** 0.29));

/**
 * @param {Player} player
 * @param {Run} run
 * @returns {import("./legend.js").Entry[]}
 */
export function pointLegend({ say }, run, withMistakes = true) {
  const { classes, rows, plotted } = run.data;
  const named = classes.slice(0, 10).map((name, mark) => ({ text: shortened(name), mark }));
  return [
    ...(classes.length === 2 ? named.reverse() : named),
    ...(withMistakes ? [{ text: say("mistake"), ring: plotted > CROWD ? { fill: "mistake" } : MISTAKE }] : []),
    ...(rows.length ? [{ text: say("tested"), ring: TESTED }] : []),
  ];
}

/**
 * @param {Pen} pen
 * @param {Player} player
 * @param {Run} run
 * @param {(row: number) => number[]} place a row's pixel
 * @param {{still?: boolean, plain?: boolean, radius?: number, shows?: (row: number) => boolean, scores?: Float64Array | null}} options
 *   `still` points never move; `plain` ones do not give away which are mistakes
 */
export function drawPoints(pen, player, run, place, options = {}) {
  const { still, plain, shows, scores } = options;
  const { plotted, y, classes } = run.data;
  const { step, row: tested } = player.clock.momentOf(run);
  const { em } = pen.theme;
  const radius = options.radius ?? radiusOf(run, em);
  const rows = Array.from({ length: plotted }, (_, row) => row).filter(shows ?? (() => true));
  const tally = run.isDual && plotted <= CROWD ? run.tallyAt(step).slice() : null;
  const unit = tally ? Math.max(2, ...tally.map(Math.abs)) : 1;
  /** @param {number} row */
  const sizeOf = (row) => (tally ? radius * Math.sqrt(0.6 + (2.6 * Math.abs(tally[row])) / unit) : radius);
  /** @param {number} row */
  const disc = (row, extra = 0) => [...place(row), sizeOf(row) * (extra ? 1.25 : 1) + extra];

  if (tested >= 0) pen.circles([disc(tested, 0.62 * em)], TESTED);
  /** @param {Pen} layer */
  const drawAll = (layer) => {
    classes.forEach((_, index) => {
      const discs = rows.filter((row) => y[row] === index).map((row) => disc(row));
      if (plotted > CROWD && !still)
        layer.dots(
          discs.map(([px, py]) => [px, py, 1.5]),
          { fill: `class-${index % 8}` },
        );
      else drawMarks(layer, discs, index);
    });
  };
  if (still && !tally && !shows) pen.unchanging(drawAll);
  else drawAll(pen);
  if (tested >= 0) drawMarks(pen, [[...place(tested), Math.max(sizeOf(tested), 0.3 * em)]], y[tested]);

  const known = plain ? new Float64Array() : (scores ?? run.scoresAt(step));
  if (!known) player.repaint();
  const wrong = known?.length ? rows.filter((row) => run.isMistake(row, known[row])) : [];
  if (plotted > CROWD)
    pen.dots(
      wrong.map((row) => [...place(row), 1.5]),
      { fill: "mistake" },
    );
  else
    pen.circles(
      wrong.map((row) => disc(row, 0.45 * radius)),
      { ...MISTAKE, width: plotted > 30 ? 1.3 : 2 },
    );

  for (const row of plotted <= NAMED ? rows : tested >= 0 ? [tested] : []) {
    const [px, py, size] = disc(row, 0.3 * em);
    if (tally && plotted <= NAMED)
      pen.text(`α=${number(run.alpha(step, row))}`, px, py + size + 0.7 * em, {
        align: "center",
        colour: "accent",
        halo: true,
      });
    pen.text(pointName(run, row), px + 0.8 * size, py - 0.8 * size - 0.3 * em, { size: 1.05, halo: true });
  }
}

/**
 * The plotted row nearest to a pixel, if one is within reach; otherwise −1.
 * @param {Run} run
 * @param {(row: number) => number[]} place
 * @param {number[]} pixel
 * @param {number} reach
 */
export function rowNear(run, place, [x, y], reach) {
  let [nearest, least] = [-1, reach];
  for (let row = 0; row < run.data.plotted; row++) {
    const [px, py] = place(row);
    const distance = Math.hypot(px - x, py - y);
    if (distance <= least) [nearest, least] = [row, distance];
  }
  return nearest;
}
