// The data folder: what it holds, whether it is sound, copies of it, and deleting a project.

import { get, go, post } from "../api.js";
import { ask, button, fill, h, section, table } from "../dom.js";
import { size, t, when } from "../words.js";
import { bundleZone, exportBundle } from "./bundles.js";
import { confirmRemoval } from "./removal.js";

export async function storage() {
  const [{ folder, bytes, free }, { sources }] = await Promise.all([get("storage"), get("sources")]);
  const result = h(".stack", { role: "status" });
  const verify = async () => {
    const { damaged } = await post("storage/verification");
    fill(result, damaged.length ? damaged.map((each) => h("p.bad", `✗ ${each.what}: ${each.affects.join(", ")}`)) : h("p", `✓ ${t("Nothing is damaged.")}`));
  };
  const backUp = () => ask(t("Back up"), t("A new folder on this machine"), t("Back up"), async (target) =>
    fill(result, h("p", `✓ ${target}: ${size((await post("storage/backups", { folder: target })).size)}`)));
  const parts = [[t("The record"), bytes.record], [t("Environments"), bytes.environments], [t("Workspaces"), bytes.workspaces], [t("Free on the disk"), free]];
  const originals = sources.toReversed().slice(0, 500).map((each) => [h("a", { href: `${each.url}&download=1` }, each.source), size(each.size), when(each.created)]);
  return [
    h("p", h("code", folder)),
    table([t("Storage"), t("Size")], parts.map(([name, count]) => [name, size(count)])),
    h(".row", button(t("Verify the record"), verify), button(t("Back up"), backUp), button(t("Export a bundle"), () => exportBundle({})),
      h(".push"), button(t("Delete the project"), () => confirmRemoval("projects", () => go("check", { project: "", session: "" })), "quiet.bad")),
    result,
    bundleZone(),
    originals.length > 0 && section(t("Sources"), table([t("Name"), t("Size"), t("When")], originals)),
  ];
}
