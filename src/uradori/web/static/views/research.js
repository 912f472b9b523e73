// The staircase: Look, Dig and Report, each with the button that takes it up one step.

import { download, get, go, post, redraw } from "../api.js";
import { ask, attempt, badge, button, dialog, dropZone, empty, field, h, header, lasting, link, outside, pause, prose, section, select, table } from "../dom.js";
import { cost, said, t, when } from "../words.js";
import { marked, status, tally } from "./marked.js";
import { sourcePicker, upload } from "./sources.js";

const STEPS = { look: "Look", dig: "Dig", report: "Report" };

export const research = (at, signal) => (!at.id ? start() : at.look ? look(at) : dig(at, signal));

const staircase = (level) =>
  h("ol.staircase", { "aria-label": t("Step") }, Object.entries(STEPS).map(([name, text]) => h("li", { "aria-current": name === level && "step" }, text)));
const states = () => ({ running: t("running"), finished: t("finished"), failed: t("failed"), cancelled: t("cancelled"), interrupted: t("interrupted") });
const startDig = async (asked) => go(`research/${(await post("digs", asked)).id}`);
const worded = (text, values) => text.replace(/\{(\w*)\}/g, (_, name) => (name ? values[name] : values));

async function start() {
  const { results } = await get("research");
  const [box, sources] = [lasting("textarea", "question", { rows: 2, autofocus: true }), sourcePicker("research-sources")];
  const web = h("input", { type: "checkbox" });
  const asked = async () => ({ question: box.value, sources: await sources.chosen(), web: web.checked });
  const rows = results.map((each) => [
    badge("step", STEPS[each.level]),
    link(each.question, `research/${each.id}`, { look: each.level === "look" ? 1 : "" }),
    each.signed ? t("signed off") : states()[each.state],
    when(each.created),
  ]);
  return [header(t("Research")), h(".page",
    field(t("Question"), box),
    section(t("Sources"), h("p.muted", t("With none, the web is searched.")), sources, h("label.row", web, t("Search the web too"))),
    h(".row",
      button("Dig", async () => startDig(await asked()), "primary"), h("span.muted", t("Reads the originals, and checks each number.")),
      button("Look", async () => go(`research/${(await post("looks", await asked())).id}`, { look: 1 })), h("span.muted", t("A quick answer, unchecked."))),
    section(t("Results"), rows.length ? table([t("Step"), t("Question"), t("State"), t("When")], rows) : empty(t("Nothing has been asked yet."), t("Write a question above."))))];
}

async function look({ id }) {
  const found = await get(`looks/${id}`);
  return [
    header(found.question, staircase("look"), h(".push"), button(t("Take it up to a Dig"), () => startDig(found.asked), "primary")),
    h(".page", h("p.banner", `? ${t("Hearsay: nothing here was checked.")}`), found.error && h("p.bad", found.error), prose(found.html), found.notes.map((each) => h("p.muted", each))),
  ];
}

