// Choosing sources. A file is kept as soon as it is dropped, so a reload loses none.

import { kept, post } from "../api.js";
import { button, dropZone, fill, h, isEnter } from "../dom.js";
import { t } from "../words.js";

export const upload = (file) => post("sources", file, { name: file.name });

export function sourcePicker(name) {
  const store = kept(name, []);
  const list = h("ul.chips");
  const change = (sources) => {
    store.set(sources);
    fill(list, sources.map((each, at) => {
      const label = each.name || each.url;
      return h("li", h("span", label), button("×", () => change(sources.toSpliced(at, 1)), "quiet", { "aria-label": t("Remove {0}", label) }));
    }));
  };
  const takeAddress = () => {
    if (box.value.trim()) change([...store.get(), { url: box.value.trim() }]);
    box.value = "";
  };
  const hint = t("Or an address or a DOI");
  const box = h("input", { placeholder: hint, "aria-label": hint, onkeydown: (event) => isEnter(event) && takeAddress() });
  let uploading = Promise.resolve();
  const zone = dropZone(t("Drop sources here, or choose files: PDF, Word, Excel, CSV, HTML, text or ZIP"), (files) =>
    (uploading = (async () => {
      for (const file of files) {
        const added = await upload(file);
        change([...store.get().filter((each) => each.sha256 !== added.sha256), added]);
      }
    })()));
  change(store.get());
  const chosen = async () => {
    await uploading.catch(() => {});
    takeAddress();
    return store.get();
  };
  return Object.assign(h(".stack.sources", zone, list, box), { chosen, forget: store.clear });
}
