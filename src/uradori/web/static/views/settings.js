// What can be set, a part to a page.

import { address, call, get, post, redraw } from "../api.js";
import { badge, button, dialog, dropZone, empty, field, fill, h, header, lasting, notify, section, select, table, tabs } from "../dom.js";
import { t } from "../words.js";
import { storage } from "./storage.js";

export async function settings({ id }) {
  const now = await get("settings");
  const parts = {
    models: [t("Models"), models],
    services: [t("Services"), services],
    specialists: [t("Specialists"), specialists],
    reviewer: [t("Reviewer"), reviewer],
    skills: [t("Skills"), skills],
    memory: [t("Memory"), memory],
    permissions: [t("Permissions"), permissions],
    environments: [t("Environments"), environments],
    storage: [t("Storage"), storage],
  };
  const part = id in parts ? id : "models";
  const items = Object.entries(parts).map(([name, [text]]) => [name, text, address(`settings/${name}`)]);
  return [header(t("Settings")), tabs(t("Settings"), items, part), h(".page", await parts[part][1](now))];
}

const saved = () => (notify(t("Saved.")), redraw());
const lead = (text) => h("p.lead", text);
const remover = (path, query) => button(t("Remove"), () => call("DELETE", `settings/${path}`, undefined, query).then(redraw), "quiet.bad");

function variables(now, labels, keys) {
  const boxes = {};
  const plain = Object.entries(labels).map(([name, [label, hint]]) => field(label, (boxes[name] = h("input", { value: now.variables[name] })), hint));
  const secret = keys.map((name) => field(name, (boxes[name] = h("input", { type: "password", autocomplete: "off", placeholder: now.keys[name] ? t("set") : t("not set") }))));
  const changed = () => Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, box.value]).filter(([name, value]) => value !== (now.variables[name] ?? "")));
  const found = h("div");
  const words = { ok: `✓ ${t("works")}`, failed: `✗ ${t("failed")}`, "not-set-up": t("not set"), "not-tried": t("not tried") };
  const diagnose = async () => fill(found, table([t("Name"), t("State"), t("Note")],
    (await post("settings/diagnosis")).checks.map((each) => [each.name, badge(each.status === "failed" ? "contradicted" : "plain", words[each.status]), each.message])));
  return [
    plain,
    section(t("Keys"), h("p.muted", t("A key that you enter here lasts until the server stops, and is never written to disk. To keep one, set it as a variable.")), secret),
    h(".row", button(t("Save"), () => call("PATCH", "settings/variables", changed()).then(saved), "primary"), button(t("Try models and services"), diagnose)),
    found,
  ];
}

const models = (now) => variables(now, {
  URADORI_MODEL: [t("Model"), t("As provider:name, with anthropic, openai, google or ollama.")],
  URADORI_REVIEW_MODEL: [t("Reviewer's model"), t("If empty, the same model in a fresh context.")],
  URADORI_CONTEXT_WINDOW: [t("Context window, in tokens")],
  OPENAI_BASE_URL: [t("Address of an OpenAI-compatible server")],
  OLLAMA_BASE_URL: [t("Address of Ollama")],
}, ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_API_KEY"]);

const services = (now) => variables(now, {
  URADORI_SEARCH: [t("Search services"), t("Separated by commas. If empty, all that are set up.")],
  URADORI_SEARXNG_URL: [t("Address of SearXNG")],
  URADORI_EMAIL: [t("Your e-mail address, for registries that ask for one")],
}, ["BRAVE_API_KEY", "TAVILY_API_KEY"]);

function specialists(now) {
  function edit(own = { name: "", instructions: "", model: "", critic: "", tools: now.tools }) {
    const boxes = { name: h("input", { value: own.name, readonly: Boolean(own.name) }), instructions: h("textarea", { rows: 5, value: own.instructions }), model: h("input", { value: own.model }) };
    boxes.critic = select(t("Critic"), [["", "–"], ...now.specialists.filter((each) => each !== own).map(({ name }) => [name, name])], own.critic, () => {});
    const ticks = now.tools.map((name) => h("input", { type: "checkbox", value: name, checked: own.tools.includes(name) }));
    const body = [field(t("Name"), boxes.name), field(t("Instructions"), boxes.instructions), field(t("Model"), boxes.model), field(t("Critic"), boxes.critic),
      h("fieldset.row", h("legend", t("Tools")), ticks.map((each) => h("label.row", each, each.value)))];
    dialog(t("Specialist"), body, t("Save"), () => call("PUT", "settings/specialists", {
      ...Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, box.value])),
      tools: ticks.filter((each) => each.checked).map((each) => each.value),
    }).then(saved));
  }
  const rows = now.specialists.map((each) => [each.name, each.model || "–", each.critic || "–", [button(t("Edit"), () => edit(each), "quiet"), remover(`specialists/${encodeURIComponent(each.name)}`)]]);
  return [
    lead(t("A specialist has its own instructions, model and tools. A writer with a critic can build a long review.")),
    rows.length > 0 && table([t("Name"), t("Model"), t("Critic"), t("Actions")], rows),
    h(".row", button(t("Add a specialist"), () => edit(), "primary")),
  ];
}

