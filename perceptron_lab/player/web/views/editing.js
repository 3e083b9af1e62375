/** Adding, dragging, flipping and deleting points. Each edit goes to the page, which trains again. */

import { element } from "../dom.js";

const TOOLS = ["add_positive", "add_negative", "flip", "delete"];

/**
 * @param {import("../player.js").Player} player
 * @param {import("../run.js").Run} run
 * @param {import("../drawing/chart.js").Chart} chart
 * @param {(event: MouseEvent) => number} rowAt
 */
export function editing(player, run, chart, rowAt) {
  const { canvas } = chart;
  const { X, y } = run.data;
  player.kept.tool ??= TOOLS[0];
  // Edits pile up here until the page answers, so that a quick second click does not undo the first.
  const points = Array.from(y, (index, row) => [X[2 * row], X[2 * row + 1], 2 * index - 1]);
  const send = (/** @type {number[][]} */ edited) => {
    player.kept.sent = { points: edited, at: performance.now() };
    player.host.send?.({ type: "points", points: edited });
  };
  const latest = () =>
    /** @type {number[][]} */ (performance.now() - player.kept.sent?.at < 1500 ? player.kept.sent.points : points);
  if (String(player.kept.sent?.points) === String(points)) player.kept.sent = undefined;

  /** @param {PointerEvent} event */
  const placeOf = (event) => {
    const { box, xRange, yRange } = chart;
    const [px, py] = chart.pixelOf(event);
    const value = chart.valueAt(
      Math.max(box.left, Math.min(box.right, px)),
      Math.max(box.top, Math.min(box.bottom, py)),
    );
    // Short decimals, so that the run can be checked by hand.
    return [xRange, yRange].map(([low, high], axis) =>
      Number(value[axis].toFixed(Math.max(0, Math.min(20, Math.ceil(Math.log10(60 / (high - low))))))),
    );
  };

  canvas.classList.add("draggable");
  canvas.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    const row = rowAt(down);
    const { tool } = player.kept;
    let dragged = false;
    player.clock.pause();
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      dragged ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > 5;
      if (!dragged || row < 0) return;
      X.set(placeOf(move), 2 * row);
      player.repaint();
    };
    canvas.onpointercancel = canvas.onpointerup = (up) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      const current = latest();
      const at = current.findIndex((point) => String(point) === String(points[row]));
      /** @param {number[][]} instead */
      const replaced = (...instead) => at >= 0 && send([...current.slice(0, at), ...instead, ...current.slice(at + 1)]);
      if (dragged) row >= 0 && replaced([X[2 * row], X[2 * row + 1], points[row][2]]);
      else if (up.type === "pointercancel") return;
      else if (tool.startsWith("add")) send([...current, [...placeOf(up), tool === "add_positive" ? 1 : -1]]);
      else if (row >= 0 && tool === "flip") replaced([points[row][0], points[row][1], -points[row][2]]);
      else replaced();
    };
  });

  const buttons = TOOLS.map((tool) => {
    const choose = () => {
      player.kept.tool = tool;
      for (const button of buttons) button.ariaPressed = String(button.dataset.control === tool);
    };
    return element(
      "button",
      { type: "button", "data-control": tool, "aria-pressed": tool === player.kept.tool, onclick: choose },
      player.say(tool),
    );
  });
  /** @param {string} type */
  const action = (type) => {
    const onclick = () => {
      player.kept.sent = undefined;
      player.host.send?.({ type });
    };
    return element("button", { type: "button", "data-control": type, onclick }, player.say(type));
  };
  return element("div", { class: "group tools" }, ...buttons, action("undo"), action("clear"));
}
