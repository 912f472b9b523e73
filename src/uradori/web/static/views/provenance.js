// How a version was made: its five parts, its inputs and its lineage, and making it again.

import { address, get, post, redraw } from "../api.js";
import { badge, button, cell, code, empty, fill, h, link, section, table, tabs } from "../dom.js";
import { t, when } from "../words.js";
import { account, cards } from "./findings.js";

const [WIDTH, GAP, ROW] = [190, 44, 40];

export async function provenance(own, { part = "code" }) {
  const found = await get(`versions/${own.id}/provenance`);
  const noCode = () => empty(t("No code that ran here made this version."), t("Files that the assistant or `uradori run` makes carry their code."));
  const roles = { user: t("You"), assistant: t("Assistant"), findings: t("Review") };
  const parts = {
    messages: [t("Messages"), () => found.messages.length
      ? found.messages.map((each) => h(".stack", h("strong", [roles[each.role] ?? each.role, ...(each.tools ?? [])].join(" · ")), each.content && code(each.content, "plain")))
      : empty(t("No conversation led to this version."))],
    code: [t("Code"), () => (found.code ? code(found.code) : noCode())],
    log: [t("Execution log"), () => (found.code ? found.execution_log.map(cell) : noCode())],
    environment: [t("Environment"), () => (found.environment ? environment(own, found.environment) : noCode())],
    review: [t("Review"), () => found.review.length
      ? found.review.toReversed().map((each) => h(".stack", h("span.muted", when(each.at)), account(each), cards(each.findings)))
      : empty(t("This version has not been reviewed."), t("Choose Request review under More."))],
  };
  const capture = found.capture === "complete" ? badge("plain", t("Every input was captured")) : found.code && badge("unverified", `? ${t("Some inputs may be missing")}`);
  const inputs = found.inputs.map((each) => [each.url ? h("a", { href: `${each.url}&download=1` }, each.path) : `${each.path} (${t("hash alone")})`, h("code", each.sha256.slice(0, 12))]);
  return [
    h(".row", found.code && button(t("Re-run"), () => post(`versions/${own.id}/rerun`).then(redraw), "primary"), capture, found.reruns.slice(-1).map(outcome)),
    found.imported && h("p.banner", t("This version was imported. How it was made is the sender's word until you re-run it.")),
    found.stale.map((why) => h("p.banner", `? ${t("Stale")}: ${why}`)),
    found.reruns.slice(-1).map((each) => [each.notes.map((text) => h("p.muted", text)), each.diff && code(each.diff.changes.map((one) => one.text).join("\n"), "output")]),
    tabs(t("Provenance"), Object.entries(parts).map(([name, [text]]) => [name, text, address(`files/${own.id}`, { tab: "provenance", part: name })]), part),
    h(".stack", (parts[part] ?? parts.code)[1]()),
    section(t("Inputs"), inputs.length ? table([t("Name"), "SHA-256"], inputs) : h("p.muted", t("None is recorded.")), found.code && found.capture_gaps.map((each) => h("p.muted", each))),
    section(t("Lineage"), graph(found.graph, own.id)),
  ];
}

function outcome({ outcome: name, at, imported }) {
  const words = { identical: `= ${t("identical")}`, equivalent: `≈ ${t("equivalent")}`, different: `✗ ${t("different")}`, failed: `✗ ${t("failed")}` };
  return [badge(["identical", "equivalent"].includes(name) ? "plain" : "contradicted", words[name]), h("span.muted", when(at), imported && ` · ${t("the sender's word")}`)];
}

function environment(own, then) {
  const body = h(".stack");
  const show = (today, absent) => {
    const [old, now] = [then, today].map((each) => ({ [then.language]: each.version, ...each.packages }));
    const differs = (name) => Boolean(today.version) && old[name] !== now[name];
    const names = Object.keys(today.version ? { ...old, ...now } : old).toSorted((a, b) => differs(b) - differs(a));
    const rows = names.map((name) => [name, old[name] ?? "–", differs(name) ? h("strong.bad", `≠ ${now[name] ?? "–"}`) : (now[name] ?? absent)]);
    fill(body, h("p", then.name, today.version && ` · ${t("{0} differ from today's", names.filter(differs).length)}`), h(".scroll", { tabindex: 0 }, table([t("Package"), t("Recorded"), t("Today")], rows)));
  };
  show({}, "…");
  get(`versions/${own.id}/environment-today`).then((today) => show(today, "–"), () => show({}, "–"));
  return body;
}

function graph({ nodes, edges }, own) {
  const first = Math.min(...Object.values(nodes).map((each) => each.column));
  const filled = {};
  for (const node of Object.values(nodes)) {
    node.y = (filled[node.column] = (filled[node.column] ?? -1) + 1) * ROW;
    node.x = (node.column - first) * (WIDTH + GAP);
  }
  const draw = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [lines, path] = [draw("svg"), draw("path")];
  path.setAttribute("d", edges.map(([from, to]) => {
    const [x1, y1, x2, y2] = [nodes[from].x + WIDTH, nodes[from].y + 15, nodes[to].x - 2, nodes[to].y + 15];
    return `M${x1} ${y1}C${x1 + GAP / 2} ${y1} ${x2 - GAP / 2} ${y2} ${x2} ${y2}m-6 -4l6 4l-6 4`;
  }).join(""));
  lines.append(path);
  const boxes = Object.values(nodes).toSorted((a, b) => a.x - b.x).map(({ id, label, x, y }) =>
    h(id === own ? ".node.own" : ".node", { title: label, style: { left: `${x}px`, top: `${y}px`, width: `${WIDTH}px` } }, id && id !== own ? link(label, `files/${id}`, { tab: "provenance" }) : label));
  const style = { width: `${Object.keys(filled).length * (WIDTH + GAP)}px`, height: `${(Math.max(...Object.values(filled)) + 1) * ROW}px` };
  return h(".scroll.bare", { tabindex: 0 }, h(".graph", { style }, lines, boxes));
}
