// The conversation: what is said and run, the plan, the person's decisions, and the reviews.

import { call, get, go, kept, post } from "../api.js";
import { attempt, badge, button, cell, code, dropZone, empty, fill, h, header, isEnter, lasting, link, notify, pause, prose, select } from "../dom.js";
import { cost, t } from "../words.js";
import { exportBundle } from "./bundles.js";
import { runCheck } from "./check.js";
import { addComment, commentList, selectionIn } from "./comments.js";
import { confirmRemoval } from "./removal.js";
import { account, cards } from "./findings.js";

export async function conversation({ session, message: wanted }, signal) {
  const [log, streaming, asking, plan, unsent] = [h(".log"), h(".streaming"), h(".asking"), h("aside.plan", { "aria-label": t("Plan") }), h("div")];
  const [usage, activity] = [h("span.muted"), h("span.muted", { role: "status" })];
  const scroller = h(".talk", { tabindex: 0 }, log, streaming, asking);
  const specialist = kept(`specialist ${session}`, "");
  const drawn = new Map();
  let [state, live, last] = [null, {}, 80];

  function keepingToTheEnd(change) {
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;
    change();
    if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
  }

  async function refresh() {
    state = await get("conversation", { last, since: wanted, session });
    const earlier = state.earlier > 0 && button(t("Show earlier messages"), () => ((last += 200), refresh()), "quiet");
    const rows = state.messages.map((each) => {
      const around = attachedTo(each, state);
      // An unchanged message keeps its element, and with it what the reader has opened or selected.
      const key = JSON.stringify([each.id, around]);
      return drawn.get(key) ?? drawn.set(key, message(each, around, { refresh, send })).get(key);
    }).filter(Boolean);
    const strays = attachedTo({ id: "", refers_to: [] }, state);
    keepingToTheEnd(() => {
      const all = [earlier, cards(strays.findings, refresh), strays.review && account(strays.review), ...(rows.length ? rows : [welcome(state)])].filter(Boolean);
      for (const old of [...log.children]) if (!all.includes(old)) old.remove();
      all.forEach((row, at) => log.children[at] === row || log.insertBefore(row, log.children[at] ?? null));
    });
    fill(plan, state.plan && steps(state.plan)).hidden = !state.plan;
    const waiting = state.comments.filter((each) => state.unsent.includes(each.id));
    fill(unsent, waiting.length > 0 && [h("p.muted", t("These comments go out with your next message.")), commentList(waiting, refresh)]);
    usage.textContent = [state.model, cost(state.usage)].filter(Boolean).join(" · ");
    auto.checked = state.auto_review;
  }

  async function follow() {
    while (!signal.aborted) {
      try {
        const now = await get("conversation/live", { tick: live.tick, session }, signal);
        if (now.entries !== live.entries) await refresh();
        keepingToTheEnd(() => {
          streaming.textContent = now.text;
          if (now.question?.id !== live.question?.id) fill(asking, now.question && question(now.question));
        });
        activity.textContent = now.question ? t("Waiting for you") : now.reviewing ? t("Reviewing…") : now.working ? t("Working…") : "";
        [stop.hidden, submit.hidden, live] = [!now.working, now.working, now];
        await pause(0.04);
      } catch {
        activity.textContent = t("Reconnecting…");
        await pause(2);
      }
    }
  }

  async function send(text) {
    await post("conversation/messages", { text, specialist: state.specialists.includes(specialist.get()) ? specialist.get() : "" });
    await refresh();
    scroller.scrollTop = scroller.scrollHeight;
  }

  async function sendTyped() {
    const typed = box.value;
    if (live.working || !(typed.trim() || state.unsent.length)) return;
    await send(typed);
    box.value = box.value.startsWith(typed) ? box.value.slice(typed.length) : box.value;
    box.dispatchEvent(new Event("input"));
  }

  const onkeydown = (event) => {
    if (!isEnter(event)) return;
    event.preventDefault();
    submit.click();
  };
  const box = lasting("textarea", `message ${session}`, { rows: 2, autofocus: true, "aria-label": t("Message"), placeholder: t("Ask in plain words. Shift+Enter starts a new line."), onkeydown });
  const submit = button(t("Send"), sendTyped, "primary");
  const stop = button(`■ ${t("Stop")}`, () => post("conversation/stop"), "", { hidden: true });
  const attach = dropZone(t("Add files"), async (files) => {
    for (const file of files) notify(t("Saved {0}", (await post("artifacts", file, { name: file.name, to_workspace: true })).name));
  });
  const auto = h("input", { type: "checkbox", role: "switch", onchange: () => attempt(auto, () => call("PUT", "conversation/auto-review", { on: auto.checked })) });
  const menu = h("details.menu", h("summary", t("Session")), h(".stack",
    h("label.row", auto, t("Auto-review")),
    button(t("Export a bundle"), () => exportBundle({ only_session: true }), "quiet"),
    button(t("Stop the kernels"), () => post("conversation/end").then(() => (menu.open = false)), "quiet"),
    button(t("Delete the session"), () => confirmRemoval("sessions", () => go("check", { session: "" })), "quiet.bad")));
  await refresh();
  signal.addEventListener("shown", () => {
    const asked = wanted && log.querySelector(`[data-message="${CSS.escape(wanted)}"]`);
    if (asked) asked.scrollIntoView();
    else scroller.scrollTop = scroller.scrollHeight;
    follow();
  });
  const choice = state.specialists.length > 0 && select(t("Specialist"), [["", t("Assistant")], ...state.specialists.map((each) => [each, each])], specialist.get(), specialist.set);
  return [
    header(session, usage, h(".push"), button(t("Request review"), () => post("reviews")), menu),
    h(".conversation", h(".thread", scroller, h(".composer", unsent, box, h(".row", attach, choice, activity, h(".push"), stop, submit))), plan),
  ];
}

