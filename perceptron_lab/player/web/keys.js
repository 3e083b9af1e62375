/** The keyboard, and so a presenter's clicker. It works without a click on the player first. */

const TYPING =
  "input:not([type=range], [type=checkbox], [type=radio], [type=file]), textarea, select, [contenteditable]";
const USES_ARROWS = "input[type=range], [role=slider], [role=tab], [role=listbox], [role=grid], [data-arrows]";
const PRESSABLE = "button, summary, a, input[type=checkbox], input[type=radio]";
const OVERLAYS = "dialog[open], [role=dialog], [data-testid=stDataFrame]";

/** The keys as the help lists them, each with the phrase that says what it does. */
export const KEY_HELP = [
  ["→  PageDown", "next"],
  ["←  PageUp", "previous"],
  ["Shift + → ←", "by_check"],
  ["Home  End", "first_last"],
  ["Space", "play_pause"],
  ["F", "full_screen"],
  ["Q", "reveal"],
  ["?", "keys"],
];

// A control that was clicked keeps the focus, but the person who then presses a key means the player.
let cameByTab = false;
addEventListener("pointerdown", () => (cameByTab = false), true);

/**
 * @param {import("./player.js").Player} player
 * @param {KeyboardEvent} event
 */
export function onKey(player, event) {
  if (event.key === "Tab") cameByTab = true;
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest?.(OVERLAYS) || !player.replay.transport) return;
  const isOurs = player.root.contains(target);
  const isPaging = event.key.startsWith("Page");
  const hasArrows = target.matches?.(USES_ARROWS) && !target.matches(".scrubber");
  const isClosedMenu = target.matches?.("select, [role=combobox][aria-expanded=false]");
  if (target.matches?.(TYPING) && !isPaging && !(isClosedMenu && !cameByTab && event.key.length > 1)) return;
  if (event.key === " " && cameByTab && target.closest?.(PRESSABLE)) return;
  if (
    !isPaging &&
    event.key.length > 1 &&
    (hasArrows || (cameByTab && !isOurs && target.closest?.("[role=radiogroup]")))
  )
    return;

  const { clock } = player;
  /** @param {() => void} move */
  const paused = (move) => () => {
    clock.playing = false;
    move();
  };
  const forward = paused(() => clock.forward(event.shiftKey || clock.byCheck));
  const back = paused(() => clock.back(event.shiftKey || clock.byCheck));
  /** @type {Record<string, () => void>} */
  const actions = {
    arrowright: forward,
    pagedown: forward,
    arrowleft: back,
    pageup: back,
    home: paused(() => clock.toStep(0)),
    end: paused(() => clock.toStep(Infinity)),
    " ": () => clock.toggle(),
    f: () => player.toggleFullScreen(),
    q: () => player.toggleReveal(),
    "?": () => player.transport.showKeys(),
  };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === " " && target instanceof HTMLElement) target.blur(); // or its release would press the button
  action();
}
