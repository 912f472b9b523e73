// A version as it looks, and the places in it that take a comment.

import { get, here, note, redraw } from "../api.js";
import { attempt, button, code, empty, fill, grid, h, isEnter, outputs, prose } from "../dom.js";
import { t } from "../words.js";
import { addComment, selectionIn } from "./comments.js";
import { placed, sheet } from "./evidence.js";

export async function preview(own, saveCell) {
  const shown = own.preview;
  const comment = (pin) => addComment({ version: own.id }, pin, redraw);
  const kinds = {
    markdown: () => withCells(prose(shown.html), saveCell),
    document: () => prose(shown.html),
    text: () => h("pre.code.numbered", { tabindex: 0 }, shown.text.split(/(?<=\n)/).map((line) => h("span", line))),
    table: () => shown.tables.map(grid),
    notebook: () => shown.cells.map((each) => ("html" in each ? prose(each.html) : h(".cell", code(each.code), outputs(each.outputs)))),
    image: () => picture(own, comment),
    html: () => h("iframe", { src: own.url, sandbox: "allow-same-origin", title: own.name, onload: (event) => pickable(event.target, comment) }),
    pdf: () => pages(own),
    none: () => empty(t("There is no preview of this file."), t("Download it to open it.")),
  };
  const body = h(".stack.preview", await kinds[shown.kind]());
  const hints = {
    image: t("Click a point to comment on it."),
    html: t("Click an element to comment on it. Scripts do not run here."),
    markdown: t("Select words to comment on them. Click a table's cell to edit it."),
  };
  const onSelection = () => {
    const { quote, start } = selectionIn(body);
    comment({ quote, start: shown.kind === "pdf" ? null : start, page: shown.kind === "pdf" ? Number(here().page ?? 1) : null });
  };
  return [h(".row", button(t("Comment"), onSelection), h("span.muted", hints[shown.kind] ?? t("Select words to comment on them."))), body];
}

function withCells(text, saveCell) {
  for (const cell of text.querySelectorAll("[data-line]")) {
    const edit = () => {
      if (cell.querySelector("input") || !getSelection().isCollapsed) return;
      const before = [...cell.childNodes];
      const onkeydown = (event) => {
        event.stopPropagation();
        if (event.key === "Escape" && !event.isComposing) fill(cell, before).focus();
        if (isEnter(event)) attempt(box, () => saveCell({ line: Number(cell.dataset.line), column: Number(cell.dataset.column) }, box.value));
      };
      const box = h("input", { value: cell.dataset.source, "aria-label": t("Enter saves the cell, and Escape leaves it"), title: t("Enter saves the cell, and Escape leaves it"), onkeydown });
      fill(cell, box);
      box.select();
    };
    Object.assign(cell, { tabIndex: 0, onclick: edit, onkeydown: (event) => isEnter(event) && edit() });
  }
  return text;
}

/** With the keyboard, the arrows move a point and Enter takes it. */
function picture(own, comment) {
  const spot = ({ x, y }) => ({ left: `${x * 100}%`, top: `${y * 100}%` });
  const inside = (share) => Math.round(Math.min(1, Math.max(0, share)) * 1000) / 1000;
  const point = { x: 0.5, y: 0.5 };
  const cursor = h(".pin.cursor", { style: spot(point) }, "+");
  const onclick = (event) => {
    const { left, top, width, height } = image.getBoundingClientRect();
    comment(event.detail ? { x: inside((event.clientX - left) / width), y: inside((event.clientY - top) / height) } : point);
  };
  const onkeydown = (event) => {
    const move = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", -1], ArrowDown: ["y", 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    point[move[0]] = inside(point[move[0]] + move[1] / 40);
    Object.assign(cursor.style, spot(point));
  };
  const image = h("img.figure", { src: own.url, alt: own.name });
  const pins = own.comments.map(({ pin }, at) => pin.x != null && h(".pin", { style: spot(pin) }, String(at + 1)));
  return h("button.picture", { onclick, onkeydown }, image, pins, cursor);
}

function pickable(frame, comment) {
  const path = (element) =>
    element.parentElement?.parentElement
      ? `${path(element.parentElement)} > ${CSS.escape(element.localName)}:nth-child(${[...element.parentElement.children].indexOf(element) + 1})`
      : element.localName;
  const page = frame.contentDocument;
  page?.addEventListener("click", (event) => {
    event.preventDefault();
    comment({ element: path(event.target), quote: event.target.textContent.trim().slice(0, 200) });
  });
}

async function pages(own) {
  const body = h(".stack");
  async function turnTo(number) {
    const face = await get(`content/${own.sha256}/pages/${number}`, { words: true });
    const words = face.lines.map(([text, ...box]) => {
      const fontSize = `${(100 * Math.min(box[3] - box[1], (2 * (box[2] - box[0])) / Math.max(1, text.length))) / face.width}cqw`;
      return h("span.words", { style: { ...placed(box, face), fontSize } }, `${text} `);
    });
    const turn = (label, to) => button(label, () => turnTo(to).then(() => note({ page: to })), "", { disabled: to < 1 || to > face.pages });
    fill(body, h(".row", turn(t("Previous page"), number - 1), `${number} / ${face.pages}`, turn(t("Next page"), number + 1)), sheet(own.url, number, face, words));
  }
  await turnTo(Number(here().page ?? 1));
  return body;
}
