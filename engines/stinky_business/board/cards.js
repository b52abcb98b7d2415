// Stinky Business's symbols and cards.

const { el, icon, badge, times, counted, signed } = Botyard;

const SYMBOLS = {
  bio: "M21.5 2.5C10 2.5 4 7.5 4 14.5c0 1.3.3 2.5.8 3.5L2 21l1.5 1.4 2.7-2.9c1.1.8 2.5 1.3 4.3 1.3 6.5 0 11-6.8 11-18.3zM7.5 16.3c2.2-3.8 5.5-6.8 9.5-8.6-3.4 2.6-6 5.7-8 9.6z",
  paper: "M4.5 1.5H14l5.5 5.5v15.5h-15zM13 3.5V8h4.5zM7.5 11v1.6h9V11zm0 3.5v1.6h9v-1.6zm0 3.5v1.6h6V18z",
  plastic: "M9.5 1h5v2.5h-5zM10 4.3h4L17.5 9v12a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2V9zM8.2 11.5v5.5h7.6v-5.5z",
  glass: "M6 1.5h12l.5 6.5a6.5 6.5 0 0 1-5.4 6.4V20.5H17v2H7v-2h3.9v-6.1A6.5 6.5 0 0 1 5.5 8zM7.7 3.2l-.3 3.6h9.2l-.3-3.6z",
  aluminium: "M7.5 1.5h9v1.6h-9zM7.6 4h8.8L18 6v13l-1.6 2H7.6L6 19V6zM7.5 21.7h9V23h-9zM7.7 12.5v3.5l8.6-4V8.5z",
  garbage: "M9.5 1.5h5v2H21v2.3H3V3.5h6.5zM4.8 7.3h14.4L18 22.5H6zM8.3 10l.4 10h1.5l-.3-10zm5.8 0l-.3 10h1.5l.4-10z",
  toxic: "M12 1.5c5.3 0 9 3.6 9 8.5 0 3-1.5 5.3-4 6.7v5.3h-2.5v-3h-1.3v3h-2.4v-3H9.5v3H7v-5.3C4.5 15.3 3 13 3 10c0-4.9 3.7-8.5 9-8.5zM8.2 8a2.4 2.4 0 1 0 0 4.8 2.4 2.4 0 0 0 0-4.8zm7.6 0a2.4 2.4 0 1 0 0 4.8 2.4 2.4 0 0 0 0-4.8zM12 13l-1.4 3h2.8z",
  plant: "M2 21.5v-12l6 3.5V9.5l6 3.5 1-10.5h5l2 19zM5 16v2.5h2.5V16zm5 0v2.5h2.5V16z",
  flame: "M13 1c0 5 7 7.5 7 14a8 8 0 0 1-16 0c0-2.5 1-4.5 2.5-6l2 3C8 7 10 3.5 13 1zM12 13.5c-1.7 1.7-3 2.8-3 4.5a3 3 0 0 0 6 0c0-1.7-1.3-2.8-3-4.5z",
  facility: "M10 1.5h4l.5 3 2.7 1.5L20 5l2 3.5-2.3 2v3l2.3 2-2 3.5-2.8-1-2.7 1.5-.5 3h-4l-.5-3L6.8 18 4 19l-2-3.5 2.3-2v-3L2 8.5 4 5l2.8 1 2.7-1.5zM12 8.3a3.7 3.7 0 1 0 0 7.4 3.7 3.7 0 0 0 0-7.4z",
  locked: "M6.5 10V7a5.5 5.5 0 0 1 11 0v3H20v12H4V10zM9 10h6V7a3 3 0 0 0-6 0zm2 4v4.5h2V14z",
  unlocked: "M12 10V7a5.5 5.5 0 0 1 11 0v2h-2.5V7a3 3 0 0 0-6 0v3H17v12H1V10zM8 14v4.5h2V14z",
  star: "M12 1.5l3.1 7 7.4.7-5.6 5 1.7 7.5-6.6-3.9-6.6 3.9 1.7-7.5-5.6-5 7.4-.7z",
  arrow: "M8 3l10 9-10 9z",
};
const TYPES = ["bio", "paper", "plastic", "glass", "aluminium"];
const SECTORS = ["I", "II", "III"];

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const scored = (points) => `${signed(points)} ${Math.abs(points) === 1 ? "point" : "points"}`;
const happened = ({ events }, type, seat) =>
  events.filter((event) => event.type === type && (seat === undefined || event.seat === seat));

/** Lists cards in words, such as "2 × garbage, toxic". */
function listing(cards) {
  const counts = {};
  for (const card of cards) counts[card] = (counts[card] ?? 0) + 1;
  return Object.entries(counts).map(([card, count]) => (count > 1 ? `${count} × ${card}` : card)).join(", ");
}

function face({ view, components }, name, attributes = {}) {
  const { type, value, golden, points } = view.cards[name];
  const recyclable = TYPES.includes(type);
  const tip = [
    recyclable ? `${capital(name)}: pays $${value} on the ${type} board, times its multiplier.`
      : `${capital(name)}: junk, which no board takes.`,
    `In a landfill${recyclable ? " or a hand" : ""} at the end: ${scored(points)}.`,
    components.incineration.unburnable.includes(type) && "It does not burn.",
  ].filter(Boolean).join("\n");
  return el(`div.card.${type}`, { tip, ...attributes, class: [golden && "golden", attributes.class] },
    golden && icon(SYMBOLS.star, { class: "star" }),
    icon(SYMBOLS[type]),
    recyclable && el("b", value),
    el("span.kind", type));
}

const back = (attributes = {}) => el("div.card.back", attributes);

/**
 * The cards at a path of the view, or `size` face-down cards if this viewpoint cannot see them. New ones are marked.
 * With a `place`, each is a thing to click, such as "hand bio 2".
 */
function cardsAt(table, path, size, hidden, place) {
  const [now, before] = [table.view, table.previous].map((view) => path.split(".").reduce((at, key) => at[key], view));
  if (!now) return times(size, () => back({ tip: hidden }));
  const old = [...(before ?? now)];
  return now.map((name, at) => {
    const known = old.indexOf(name);
    if (known >= 0) old.splice(known, 1);
    return face(table, name, { path: `${path}.${at}`, value: name, changed: known < 0, thing: place ? `${place} ${name}` : null });
  });
}

/** Keeps these cards from being marked as new. */
function unmarked(cards) {
  for (const card of cards) card.dataset.changed = false;
  return cards;
}

/** A row of cards, which overlap if they must. */
const fan = (cards, attributes = {}) => el("div.fan", { changed: false, ...attributes }, cards.map((card) => el("div", card)));

/** A face-down pile with its size on it. */
const stack = ({ value }, path, size, attributes = {}) =>
  el("div.card.stack", { ...attributes, class: [size ? "back" : "empty", attributes.class] }, value(path));
