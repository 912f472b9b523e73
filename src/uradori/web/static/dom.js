// Small parts that every view is made of. A string is always text: only `prose` takes HTML, which the server has cleaned.

import { address, kept } from "./api.js";
import { t } from "./words.js";

export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value") element.value = value;
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export function prose(html) {
  const element = h(".prose");
  element.innerHTML = html;
  for (const link of element.querySelectorAll("a[href]")) link.target = "_blank";
  for (const link of element.querySelectorAll("a[data-version]")) link.href = address(`files/${link.dataset.version}`);
  for (const block of element.querySelectorAll("pre")) block.tabIndex = 0;
  return element;
}

export function notify(text, isError = false) {
  const close = h("button.quiet", { "aria-label": t("Close"), onclick: () => notice.remove() }, "×");
  const notice = h(isError ? ".notice.bad" : ".notice", h("span", isError && "✗ ", text), close);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), isError ? 20_000 : 4000);
}

export const explain = (error) =>
  /fetch|network|load failed/i.test(error.message) && error instanceof TypeError
    ? t("uradori does not answer. Is `uradori serve` still running?")
    : error.message;

/** Shows `control` as busy while the work lasts, and any failure as a notice. */
export async function attempt(control, work) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    notify(explain(error), true);
  } finally {
    control.ariaBusy = null;
  }
}

export function button(label, work, kind = "", attributes = {}) {
  const element = h(kind ? `button.${kind}` : "button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => attempt(element, work));
  return element;
}

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const empty = (title, ...next) => h(".empty", h("strong", title), next.map((each) => h("p", each)));
export const code = (text, kind = "code") => h(`pre.${kind}`, { tabindex: 0 }, text);
export const header = (title, ...rest) => h("header.bar", h("h1", title), rest);
export const section = (title, ...rest) => h("section.part", h("h2", title), rest);
export const link = (text, path, values) => h("a", { href: address(path, values) }, text);
export const badge = (kind, ...words) => h(`span.badge.${kind}`, words);
export const outside = (text, url) =>
  /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, text) : text;

export function select(label, options, chosen, onchange) {
  const items = options.map(([value, text]) => h("option", { selected: value === chosen, value }, text));
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, items);
}

export const table = (heads, rows) =>
  h("table.list", h("thead", h("tr", heads.map((each) => h("th", each)))),
    h("tbody", rows.map((row) => h("tr", row.map((each) => h("td", each))))));

export const tabs = (label, items, chosen) =>
  h("nav.tabs", { "aria-label": label },
    items.map(([name, text, href]) => h("a", { href, "aria-current": name === chosen && "page" }, text)));

/** A box whose words outlast a reload until `forget` is called. */
export function lasting(selector, name, attributes = {}, initial = "") {
  const store = kept(name);
  const box = h(selector, { ...attributes, value: store.get() ?? initial, oninput: () => store.set(box.value) });
  return Object.assign(box, { forget: store.clear });
}

/** Safari ends the composition before the key that confirms it, and marks that key with 229. */
export const isEnter = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;

/** Stays open, with its words, if `work` fails. */
export function dialog(title, body, action, work, kind = "primary") {
  const problem = h("p.bad", { role: "alert" });
  const confirm = button(action, async () => {
    try {
      await work();
      element.close();
    } catch (error) {
      problem.textContent = explain(error);
    }
  }, kind);
  const onkeydown = (event) => {
    if (!isEnter(event) || !event.target.matches("input")) return;
    event.preventDefault();
    confirm.click();
  };
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove(), onkeydown },
    h("h2", title), body, problem, h(".row.end", button(t("Cancel"), () => element.close()), confirm));
  document.body.append(element);
  element.showModal();
}

export function ask(title, label, action, work, value = "") {
  const box = h("input", { value });
  dialog(title, field(label, box), action, () => {
    if (!box.value.trim()) throw new Error(t("This cannot be empty."));
    return work(box.value.trim());
  });
  box.select();
}

export function dropZone(label, onFiles, multiple = true) {
  const take = (files) => attempt(zone, () => files.length && onFiles([...files]));
  const input = h("input", { type: "file", multiple, onchange: () => take(input.files).then(() => (input.value = "")) });
  const zone = h("label.drop", input, label);
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    take(event.dataTransfer.files);
  });
  return zone;
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

export const outputs = (all) =>
  all.map((each) =>
    each.data?.["image/png"]
      ? h("img.figure", { src: `data:image/png;base64,${each.data["image/png"]}`, alt: t("Figure") })
      : each.text.trim() && code(each.text.trimEnd().slice(0, 20_000), each.kind === "error" ? "output.bad" : "output"));

export function grid({ caption, header_rows: heads, rows, height, hit }) {
  const lines = Object.entries(rows).map(([row, cells]) =>
    h("tr", h("td.count", String(Number(row) + 1)), cells.map((text, column) =>
      h(row < heads && text ? "th" : "td", hit?.[0] === Number(row) && hit[1] === column ? h("mark.hit", text) : text))));
  const cut = lines.length < height && h("p.muted", t("{0} of {1} rows are shown.", lines.length, height));
  return [h(".scroll", { tabindex: 0 }, h("table.grid", caption && h("caption", caption), h("tbody", lines))), cut];
}

export const cell = ({ number, file, code: source, status, outputs: all }) =>
  h(".cell", h(".row.caption", file || t("Cell {0}", number), status !== "ok" && h("span.bad", `✗ ${status}`)), code(source.trim()), outputs(all));
