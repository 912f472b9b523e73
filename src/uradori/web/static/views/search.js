// Words, across all projects.

import { get } from "../api.js";
import { badge, empty, h, header, link } from "../dom.js";
import { t } from "../words.js";

export async function search({ words }) {
  const { hits } = words ? await get("search", { words }) : { hits: [] };
  const kinds = { session: t("Session"), file: t("File"), message: t("Message"), comment: t("Comment"), dig: "Dig", source: t("Source") };
  const row = ({ kind, project, session, id, title, text }) => {
    const paths = { file: `files/${id}`, dig: `research/${id}`, comment: id && `files/${id}`, source: "settings/storage" };
    const target = link(title || session, paths[kind] || "conversation", { project, session, message: kind === "message" ? id : "" });
    return h("li", h(".row", badge("plain", kinds[kind]), target, h("span.muted", project)), text && h("p", text));
  };
  return [header(t("Search: {0}", words ?? "")), h(".page", hits.length ? h("ul.hits", hits.map(row)) : empty(t("Nothing has these words."), t("Try fewer words.")))];
}
