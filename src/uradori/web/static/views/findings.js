// The reviewer's findings as cards, and a review's account of itself.

import { post } from "../api.js";
import { ask, badge, button, h, link } from "../dom.js";
import { t } from "../words.js";

const FIRST = 3;

const kinds = () => ({
  "not-executed": t("Not executed"),
  "value-mismatch": t("Value differs"),
  "untraceable-number": t("Number has no trace"),
  "unsupported-citation": t("Citation does not support it"),
  "wrong-doi": t("Wrong DOI"),
  "unfinished-step": t("Unfinished step"),
  "figure-mismatch": t("Figure does not match"),
  "stale-input": t("Stale input"),
  "unsupported-conclusion": t("Conclusion does not follow"),
  custom: t("Your own check"),
});

const standing = (name) =>
  ({
    open: badge("contradicted", `✗ ${t("open")}`),
    disputed: badge("unverified", `? ${t("disputed")}`),
    fixed: badge("plain", `✓ ${t("fixed")}`),
    dismissed: badge("plain", `– ${t("dismissed")}`),
  })[name];

export const stands = (finding) => ["open", "disputed"].includes(finding.status);

export function cards(findings, onDismissed) {
  const all = findings.toSorted((a, b) => stands(b) - stands(a)).map((each) => card(each, onDismissed));
  const more = button(t("Show all {0}", all.length), () => {
    more.replaceWith(...all.slice(FIRST));
    all[FIRST].firstChild.focus();
  }, "quiet");
  return all.length > 0 && h(".stack.findings", all.slice(0, FIRST), all.length > FIRST && more);
}

function card(finding, onDismissed) {
  const dismiss = () => ask(t("Dismiss this finding"), t("Why does it not apply?"), t("Dismiss"), (reason) =>
    post(`findings/${finding.id}/dismissal`, { reason }).then(onDismissed));
  return h("details.finding",
    h("summary", standing(finding.status), h("strong", kinds()[finding.kind]), h("span", finding.message)),
    h(".stack",
      finding.quote && h("blockquote", finding.quote),
      h("p", finding.reasoning),
      finding.response && h("p", h("strong", `${t("Answer")}: `), finding.response),
      h(".row", h("span.muted", finding.by === "program" ? t("Found by program") : t("Raised by {0}", finding.by)),
        finding.version && link(finding.ref, `files/${finding.version}`), h(".push"),
        stands(finding) && onDismissed && button(t("Dismiss"), dismiss))));
}

export function account(review) {
  const ran = review.checks.filter((each) => each.outcome === "ran").length;
  const verdict = { failed: `✗ ${t("The review failed, so it clears nothing")}`, findings: t("Reviewed, with findings"), "no-findings": t("Reviewed: no findings") };
  const outcomes = { ran: `✓ ${t("ran")}`, "not-run": `– ${t("did not run")}`, failed: `✗ ${t("failed")}` };
  return h(review.outcome === "failed" ? "details.review.bad" : "details.review",
    h("summary", `${verdict[review.outcome]} · ${t("{0} of {1} checks ran", ran, review.checks.length)}`, review.imported && ` · ${t("the sender's word")}`),
    review.error && h("p", review.error),
    h("ul", review.checks.map((each) =>
      h("li", `${outcomes[each.outcome]} · ${kinds()[each.name]} · ${each.by === "program" ? t("by program") : t("by model")} ${each.note}`))),
    h("p", t("A review does not judge whether the method suits the question.")));
}
