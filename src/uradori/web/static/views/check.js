// Handing in a draft and its sources, and the result.

import { get, go, kept, post } from "../api.js";
import { button, dropZone, empty, field, fill, h, header, lasting, link, section, table } from "../dom.js";
import { said, t, when } from "../words.js";
import { marked, tally } from "./marked.js";
import { sourcePicker } from "./sources.js";

export const check = (at, signal) => (at.id ? result(at, signal) : form());

export async function runCheck(given) {
  go(`check/${(await post("checks", given)).id}`);
}

async function form() {
  const { checks } = await get("checks");
  const text = lasting("textarea", "draft", { rows: 11, placeholder: t("Paste the draft here. Markdown is understood.") });
  const [file, chosen, sources] = [kept("draft-file"), h("ul.chips"), sourcePicker("check-sources")];
  const choose = (version) => {
    file.set(version);
    text.parentElement.hidden = Boolean(version);
    fill(chosen, version && h("li", version.name, button("×", () => choose(null), "quiet", { "aria-label": t("Remove {0}", version.name) })));
  };
  const zone = dropZone(t("Or drop its file: Word, PDF, Markdown, LaTeX or text"), async ([one]) =>
    choose(await post("artifacts", one, { name: one.name })), false);
  const run = async () => runCheck({ ...(file.get() ? { draft: file.get().id } : { text: text.value }), sources: await sources.chosen() });
  const draft = h(".stack", field(t("Text"), text), zone, chosen);
  choose(file.get());
  const rows = checks.map((each) => [link(each.name.replace(/\.check\.json$/, ""), `check/${each.id}`), each.session, when(each.created)]);
  return [
    header(t("Check a draft")),
    h(".page",
      h("p.lead", t("A program ties each number, quote and citation to its place in a source. It needs no model.")),
      h(".columns", section(t("Draft"), draft), section(t("Sources"), sources)),
      h(".row", button(t("Check the draft"), run, "primary")),
      section(t("Earlier checks"), rows.length ? table([t("Draft"), t("Session"), t("When")], rows) : empty(t("Nothing has been checked yet."), t("Give a draft and its sources above.")))),
  ];
}

async function result({ id }, signal) {
  const found = await get(`marked/${id}`);
  const lines = (title, items) => items.length > 0 && section(title, h("ul", items.map((each) => h("li", each))));
  const below = [
    lines(said().unavailable, found.unavailable.map((each) => `${each.source}: ${each.message || each.reason}`)),
    lines(said().notes, found.notes),
  ];
  const open = found.draft_version && link(t("Open the file"), `files/${found.draft_version}`);
  return [header(found.draft, tally(found.claims), h(".push"), open), marked(found, signal, found.imported && h("p.banner", said().dossier.imported), below)];
}
