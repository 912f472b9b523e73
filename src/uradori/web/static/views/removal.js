// Every deletion first shows what would go with it.

import { call } from "../api.js";
import { dialog, h } from "../dom.js";
import { t } from "../words.js";

export async function confirmRemoval(path, onRemoved) {
  const { what, dependants } = await call("DELETE", path);
  const related = dependants.length > 0 && h("p", `${t("Related files")}: ${dependants.slice(0, 20).join(", ")}${dependants.length > 20 ? ", …" : ""}`);
  dialog(t("Delete for good?"), [h("p", what), related], t("Delete"), () => call("DELETE", path, undefined, { yes: true }).then(onRemoved), "danger");
}
