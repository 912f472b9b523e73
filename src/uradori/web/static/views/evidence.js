// A place in an original or an output: the page, the table or the text, with the words highlighted.

import { get } from "../api.js";
import { code, explain, fill, grid, h, isEnter, outside, pause } from "../dom.js";
import { said, t } from "../words.js";

export function evidence(own) {
  const letters = [...own.excerpt]; // positions count code points
  const [start, end] = [own.start - own.excerpt_start, own.end - own.excerpt_start];
  const [before, found, after] = [[0, start], [start, end], [end]].map((span) => letters.slice(...span).join(""));
  const standing = [own.place, own.label, own.publisher, own.date, own.abstract_only && said().abstract_only, own.repeats && said().repeats.replace("{}", own.repeats)];
  const excerpt = h("blockquote", before, h("mark.hit", found), after);
  const place = h(".place");
  const original = h("span");
  const element = h("figure.evidence",
    h("figcaption", h("strong", outside(own.source, own.url)), h("span.muted", standing.filter(Boolean).join(" · ")), h(".push"), original),
    own.code && code(own.code), excerpt, place);

  async function load() {
    await pause(0.06); // not for each claim that a held key passes
    if (!element.isConnected) return;
    const { source, sha256, parser } = own;
    const shown = await get("evidence", { source, sha256, parser: parser || "-", start: own.start, end: own.end });
    if (shown.found !== found) return;
    if (!own.code) fill(original, h("a", { href: `${shown.url}&download=1` }, t("Original")));
    excerpt.hidden = shown.kind !== "pdf";
    fill(place, { pdf: page, table: (it) => grid(it.table), text: around }[shown.kind](shown));
    centre(place.querySelector(".scroll"));
  }
  load().catch((error) => fill(place, h("p.bad", explain(error))));
  return element;
}

const around = ({ before, found, after }) => h(".scroll.passage", { tabindex: 0 }, before, h("mark.hit", found), after);

function page(shown) {
  const zoom = () => (frame.classList.toggle("zoomed"), centre(frame));
  const boxes = shown.boxes.map((box) => h(".hit.box", { style: placed(box, shown) }));
  const frame = h(".scroll.pdf", { tabindex: 0, onclick: zoom, onkeydown: (event) => isEnter(event) && zoom() }, sheet(shown.url, shown.page, shown, boxes));
  return frame;
}

function centre(frame) {
  const [inner, outer] = [frame.querySelector(".hit") ?? frame, frame].map((each) => each.getBoundingClientRect());
  if (inner.top !== outer.top) frame.scrollBy(inner.left - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 2);
}

export const pageAddress = (url, number) => url.replace("?", `/pages/${number}?`);

export const sheet = (url, number, { width, height }, over) =>
  h(".sheet", { style: { aspectRatio: `${width} / ${height}` } }, h("img", { src: pageAddress(url, number), alt: t("Page {0}", number) }), over);

export function placed([left, top, right, bottom], { width, height }) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  return { left: share(left, width), top: share(top, height), width: share(right - left, width), height: share(bottom - top, height) };
}
