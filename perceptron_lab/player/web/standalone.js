/** The player in a saved page, which holds the replay and Plotly as gzipped text, or links to Plotly beside it. */

import { element } from "./dom.js";
import { Player } from "./player.js";

/** @param {Element} holder */
function unpacked(holder) {
  const bytes = Uint8Array.from(atob(holder.textContent ?? ""), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function loadPlotly() {
  const holder = document.getElementById("plotly");
  if (holder) document.head.append(element("script", {}, await unpacked(holder).text()));
  return /** @type {any} */ (window).Plotly;
}

const bytes = new Uint8Array(await unpacked(/** @type {Element} */ (document.getElementById("replay"))).arrayBuffer());
const player = new Player(/** @type {HTMLElement} */ (document.getElementById("lab")), { plotly: loadPlotly() }, bytes);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.resize());
