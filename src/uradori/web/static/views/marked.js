// A text with each claim marked, and the chosen claim's evidence beside it.

import { here, note, post } from "../api.js";
import { badge, button, dialog, empty, field, fill, h, prose } from "../dom.js";
import { said, t, when } from "../words.js";
import { evidence } from "./evidence.js";

const SYMBOLS = { contradicted: "✗", unverified: "?", verified: "✓" };

export const status = (name, count = "") => badge(count === 0 ? "plain" : name, `${SYMBOLS[name]} ${count} ${said().status[name]}`);
export const tally = (claims) =>
  h(".row.tally", Object.keys(SYMBOLS).map((name) => status(name, claims.filter((each) => each.status === name).length)));

export function marked(found, signal, above, below) {
  const { claims } = found;
  const text = prose(found.html);
  const marks = mark(text, found);
  const panel = h(".panel-body", { tabindex: 0 });
  const position = h("span.muted", { "aria-live": "polite" });
  const isOpen = (at) => claims[at].status !== "verified" && !(found.checked_by[at] && !found.checked_by[at].imported);
  let [current, noting] = [-1, 0];

  function choose(at) {
    for (const each of marks[current] ?? []) each.classList.remove("current");
    current = at;
    for (const each of marks[at]) each.classList.add("current");
    marks[at][0]?.scrollIntoView({ block: "nearest" });
    if (text.contains(document.activeElement)) marks[at][0]?.focus({ preventScroll: true });
    position.textContent = t("{0} of {1}: {2}", at + 1, claims.length, said().status[claims[at].status]);
    fill(panel, details(claims[at], found.checked_by[at], () => vouch(at))).scrollTop = 0;
    // Browsers limit how often the address may change.
    clearTimeout(noting);
    noting = setTimeout(() => signal.aborted || note({ claim: at + 1 }), 100);
  }

  function step(by, wanted = () => true) {
    for (let turn = 1; turn <= claims.length; turn++) {
      const at = (Math.max(current, by < 0 ? 0 : -1) + by * turn + claims.length) % claims.length;
      if (wanted(at)) return choose(at);
    }
    position.textContent = t("No claim is open.");
  }

  function vouch(at) {
    const [name, words] = [h("input", { value: localStorage.getItem("name") ?? "" }), h("textarea", { rows: 3, maxlength: 2000 })];
    const body = [h("p.muted", t("This is shown as your word. It does not make the claim verified.")), field(t("Your name"), name), field(t("Note"), words)];
    dialog(t("Mark as checked"), body, t("Save"), async () => {
      Object.assign(found, await post(`marked/${found.version.id}/checked-by`, { claim: at, by: name.value, note: words.value }));
      localStorage.setItem("name", name.value);
      marks[at].at(-1)?.classList.add("vouched");
      choose(at);
    });
  }

  const keys = { n: () => step(1, isOpen), p: () => step(-1, isOpen), j: () => step(1), k: () => step(-1) };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
    if (event.key === "Enter" && event.target.dataset.claim) choose(Number(event.target.dataset.claim));
    keys[event.key]?.();
  }, { signal });
  text.addEventListener("click", (event) => {
    const own = event.target.closest("mark[data-claim]");
    if (!own) return;
    event.preventDefault();
    choose(Number(own.dataset.claim));
  });
  signal.addEventListener("shown", () => {
    const asked = Number(here().claim) - 1;
    if (claims[asked]) choose(asked);
    else if (claims.length) step(1, (at) => isOpen(at) || !claims.some((_, other) => isOpen(other)));
  });
  fill(panel, empty(said().no_claims));
  const controls = h(".row.panel-bar",
    button([t("Previous open"), h("kbd", "p")], keys.p), button([t("Next open"), h("kbd", "n")], keys.n),
    h("span.muted", h("kbd", "j"), h("kbd", "k"), " ", t("all")), h(".push"), position);
  const element = h(".split",
    h(".reading", { tabindex: 0 }, above, text, below, h("p.muted.promise", said().promise)),
    h("aside.panel", { "aria-label": t("Evidence") }, controls, panel));
  return Object.assign(element, { choose });
}

function details(claim, vouched, vouch) {
  const isInHand = claim.kind === "citation" && claim.reason === "exact";
  return [
    h(".row", status(claim.status), h("span", isInHand ? said().cited_in_hand : said().reason[claim.reason])),
    h("h2.claim-text", claim.text.slice(0, 300)),
    claim.note && h("p", claim.note),
    vouched && h("p.by-hand", h("strong", `✎ ${t("Checked by {0}", vouched.by)}`), ` · ${when(vouched.at)}`, vouched.imported && ` · ${t("the sender's word")}`, h("br"), vouched.note),
    claim.evidence.length ? claim.evidence.slice(0, 4).map(evidence) : h("p.muted", said().no_evidence),
    h(".row", button(t("Mark as checked"), vouch)),
  ];
}

/** Turns the server's signs into marks, in pieces where a claim crosses an element or another claim. */
function mark(root, { claims, sign, checked_by: vouched }) {
  const marks = claims.map(() => []);
  const pattern = new RegExp(`${sign}([oc]\\d+)\ue001`);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  // A claim one of whose ends was lost in an address would otherwise colour all that follows.
  const all = new Set(root.textContent.split(pattern).filter((_, at) => at % 2));
  let open = [];
  for (const node of nodes) {
    node.replaceWith(...node.data.split(pattern).flatMap((part, at) => {
      if (at % 2) {
        const claim = Number(part.slice(1));
        open = part[0] === "o" && all.has(`c${claim}`) ? [...open, claim] : open.filter((each) => each !== claim);
        return [];
      }
      if (!open.length || !part.trim()) return part;
      const claim = open.reduce((a, b) => (claims[a].text.length <= claims[b].text.length ? a : b));
      marks[claim].push(h(`mark.${claims[claim].status}`, { "data-claim": claim, tabindex: -1 }, part));
      return marks[claim].at(-1);
    }));
  }
  marks.forEach((pieces, at) => pieces.at(-1)?.classList.add("last", ...(vouched[at] ? ["vouched"] : [])));
  return marks;
}
