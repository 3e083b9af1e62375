/** The link to this view, and its QR code. Only the browser knows the step, so the link is put together here. */

import { element, fill } from "./dom.js";

const LONGEST_FOR_QR = 1800; // a denser code cannot be read across a room

/**
 * @param {{parentElement: HTMLElement, data: {phrases: Record<string, string>, query: Record<string, string>, host: string | null}}} component
 */
export function mount({ parentElement, data: { phrases, query, host } }) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (isLocal && host) url.hostname = host;
  const field = element("input", { readonly: "", value: url.href, "aria-label": phrases.link, "data-testid": "link" });
  const copy = element("button", { type: "button" }, phrases.copy);
  copy.onclick = () => {
    field.select();
    // The clipboard API does not exist on a classroom's plain http address.
    if (document.execCommand("copy")) copy.textContent = phrases.copied;
  };
  const code = new URL(`qr.svg?text=${encodeURIComponent(url.href)}`, import.meta.url);
  const root = parentElement.querySelector(".share") ?? parentElement.appendChild(element("div", { class: "share" }));
  fill(
    root,
    element("div", {}, field, copy),
    url.href.length > LONGEST_FOR_QR
      ? element("p", {}, phrases.too_long)
      : element("img", { src: code, alt: phrases.qr }),
    isLocal && !host && element("p", {}, phrases.local_only),
  );
}
