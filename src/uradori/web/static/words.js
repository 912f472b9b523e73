// The page's words. English is its own key.

import { japanese } from "./japanese.js";

export const language = () => localStorage.getItem("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export function t(english, ...values) {
  const text = language() === "ja" ? (japanese[english] ?? english) : english;
  return text.replace(/\{(\d)\}/g, (_, at) => values[at]);
}

// Statuses and reasons are worded once, by the server, for the terminal, the exports and this page.
export const shared = {};
export const said = () => shared[language()];

export const number = (value) => value.toLocaleString(language());
export const when = (time) => new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export function size(bytes) {
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${number(Number((bytes / 1000 ** step).toPrecision(3)))} ${["B", "kB", "MB", "GB"][step]}`;
}

export function cost(usage) {
  const money = usage.usd === null ? t("price unknown") : `$${usage.usd.toFixed(usage.usd < 0.01 && usage.usd ? 4 : 2)}`;
  return `${t("{0} tokens", number(usage.input_tokens + usage.output_tokens))} · ${money}`;
}

export const author = (name) =>
  ({ person: t("a person"), model: t("a model"), code: t("code that ran"), program: "uradori" })[name];