function text(name, label, value, save) {
  const box = lasting("textarea", name, { rows: 12 }, value);
  return [field(label, box), h(".row", button(t("Save"), () => save(box.value).then(box.forget).then(saved), "primary"))];
}

const reviewer = (now) => [
  lead(t("A model applies your checks beside the built-in ones, which cannot be removed or weakened.")),
  text("checks", t("Added checks, one to a line"), now.checks.join("\n"), (value) => call("PUT", "settings/checks", value.split("\n"))),
];

const memory = (now) => [
  lead(t("Every conversation of this project is told this.")),
  text("memory", t("Memory"), now.memory, (value) => call("PUT", "settings/memory", { text: value })),
];

const skills = (now) => [
  lead(t("A skill is a SKILL.md that the assistant reads when it applies. Add one with more files by `uradori skills --add DIR`.")),
  now.skills.length > 0 && table([t("Name"), t("Note"), t("Actions")], now.skills.map((each) => [each.name, each.description, remover(`skills/${encodeURIComponent(each.name)}`)])),
  dropZone(t("Drop a SKILL.md here"), async ([file]) => post("settings/skills", { text: await file.text() }).then(saved), false),
];

function permissions({ grants }) {
  const needs = { folder: t("Read a folder"), network: t("Use the network"), install: t("Install packages"), unsandboxed: t("Run without a sandbox") };
  return grants.length
    ? table([t("Permissions"), t("Folder"), t("Actions")], grants.map((each) => [needs[each.need], each.folder, remover("grants", each)]))
    : empty(t("Nothing is granted for this project."), t("The assistant asks when it needs a folder, the network or a package."));
}

function environments(now) {
  function edit(own) {
    const [name, packages] = [h("input", { value: own?.name ?? "", readonly: Boolean(own) }), h("input", { placeholder: "pandas matplotlib" })];
    const language = select(t("Language"), [["python", "Python"], ["r", "R"]], own?.language, () => {});
    dialog(t("Environment"), [field(t("Name"), name), !own && field(t("Language"), language), field(t("Packages"), packages)], t("Install packages"), () =>
      call("PUT", "settings/environments", { name: name.value, language: language.value, packages: packages.value.split(/\s+/).filter(Boolean) }).then(saved));
  }
  const remove = ({ name }) => dialog(t("Delete for good?"), h("p", t("Files that were made in {0} keep their own locks, and can still be re-run.", name)), t("Delete"), () =>
    call("DELETE", `settings/environments/${encodeURIComponent(name)}`).then(redraw), "danger");
  const rows = now.environments.map((each) => [each.name, `${each.language} ${each.version}`, String(Object.keys(each.packages).length),
    [button(t("Install packages"), () => edit(each), "quiet"), button(t("Delete"), () => remove(each), "quiet.bad")]]);
  return [
    lead(t("Without a named environment, code runs in the Python or R on your PATH.")),
    rows.length > 0 && table([t("Name"), t("Language"), t("Packages"), t("Actions")], rows),
    h(".row", button(t("Create an environment"), () => edit(), "primary")),
  ];
}
