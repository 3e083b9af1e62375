/** The player inside a Streamlit page. Streamlit calls this again whenever the data or the theme changes. */

import { element } from "./dom.js";
import { Player } from "./player.js";

/**
 * @typedef {object} Component what Streamlit hands over
 * @property {HTMLElement} parentElement
 * @property {Uint8Array} data the replay, and then one byte that changes when the page wants the player in sight
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

const assets = new URL(".", import.meta.url).href;

/**
 * @param {"script" | "link"} tag
 * @param {Record<string, string>} attributes
 */
const loaded = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(element(tag, { ...attributes, onload, onerror })));

const styled = loaded("link", { rel: "stylesheet", href: `${assets}player.css` });
/** @type {Promise<any> | undefined} */
let plotly;

/** Plotly takes half a second to start, so the points and the line are painted first. */
async function loadPlotly() {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await loaded("script", { src: `${assets}plotly.min.js` });
  return /** @type {any} */ (window).Plotly;
}

/** @type {WeakMap<HTMLElement, {player: Player, summons: number}>} */
const mounted = new WeakMap();

/**
 * Tells the style sheet how much of the first screen the page has used above the player.
 * @param {HTMLElement} holder
 */
function fitBelowHeader(holder) {
  const page = holder.closest("[data-testid=stMain]");
  const measure = () => {
    if (!page || !holder.isConnected) return sizes.disconnect();
    const above = holder.getBoundingClientRect().top + page.scrollTop;
    holder.style.setProperty("--above", `min(${Math.round(above) + 10}px, 40vh)`);
  };
  const sizes = new ResizeObserver(() => requestAnimationFrame(measure));
  sizes.observe(holder.closest("[data-testid=stMainBlockContainer]") ?? holder);
  measure();
}

/**
 * A restarted server knows nothing of this page until it runs it again, and would drop the first click.
 * @param {Player} player
 */
function wakeOnReconnect(player) {
  const name = "data-test-connection-state";
  const app = player.root.closest(`[${name}]`);
  const changes = new MutationObserver(
    () => app?.getAttribute(name) === "CONNECTED" && player.host.send?.({ type: "wake" }),
  );
  if (app) changes.observe(app, { attributeFilter: [name] });
  player.listening.signal.addEventListener("abort", () => changes.disconnect());
}

/** @param {Component} component */
export async function mount({ parentElement, data, setTriggerValue }) {
  await styled;
  plotly ??= loadPlotly();
  const summons = data[data.length - 1];
  const send = (/** @type {object} */ event) => setTriggerValue("event", event);
  const before = mounted.get(parentElement);
  if (!before) fitBelowHeader(parentElement);
  const player = before?.player ?? new Player(parentElement, { plotly, assets, send }, data);
  mounted.set(parentElement, { player, summons });
  player.host.send = send;
  if (before) player.load(data);
  else wakeOnReconnect(player);
  if (before && before.summons !== summons) {
    player.follow();
    player.root.scrollIntoView({ block: "end" });
  }
  return () => {
    player.destroy();
    mounted.delete(parentElement);
  };
}
