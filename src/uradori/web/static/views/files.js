// The project's files, and one version with its history.

import { address, call, get, go, kept, note, post, redraw } from "../api.js";
import { ask, attempt, badge, button, code, dialog, dropZone, empty, fill, h, header, lasting, link, notify, section, select, table, tabs } from "../dom.js";
import { author, number, size, t, when } from "../words.js";
import { exportBundle } from "./bundles.js";
import { runCheck } from "./check.js";
import { commentList } from "./comments.js";
import { preview } from "./preview.js";
import { provenance } from "./provenance.js";
import { confirmRemoval } from "./removal.js";

const DRAFTS = /\.(md|markdown|txt|tex|docx|pdf|html?)$/i;

export const files = (at) => (at.id ? file(at) : list(at));

async function list({ words = "" }) {
  const [body, rows] = [h(".stack"), []];
  async function load(first) {
    const asked = filter.value;
    const { artifacts, total } = await get("artifacts", { words: asked, first });
    if (asked !== filter.value) return;
    rows.splice(first, Infinity, ...artifacts.map((each) => [link(each.name, `files/${each.id}`), String(each.version), author(each.author), each.session, when(each.created)]));
    const none = asked ? empty(t("No name has these words."), t("Try fewer words.")) : empty(t("Nothing has been saved yet."), t("Add a file, ask the assistant, or run a script with `uradori run`."));
    fill(body, rows.length ? table([t("Name"), t("Version"), t("Written by"), t("Session"), t("When")], rows) : none,
      rows.length < total && button(t("Show more of {0}", number(total)), () => load(rows.length)));
  }
  const filter = h("input", { type: "search", value: words, placeholder: t("Filter by name"), "aria-label": t("Filter by name") });
  filter.addEventListener("input", () => (note({ words: filter.value }), attempt(h("div"), () => load(0))));
  const add = dropZone(t("Add files"), async (given) => {
    for (const each of given) await post("artifacts", each, { name: each.name, to_workspace: true });
    await load(0);
  });
  await load(0);
  return [header(t("Files"), h(".push"), filter, add), h(".page.wide", body)];
}

async function file(at) {
  const own = await get(`versions/${at.id}`);
  const { tab = "preview" } = at;
  const path = `versions/${own.id}`;
  const newest = own.versions.at(-1);
  const names = { preview: t("Preview"), ...("text" in own.preview && { edit: t("Edit") }), changes: t("Changes"), provenance: t("Provenance") };
  const views = { preview: () => shown(own), edit: () => editor(own), changes: () => changes(own, at), provenance: () => provenance(own, at) };
  const choices = own.versions.toReversed().map((each) => [each.id, `v${each.version} · ${when(each.created)}`]);
  const rename = () => ask(t("Rename"), t("Name"), t("Save"), (name) => call("PUT", `${path}/name`, { name }).then(redraw), own.name);
  const menu = h("details.menu", h("summary", t("More")), h(".stack",
    button(t("Rename"), rename, "quiet"),
    button(t("Request review"), () => post("reviews", undefined, { ref: own.id }).then(() => (go(`files/${own.id}`, { tab: "provenance", part: "review" }), redraw())), "quiet"),
    button(t("Export a bundle"), () => exportBundle({ of: own.id }), "quiet"),
    button(t("Delete"), () => confirmRemoval(`${path}/artifact`, () => go("files")), "quiet.bad")));
  return [
    header(own.name, select(t("Version"), choices, own.id, (id) => go(`files/${id}`, { tab, part: at.part })),
      own.id !== newest.id && [badge("unverified", t("older version")), button(t("Restore"), async () => go(`files/${(await post(`${path}/restore`)).id}`))],
      h("span.muted", `${t("Written by")}: ${author(own.author)} · ${size(own.size)}`), h(".push"),
      DRAFTS.test(own.name) && button(t("Check its claims"), () => runCheck({ draft: own.id }), "primary"),
      h("a.button", { href: `${own.url}&download=1` }, t("Download")), menu),
    tabs(t("File"), Object.entries(names).map(([name, text]) => [name, text, address(`files/${own.id}`, { tab: name })]), tab),
    h(".page.wide", await (views[tab in names ? tab : "preview"])()),
  ];
}

const shown = async (own) => [
  kept(`edit ${own.id}`).get() !== null && h("p.banner", link(t("You have changes that are not saved."), `files/${own.id}`, { tab: "edit" })),
  await preview(own, (cell, text) => save(own, { cell, text })),
  own.comments.length > 0 && section(t("Comments"), commentList(own.comments, redraw)),
];

/** Whichever the person chooses, the newer version and their own words both stay. */
async function save(own, edit, onSaved = () => {}) {
  const { saved, newer } = await post(`versions/${own.id}/edits`, edit);
  if (saved) {
    onSaved();
    notify(t("Saved {0}", `${saved.name}@${saved.version}`));
    return go(`files/${saved.id}`);
  }
  const { changes: since } = await get(`versions/${newer.id}/diff`, { against: own.id });
  const body = [h("p", t("Version {0} was saved after the one that you edited. Yours can be added after it, and both are kept.", newer.version)), differences(since.slice(0, 8))];
  dialog(t("There is a newer version"), body, t("Save mine as the newest"), () => save(own, { ...edit, anyway: true }, onSaved));
}

function editor(own) {
  const box = lasting("textarea.source", `edit ${own.id}`, { rows: 26, spellcheck: "false", "aria-label": t("Text"), autofocus: true }, own.preview.text);
  const discard = () => (box.forget(), go(`files/${own.id}`));
  return [box, h(".row", button(t("Save"), () => save(own, { text: box.value }, box.forget), "primary"), button(t("Discard changes"), discard))];
}

async function changes(own, at) {
  const others = own.versions.filter((each) => each.id !== own.id);
  if (!others.length) return empty(t("This is the only version."), t("Edit it or save it again, and the changes appear here."));
  const against = at.against ?? (others.findLast((each) => each.version < own.version) ?? others[0]).id;
  const found = await get(`versions/${own.id}/diff`, { against });
  const choice = select(t("Compare with"), others.toReversed().map((each) => [each.id, `v${each.version} · ${when(each.created)}`]), against, (id) => go(`files/${own.id}`, { tab: "changes", against: id }));
  const pictures = found.kind === "image" && h(".columns", [await get(`versions/${against}`), own].map((each) => h("figure", h("img.figure", { src: each.url, alt: each.name }), h("figcaption", `v${each.version}`))));
  return [h(".row", t("Compare with"), choice, h("span.muted", `${found.old} → ${found.new}`)),
    found.changes.length ? differences(found.changes) : empty(t("No difference.")), found.is_cut && h("p.muted", t("Only the first changes are shown.")), pictures];
}

export const differences = (all) =>
  code(all.flatMap((each) => each.text.split("\n")).map((line) => h(line.startsWith("+ ") ? "ins" : line.startsWith("- ") ? "del" : "span", line)), "diff");
