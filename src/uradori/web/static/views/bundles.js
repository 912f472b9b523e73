// Taking the record away as a bundle, and taking one in.

import { download, get, go, post } from "../api.js";
import { attempt, dialog, dropZone, fill, h, notify } from "../dom.js";
import { size, t } from "../words.js";

/** It shows the contents and the size before anything is written. */
export async function exportBundle(scope) {
  const [choice, listing] = [{ ...scope }, h(".stack")];
  async function list() {
    const found = await get("bundle/contents", choice);
    fill(listing, h("strong", t("Versions: {0} · messages: {1} · {2}", found.versions, found.messages, size(found.size))),
      h("pre", { tabindex: 0 }, found.files.slice(0, 200).map((each) => `${each.path}  ${size(each.size)}\n`)));
  }
  const tick = (name, label) =>
    h("label.row", h("input", { type: "checkbox", onchange: ({ target }) => ((choice[name] = target.checked), attempt(listing, list)) }), label);
  await list();
  const body = [tick("without_messages", t("Leave out the messages")), tick("without_sources", t("Leave out the sources, and the messages that quote them")), listing];
  dialog(t("Export a bundle"), body, t("Download"), () => download("bundle", choice));
}

export const bundleZone = () =>
  dropZone(t("Drop a bundle here to import it"), ([file]) => {
    const trust = h("input", { type: "checkbox" });
    const body = [h("p", t("Anyone can forge a bundle. Unless you trust it, its evidence verifies nothing until it is downloaded again or re-run.")), h("label.row", trust, t("I trust this bundle"))];
    dialog(file.name, body, t("Import"), async () => {
      const { project, sessions, new_versions: count } = await post("bundle", file, { trust: trust.checked });
      notify(t("New versions: {0}", count));
      go("files", { project, session: sessions[0] ?? "" });
    });
  }, false);