const attachedTo = ({ id, refers_to: carried }, state) => ({
  findings: state.findings.filter((each) => each.under === id),
  review: state.reviews.findLast((each) => each.under === id && (each.messages || each.error || !each.reviewed.length)),
  comments: state.comments.filter((each) => carried.includes(each.id)),
  isLast: id === state.messages.at(-1)?.id && state.messages.at(-1).role === "notice",
});

const welcome = ({ model }) =>
  model
    ? empty(t("What would you like to find out?"), t("Ask a question, or add a data file and say what to compute. A reviewer holds each answer against what really ran."))
    : empty(t("The assistant needs a model."), link(t("Choose one in the settings."), "settings"), t("Check and Dig work without one."));

function message(own, { findings, review, comments, isLast }, { refresh, send }) {
  const links = own.links.length > 0 && h(".row.links", own.links.map((each) => link(`${each.name}@${each.version}`, `files/${each.id}`)));
  const comment = (body) => button(t("Comment"), () => addComment({ message: own.id }, { quote: selectionIn(body).quote }, refresh), "quiet");
  const content = {
    user: () => {
      const body = h(".bubble", own.text);
      return [own.text && body, commentList(comments), !own.thread && own.text && h(".row.actions.end", comment(body))];
    },
    assistant: () => {
      if (!own.text) return null;
      const body = prose(own.html);
      return [body, own.interrupted && h("p.muted", t("This reply was cut short.")),
        h(".row", links, h(".row.actions", comment(body), button(t("Check its claims"), () => runCheck({ message: own.id }), "quiet")))];
    },
    tool: () => result(own, links),
    dig: () => h(".card.row", badge("step", "Dig"), own.failed ? own.text : link(own.question ?? own.links[0].name, `research/${own.refers_to[0]}`)),
    summary: () => h("p.muted", t("Earlier messages were summarised for the model. The record keeps them all.")),
    findings: () => h("p.muted", `↳ ${t("The findings went to the assistant.")}`),
    notice: () => h(own.failed ? ".row.bad" : ".row.muted", own.failed ? `✗ ${own.text}` : t("Stopped."), isLast && button(t("Go on"), () => send(""))),
  }[own.role]();
  if (!(content || findings.length || review)) return null;
  return h(`article.message.${own.role}${own.thread ? ".helper" : ""}`, { "data-message": own.id },
    own.thread && own.role === "user" && h("span.muted", t("Handed to a helper")), content, cards(findings, refresh), review && account(review));
}

function result(own, links) {
  if (own.cell?.code) return cell(own.cell);
  const [{ name, arguments: given }] = own.calls;
  const subject = given.match(/"(?:source|name|question|ref|fact|words|task)": ?"((?:[^"\\]|\\.){0,100})/)?.[1] ?? "";
  const answer = JSON.stringify(JSON.parse(own.text), null, 1);
  return h(".row.top", h("details.call.grow", h("summary", own.failed && h("span.bad", "✗ "), h("code", name), " ", links ? "" : unescaped(subject)), code(answer.slice(0, 6000), "output")), links);
}

const unescaped = (text) => text.replace(/\\u(\w{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

function steps({ steps: all }) {
  const marks = { done: ["✓", t("done")], skipped: ["–", t("skipped")], open: ["○", t("to do")] };
  return [h("h2", t("Plan")), h("ol", all.map((step) =>
    h(`li.${step.status}`, h("span", { role: "img", "aria-label": marks[step.status][1] }, marks[step.status][0]),
      h("span", step.text, step.status === "skipped" && h("small", step.note)))))];
}

function question({ id, kind, detail }) {
  const title = {
    plan: t("Approve this plan?"),
    dig: t("Start this Dig?"),
    source: t("This file appeared while the assistant's code could write. Is it yours, and so a source?"),
    folder: t("Let the assistant read this folder?"),
    network: t("Let the assistant use the network for this?"),
    install: t("Install these packages? Their set-up code runs outside the sandbox."),
    unsandboxed: t("There is no sandbox here, so its code could read and change all that you can. Run it?"),
  }[kind];
  const hint = t("What to change, if anything");
  const note = h("input.grow", { placeholder: hint, "aria-label": hint });
  const answer = (label, choice, style) => button(label, () => post("conversation/answer", { question: id, choice, note: note.value }), style);
  const yes = ["plan", "dig", "source"].includes(kind)
    ? answer(t("Approve"), "once", "primary")
    : [answer(t("Allow once"), "once", "primary"), answer(t("Allow for this project"), "project")];
  return h(".card.question", { role: "alert" }, h("strong", title), code(detail, "plain"), h(".row", yes, answer(t("Refuse"), "no"), note));
}
