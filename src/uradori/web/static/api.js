// The routes, the page's own address, and what the browser keeps over a reload.

const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}

export function here() {
  const [path, query] = location.hash.slice(2).split("?");
  const [view, id] = path.split("/");
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "check", id: id || "" };
}

const search = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));
const scope = () => ({ project: here().project, session: here().session });

export const address = (path, values = {}) => `#/${path}?${search({ ...scope(), ...values })}`;
export const go = (path, values) => location.assign(address(path, values));
export const redraw = () => dispatchEvent(new Event("hashchange"));

/** Notes a choice in the address without drawing the view again. */
export function note(values) {
  const { view, id, ...rest } = here();
  history.replaceState(null, "", address(id ? `${view}/${id}` : view, { ...rest, ...values }));
}

async function send(method, path, body, query = {}, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/${path}?${search({ ...scope(), ...query })}`, {
    method,
    signal,
    body: isFile || body === undefined ? body : JSON.stringify(body),
    headers: {
      Authorization: `Bearer ${localStorage.getItem("token")}`,
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
    },
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? `HTTP ${response.status}`);
  return response;
}

export const call = async (...request) => (await send(...request)).json();
export const get = (path, query, signal) => call("GET", path, undefined, query, signal);
export const post = (path, body, query) => call("POST", path, body, query);

export async function download(path, query) {
  const response = await send("GET", path, undefined, query);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Unsent words and choices, by project. */
export function kept(name, initial = null) {
  const key = JSON.stringify([here().project, name]);
  return {
    get: () => JSON.parse(localStorage.getItem(key)) ?? initial,
    set: (value) => localStorage.setItem(key, JSON.stringify(value)),
    clear: () => localStorage.removeItem(key),
  };
}
