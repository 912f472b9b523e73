// The frame around every view, and which view an address leads to.

import { address, get, go, here, note, post, redraw } from "./api.js";
import { ask, button, empty, explain, fill, h, header, isEnter, link, select } from "./dom.js";
import { check } from "./views/check.js";
import { conversation } from "./views/conversation.js";
import { files } from "./views/files.js";
import { research } from "./views/research.js";
import { search } from "./views/search.js";
import { settings } from "./views/settings.js";
import { language, shared, t } from "./words.js";

const VIEWS = { check, conversation, research, files, search, settings };
const main = document.getElementById("main");
const side = document.getElementById("side");
let leaving = new AbortController();

async function draw() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
  main.ariaBusy = "true";
  let content;
  try {
    if (!shared.en) Object.assign(shared, await get("words"));
    if (!here().session) {
      const { project, name } = await post("sessions");
      note({ project, session: name });
    }
    [content] = await Promise.all([(VIEWS[here().view] ?? check)(here(), signal), drawSide()]);
  } catch (error) {
    content = [header(t("This could not be shown")), empty(explain(error), link(t("Back to the start"), "check"))];
  }
  if (signal.aborted) return;
  for (const open of document.querySelectorAll("dialog")) open.close();
  const focused = main.contains(document.activeElement) && document.activeElement.getAttribute("href");
  fill(main, content).ariaBusy = null;
  document.title = `${main.querySelector("h1").textContent} · uradori`;
  const again = [...main.querySelectorAll("a")].find((each) => each.getAttribute("href") === focused);
  (main.querySelector("[autofocus]") ?? again ?? main).focus({ preventScroll: true });
  signal.dispatchEvent(new Event("shown"));
}

async function drawSide() {
  const [{ projects }, { sessions }] = await Promise.all([get("projects"), get("sessions")]);
  const { view, project, session } = here();
  const names = { check: t("Check"), conversation: t("Conversation"), research: t("Research"), files: t("Files"), settings: t("Settings") };
  const choose = (name) => (value) => {
    localStorage.setItem(name, value);
    redraw();
  };
  const add = (title, work) => button("+", () => ask(title, t("Name"), t("Create"), work), "quiet", { "aria-label": title, title });
  const enter = async (values) => {
    const made = await post("sessions", undefined, values);
    go("conversation", { project: made.project, session: made.name });
  };
  const onkeydown = (event) => isEnter(event) && event.target.value.trim() && go("search", { words: event.target.value.trim() });
  side.ariaLabel = t("Workbench");
  fill(side,
    h(".brand", h("img", { src: "/static/icon.svg", alt: "" }), "uradori"),
    h(".row", select(t("Project"), projects.map((each) => [each, each]), project, (name) => go(view, { project: name, session: "" })),
      add(t("New project"), (name) => enter({ project: name, session: "" }))),
    h("input", { type: "search", placeholder: t("Search"), "aria-label": t("Search"), value: here().words ?? "", onkeydown }),
    h("ul", Object.entries(names).map(([name, text]) => h("li", h("a", { href: address(name), "aria-current": name === view && "page" }, text)))),
    h(".row.caption", h("span", t("Sessions")), add(t("New session"), (name) => enter({ session: name }))),
    h("ul.sessions", sessions.toReversed().map(({ name }) =>
      h("li", h("a", { href: address("conversation", { session: name }), "aria-current": name === session && "true" }, name)))),
    h(".row",
      select(t("Language"), [["en", "English"], ["ja", "日本語"]], language(), choose("language")),
      select(t("Theme"), [["system", t("System")], ["light", t("Light")], ["dark", t("Dark")]], document.documentElement.dataset.theme, choose("theme"))));
}

// A file that misses its place would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("hashchange", draw);
draw();