async function dig({ id }, signal) {
  const job = await get(`digs/${id}`);
  const resume = job.state !== "finished" && button(t("Resume"), () => post(`digs/${id}/resume`).then(redraw), "primary");
  if (job.state === "running" || !job.version) return progress(job, resume, signal);
  const found = await get(`marked/${job.version}`);
  const isReport = found.level === "report";
  const change = (given) => post(`digs/${id}/report`, given).then(redraw);
  const decide = (given) => post(`digs/${id}/decisions`, { version: job.version, ...given }).then(redraw);
  const words = said().dossier;

  function decision(item) {
    const accepted = found.acceptances.find((each) => each.item === item);
    const accept = () => ask(t("Let it stand"), t("Why may it stand? Every export shows this."), t("Accept"), (reason) => decide({ accept: [item], reason }));
    return accepted ? h("span.by-hand", `✎ ${worded(words.accepted, accepted.reason)}`) : isReport && button(t("Accept"), accept);
  }
  const doubt = (each) => h(".card.stack",
    h(".row.top", h("p.grow", each.message), decision(each.item)), each.about && h("p.muted", `“${each.about}”`),
    each.evidence.map((one) => h("blockquote", one.excerpt, h("small", [one.source, one.place].filter(Boolean).join(" · ")))),
    h("span.muted", each.by === "program" ? t("Found by program") : t("Raised by {0}", each.by)));
  const missing = (each) => h(".card.stack.missing",
    h(".row", h("strong", outside(each.title || each.source, each.url)), badge("unverified", each.reason)), h("p.muted", each.message),
    each.url && dropZone(t("Get it yourself, and drop the file here"), async ([file]) => change({ add: [{ ...(await upload(file)), url: each.url }] }), false));
  const open = found.claims.map((each, at) => each.item &&
    h(".card.row", status(each.status), button(each.text.slice(0, 60), () => view.choose(at), "quiet"), h(".push"), decision(each.item))).filter(Boolean);
  const senders = found.sign_off ? worded(words.imported_signed, found.sign_off.by) : words.imported;
  const standing = found.imported ? senders : found.sign_off ? worded(words.signed, { ...found.sign_off, at: when(found.sign_off.at) }) : words[found.level];
  const unread = found.not_read.filter((each) => each.passages).map((each) => worded(said().not_read[each.reason], each));
  const view = marked(found, signal,
    [h("p.banner", standing), job.error && h("p.bad", `✗ ${job.error}`), tally(found.claims)],
    [
      open.length > 0 && section(words.open, open),
      found.disagreements.length > 0 && section(words.disagreements, found.disagreements.map(doubt)),
      section(words.objections, found.objections.length ? found.objections.map(doubt) : h("p.muted", found.inspector ? worded(words.none_raised, found.inspector) : words.no_inspector)),
      found.unavailable.length > 0 && section(words.unavailable, found.unavailable.map(missing)),
      isReport && dropZone(t("Drop more sources here"), async (files) => change({ add: await Promise.all(files.map(upload)) })),
      section(said().notes, h("ul", [...found.notes, ...unread, `${words.stopped}: ${said().stop[found.stopped_because]}`,
        `${words.model}: ${found.model ?? words.no_model} · ${cost(found.usage)}`].map((each) => h("li", each)))),
    ]);

  function edit() {
    const box = lasting("textarea.source", `report ${job.version}`, { rows: 18 }, found.answer);
    dialog(t("Edit the text"), field(t("It is checked anew, as an unsigned version."), box), t("Save"), () => change({ text: box.value }).then(box.forget));
  }
  const sign = () => ask(t("Sign off"), t("Your name"), t("Sign off"), (name) => decide({ sign: name }), localStorage.getItem("name") ?? "");
  const formats = [["", t("Export…")], ...["pdf", "docx", "html", "md", "bib", "ris"].map((each) => [each, each.toUpperCase()])];
  const exporter = select(t("Export…"), formats, "", (format) => attempt(exporter, () => download(`digs/${id}/export`, { format }).finally(() => (exporter.value = ""))));
  const signing = !found.sign_off && button(found.open.length ? t("{0} open before sign-off", found.open.length) : t("Sign off"), sign, "primary", { disabled: found.open.length > 0 });
  const next = found.imported ? button(t("Check it here"), () => change({}), "primary") : isReport ? [button(t("Edit the text"), edit), signing] : resume || button(t("Take it up to a Report"), () => change({}), "primary");
  return [header(found.question, staircase(found.level), h(".push"), exporter, next), view];
}

function progress(job, resume, signal) {
  const list = h("ol.progress", { "aria-live": "polite" });
  const verbs = { searched: t("Searched"), downloaded: t("Downloaded"), exchange: t("Asked the model"), skipped: t("Skipped"), round: t("Finished round") };
  const show = ({ steps }) => list.append(...steps.slice(list.children.length).map((step) => h("li", h("strong", verbs[step.split(" ")[0]]), step.slice(step.indexOf(" ")))));
  const isRunning = job.state === "running";
  show(job);
  signal.addEventListener("shown", async () => {
    while (isRunning && !signal.aborted) {
      await pause(0.5);
      const now = signal.aborted ? job : await get(`digs/${job.id}`).catch(() => job);
      if (now.state !== "running") return signal.aborted || redraw();
      show(now);
    }
  });
  return [
    header(job.question, staircase("dig"), h(".push"), isRunning ? button(t("Cancel"), () => post(`digs/${job.id}/cancel`)) : resume),
    h(".page", h("p.banner", { "aria-busy": String(isRunning) }, isRunning ? t("A worker is digging. You can close this page.") : `${states()[job.state]} ${job.error ?? ""}`), list),
  ];
}
