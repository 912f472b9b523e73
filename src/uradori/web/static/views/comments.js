// Pinning a comment to a place, and listing comments.

import { call, post } from "../api.js";
import { button, dialog, field, h } from "../dom.js";
import { t } from "../words.js";

const LONGEST = 1000;

function where(pin) {
  const point = pin.x != null && `${Math.round(pin.x * 100)}%, ${Math.round(pin.y * 100)}%`;
  const parts = [pin.page && t("Page {0}", pin.page), pin.line && t("Line {0}", pin.line), point, pin.quote ? `“${pin.quote.slice(0, 120)}”` : pin.element];
  return parts.filter(Boolean).join(" · ");
}

/** The words selected inside `root`, and roughly where they begin. */
export function selectionIn(root) {
  const selection = getSelection();
  if (selection.isCollapsed || !root.contains(selection.anchorNode)) return {};
  const before = document.createRange();
  before.setStart(root, 0);
  before.setEnd(selection.getRangeAt(0).startContainer, selection.getRangeAt(0).startOffset);
  return { quote: selection.toString().trim().slice(0, 5000), start: [...before.toString()].length };
}

export function addComment(target, pin, onAdded) {
  const left = h("span", `0 / ${LONGEST}`);
  const box = h("textarea", { rows: 4, oninput: () => (left.textContent = `${[...box.value].length} / ${LONGEST}`) });
  const body = [h("p.muted", where(pin) || t("On the whole. To pin it, select words or click a place first.")), field(t("Comment"), box, left)];
  dialog(t("Add a comment"), body, t("Add"), () => post("comments", { ...target, pin, text: box.value }).then(onAdded));
}

export const commentList = (comments, onWithdrawn) =>
  comments.length > 0 && h("ol.comments", comments.map((each) =>
    h("li", h(".row", h(".grow", h("span.muted", [each.ref, where(each.pin)].filter(Boolean).join(" · ")), h("p", each.text)),
      onWithdrawn && button(t("Withdraw"), () => call("DELETE", `comments/${each.id}`).then(onWithdrawn), "quiet")))));
