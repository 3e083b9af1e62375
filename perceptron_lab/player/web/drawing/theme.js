/** The colours and type size in force, which `player.css` declares. */

/**
 * @typedef {object} Theme
 * @property {(name: string) => string} colour
 * @property {number} em
 * @property {string} font
 * @property {string} key differs whenever anything else here does
 */

/**
 * @param {HTMLElement} root
 * @returns {Theme}
 */
export function readTheme(root) {
  const pageText = getComputedStyle(/** @type {Element} */ (root.parentElement ?? root)).color;
  root.dataset.theme = Number(pageText.match(/\d+/g)?.[1]) > 128 ? "dark" : "light";
  const style = getComputedStyle(root);
  /** @type {Record<string, string>} */
  const known = {};
  const colour = (/** @type {string} */ name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim());
  const em = Number.parseFloat(style.fontSize) || 16;
  return { colour, em, font: style.fontFamily, key: `${root.dataset.theme} ${em}` };
}
