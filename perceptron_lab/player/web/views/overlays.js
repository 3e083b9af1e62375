/** Things that a lesson draws on the scene and that do not move: a line with its margin, a circle, a segment, a cross. */

import { drawLine, lineOf } from "../drawing/lines.js";
import { corners, cut } from "../drawing/regions.js";
import { linearScore } from "../models.js";

/**
 * @typedef {object} Overlay
 * @property {"line" | "circle" | "path" | "cross"} shape
 * @property {string} colour
 * @property {string} [name] for the legend
 * @property {number[]} [dash]
 * @property {number[]} weights a line's (w, b)
 * @property {number} [band] shade where its score is within this of 0
 * @property {number} radius of a circle about the origin
 * @property {number[][]} points of a path; a cross's one point
 */

/** @param {Overlay} overlay */
export const styleOf = ({ colour, dash }) => ({ stroke: colour, width: 2.2, dash });

/** @param {Overlay[]} overlays */
export const overlayLegend = (overlays = []) =>
  overlays.flatMap((overlay) => (overlay.name ? [{ text: overlay.name, line: styleOf(overlay) }] : []));

/**
 * @param {import("../drawing/pens.js").Pen} pen
 * @param {import("../drawing/chart.js").Chart} chart
 * @param {Overlay[]} overlays
 */
export function drawOverlays(pen, chart, overlays = []) {
  const pixel = (/** @type {number[]} */ [x, y]) => [chart.px(x), chart.py(y)];
  for (const overlay of overlays) {
    const { shape, weights, band, radius, points, colour } = overlay;
    const style = styleOf(overlay);
    if (band) {
      const score = (/** @type {number[]} */ [x, y]) => linearScore(weights, chart.valueAt(x, y));
      const below = cut(corners(chart.box), (point) => band - score(point)).inside;
      pen.paths([cut(below, (point) => band + score(point)).inside.flat()], { fill: colour, alpha: 0.2 });
    }
    if (shape === "line") drawLine(pen, chart, lineOf(chart, weights), style);
    if (shape === "path") pen.paths([points.flatMap(pixel)], style);
    if (shape === "circle") {
      const turns = Array.from({ length: 721 }, (_, i) => (i * Math.PI) / 360);
      pen.paths([turns.flatMap((turn) => pixel([radius * Math.cos(turn), radius * Math.sin(turn)]))], style);
    }
    if (shape === "cross") {
      const [[x, y], arm] = [pixel(points[0]), 0.45 * pen.theme.em];
      pen.paths(
        [
          [x - arm, y, x + arm, y],
          [x, y - arm, x, y + arm],
        ],
        { ...style, width: 3.5 },
      );
    }
  }
}
