/** The step lives in the page's address, and only the browser writes it there: no step reaches the server. */

/** @typedef {import("./clock.js").Clock} Clock */

/** The address without the step and the language: which run is on show. */
export function runAddress() {
  const url = new URL(location.href);
  for (const name of ["step", "check", "lang"]) url.searchParams.delete(name);
  return url;
}

/**
 * Moves to the step that the address names.
 * @param {Clock} clock
 * @param {number} otherwise the step to show if it names none
 * @returns {string | null} what had to be ignored
 */
export function followAddress(clock, otherwise) {
  const query = new URLSearchParams(location.search);
  const [step, check] = [query.get("step"), query.get("check")];
  const { lead } = clock;
  const stepHolds = step !== null && /^\d+$/.test(step) && Number(step) <= lead.updates;
  clock.toStep(stepHolds ? Number(step) : otherwise);
  if (step !== null && !stepHolds) return `step=${step}`;
  if (check === null) return null;
  const isReplayable = lead.data.visits ? Number(check) <= lead.checks : Number(check) === lead.checks;
  if (!/^\d+$/.test(check) || !isReplayable || lead.momentAt(Number(check), false).step !== clock.step) {
    return `check=${check}`;
  }
  clock.toCheck(Number(check));
  return null;
}

/**
 * @param {Clock} clock
 * @param {number} opensAt the step at which an address with no step opens
 * @param {string} lang
 */
export function writeAddress(clock, opensAt, lang) {
  const url = runAddress();
  url.searchParams.set("lang", lang);
  if (clock.check !== clock.checkAt(opensAt)) {
    url.searchParams.set("step", String(clock.step));
    if (clock.check !== clock.lead.checkOf(clock.step)) url.searchParams.set("check", String(clock.check));
  }
  if (String(url.searchParams) !== String(new URLSearchParams(location.search))) {
    history.replaceState(history.state, "", url);
  }
}
