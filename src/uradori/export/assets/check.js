const marksOf = (card) => [...document.querySelectorAll(`.draft a[href="#${card.id}"]`)];
const cardOf = (mark) => document.getElementById(mark.hash.slice(1));
const symbols = [...document.querySelectorAll(".symbol")];
let current = null;

function select(card) {
  for (const element of document.querySelectorAll(".current")) element.classList.remove("current");
  for (const element of [card, ...marksOf(card)]) element.classList.add("current");
  current = card;
  marksOf(card).at(-1)?.scrollIntoView({ block: "nearest" });
}

function show(card) {
  if (current && !current.matches(".contradicted")) current.open = false;
  card.open = true;
  select(card);
  // Only the panel moves: the reader keeps their place in the draft.
  const panel = card.parentElement;
  const below = card.offsetTop + card.offsetHeight - panel.clientHeight;
  panel.scrollTop = Math.min(card.offsetTop, Math.max(panel.scrollTop, below));
}

function step(direction) {
  const order = direction > 0 ? symbols : symbols.toReversed();
  const after = order.findIndex((symbol) => cardOf(symbol) === current) + 1;
  const next = [...order.slice(after), ...order].find((symbol) => !symbol.matches(".verified"));
  if (!next) return;
  next.focus({ preventScroll: true });
  show(cardOf(next));
}

document.addEventListener("click", (event) => {
  const mark = event.target.closest(".draft a");
  const summary = event.target.closest("summary");
  if (mark) {
    event.preventDefault();
    show(cardOf(mark));
  } else if (summary) {
    select(summary.parentElement);
  }
});

document.addEventListener("keydown", (event) => {
  const direction = { n: 1, p: -1 }[event.key];
  if (direction && !event.ctrlKey && !event.metaKey && !event.altKey) step(direction);
});
