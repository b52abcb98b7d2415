// Titans of Industry's pieces: goods, workers, and the faces of the cards, each with its explanation.

const { el, icon, badge, times, counted } = Botyard;

const ring = (x, y, outer, inner) =>
  [outer, inner].map((r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`).join("");

const SYMBOLS = {
  wood: ring(12, 7, 5, 1.8) + ring(6.5, 16, 5, 1.8) + ring(17.5, 16, 5, 1.8),
  stone: "M9 4l6 1-1.5 7L3.3 14 5 8zM16.5 5.8l4 4.2 1.5 7-3 2.5-4-7zM13.5 13.6l3.8 6.4H6l-3-4.4z",
  brick: "M2 4h9.2v4.4H2zM12.8 4H22v4.4h-9.2zM2 9.8h4v4.4H2zM7.5 9.8h9v4.4h-9zM18 9.8h4v4.4h-4zM2 15.6h9.2V20H2zM12.8 15.6H22V20h-9.2z",
  tar: "M12 1.5C8.5 7 4.5 10.5 4.5 15a7.5 7.5 0 0 0 15 0c0-4.5-4-8-7.5-13.5zM7 15h1.8a3.2 3.2 0 0 0 3.2 3.2V20a5 5 0 0 1-5-5z",
  concrete: "M1.5 5.5h21v13h-21zM5 9v6h5.3V9zM13.7 9v6H19V9z",
  steel: "M4 3h16v4.2h-5.7v9.6H20V21H4v-4.2h5.7V7.2H4z",
  glass: "M4 3h16v18H4zM6.2 5.2v13.6h11.6V5.2zM7.5 11l5-4.5h2.8L7.5 13.6zM9 17.5l7.5-7v2.7l-4.7 4.3z",
  any: "M6.5 8a5.5 5.5 0 1 1 8.5 4.6c-1 .7-1.3 1.2-1.3 2.9h-3.5c0-2.9.9-4.2 2.7-5.6A2.1 2.1 0 1 0 9.9 8zM10 17.5h3.9v4H10z",
  factory: "M2 21V9l5.5 3.5V9l5.5 3.5V9l4 2.5V3h4v8l1 10zM5 15.5V18h3v-2.5zM10.5 15.5V18h3v-2.5zM16 15.5V18h3v-2.5z",
  business: "M4 3h16l2.5 6a2.6 2.6 0 0 1-5.25 0 2.6 2.6 0 0 1-5.25 0 2.6 2.6 0 0 1-5.25 0A2.6 2.6 0 0 1 1.5 9zM3.5 13h17v8.5h-3V15h-4v6.5h-10zM6 15v3.5h5V15z",
  worker: "M12 0a4 4 0 0 1 3.8 5.4C19 6.2 23.5 7.6 23.5 10.5c0 1.7-2 2.2-4.3 2.3L22 24h-7.5L12 22l-2.5 2H2l2.8-11.2C2.5 12.7.5 12.2.5 10.5c0-2.9 4.5-4.3 7.7-5.1A4 4 0 0 1 12 0z",
  star: "M12 1.5l3.1 6.9 7.4.8-5.6 5 1.6 7.4L12 17.8l-6.5 3.8 1.6-7.4-5.6-5 7.4-.8z",
  money: "M1 5h22v14H1zM12 8a3.5 4 0 1 0 0 8 3.5 4 0 0 0 0-8zM3.5 11v2h2v-2zM18.5 11v2h2v-2z",
  upgrade: "M12 2l9 8v4.5l-9-8-9 8V10zM12 10l9 8v4.5l-9-8-9 8V18z",
  boost: "M14.5 1L4 14h6.5L9 23l11-13.5h-6.8z",
  bribe: "M2 5h20l-10 8.2zM2 7.3l10 8.2 10-8.2V20H2z",
  crate: "M3 3h18v18H3zM7.5 5.5L12 10l4.5-4.5zM5.5 7.5v9L10 12zM18.5 7.5L14 12l4.5 4.5zM12 14l-4.5 4.5h9z",
  strategy: "M8 3h8v3.5h6v6h-8V11h-4v1.5H2v-6h6zM10 5v1.5h4V5zM2 14h8v1.5h4V14h8v7H2z",
  order: "M4 2h2.2v20H4zM7.5 3H21l-3.5 5 3.5 5H7.5z",
  train: "M12 3l11.5 5.5L12 14 .5 8.5zM5.5 12.8L12 16l6.5-3.2v5C16 21 8 21 5.5 17.8z",
  upkeep: "M15.5 2c.7 0 1.4.1 2 .3L14 6l.6 3.4 3.4.6 3.7-3.5A6.5 6.5 0 0 1 13.3 14.6L6.7 21.2a2.75 2.75 0 0 1-3.9-3.9l6.6-6.6A6.5 6.5 0 0 1 15.5 2z",
};
const CLASSES = { basic: ["wood", "stone", "brick"], intermediate: ["tar", "concrete"], advanced: ["steel", "glass"] };
const GOODS = Object.values(CLASSES).flat();
const KINDS = { factory: "Factory", business: "Business" };
// The tips quote these unless the component set's `numbers` changes them. They are the defaults of `Numbers` in tables.py.
const USUAL_NUMBERS = { hiring_fee: 2, goods_price: 3, loan: 3, repayment: 5, loan_penalty: 5, goods_per_point: 3, cash_per_point: 5 };
const numbersOf = (components) => ({ ...USUAL_NUMBERS, ...components.numbers });
const MOST_TOKENS = 3; // A card with more goods than this shows a number beside each kind.

const listed = (words, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(words);
const classOf = (symbol) => Object.keys(CLASSES).find((name) => CLASSES[name].includes(symbol));

/** A good or a wildcard. Its shape shows its class, and its picture shows which good it is. */
const token = (symbol, attributes = {}) =>
  el("span.token", { class: [`good-${symbol}`, `class-${classOf(symbol) ?? symbol}`], ...attributes },
    icon(SYMBOLS[symbol] ?? SYMBOLS.any));

const money = (value, path) => el("span.money", { watch: path }, "$", value(path, { changed: false }), "K");

const worker = (seat, attributes = {}) => el("span.worker", { seat, ...attributes }, icon(SYMBOLS.worker), el("b", seat));

/** Workers side by side, overlapping if they must. Those that were not in `before` are marked as new. */
const crew = (path, seats, before) =>
  el("div.crew", { count: path, changed: false }, seats.map((seat, at) =>
    worker(seat, { path: `${path}.${at}`, value: seat, changed: at >= before.length })));

const catalogues = new WeakMap(); // For each component set, its cards by id.

/** The card with this id. Its deck's name is added as `deck`. */
function cardIn(components, id) {
  if (!catalogues.has(components)) {
    const cards = ["factory", "business", "strategy"].flatMap((deck) => components[deck].map((card) => [card.id, { ...card, deck }]));
    catalogues.set(components, new Map(cards));
  }
  return catalogues.get(components).get(id);
}

// Buildings

const SYMBOL_ORDER = [...Object.entries(CLASSES).flatMap(([name, goods]) => [...goods, name]), "producible"];
const linesOf = (goods) => SYMBOL_ORDER.filter((symbol) => goods[symbol]).map((symbol) => [symbol, goods[symbol]]);

function lineText([symbol, count]) {
  if (symbol === "producible") return `${count} of any one good that a staffed Factory makes`;
  if (!CLASSES[symbol]) return `${count} ${symbol}`;
  return `${counted(count, `${symbol} good`)} (${count > 1 ? "all " : ""}${listed(CLASSES[symbol], "disjunction")})`;
}

function goodsRow(goods) {
  const lines = linesOf(goods);
  const few = lines.reduce((sum, [, count]) => sum + count, 0) <= MOST_TOKENS;
  return el("div.lines", { class: !few && "many" }, lines.map(([symbol, count]) =>
    few ? times(count, () => token(symbol)) : el("span", count, token(symbol))));
}

const buildingTexts = new WeakMap();
function buildingText(card) {
  if (!buildingTexts.has(card)) {
    const goods = listed(linesOf(card.makes ?? card.takes).map(lineText));
    const pay = listed([card.money && `$${card.money}K`, card.points && counted(card.points, "point")].filter(Boolean), "disjunction");
    buildingTexts.set(card, [
      `${card.id}, a level ${card.level} ${KINDS[card.deck]}.`,
      card.makes ? `Its worker makes ${goods}.` : `Pays ${pay} for ${goods}. A seat with a worker here may sell one such set for each worker on the card.`,
      `Costs $${card.level}K, scores ${counted(card.vp, "point")} (the star) when built, and has an upkeep (the spanner) of $${card.upkeep}K.`,
    ].join("\n"));
  }
  return buildingTexts.get(card);
}

function building(card, attributes = {}) {
  return el(`div.card.${card.deck}`, attributes,
    el("div.card-head", el("span", card.id), el("span.level", times(card.level, () => el("i")))),
    el("div.card-body",
      card.makes && icon(SYMBOLS.factory, { class: "works" }),
      goodsRow(card.makes ?? card.takes),
      card.takes && el("div.pay",
        card.money > 0 && el("span", `$${card.money}`),
        card.money > 0 && card.points > 0 && el("span.or", "/"),
        card.points > 0 && el("span", card.points, icon(SYMBOLS.star)))),
    el("div.card-foot", el("span", card.vp, icon(SYMBOLS.star)), el("span", icon(SYMBOLS.upkeep), card.upkeep)));
}

// Strategy cards

const MEASURES = {
  factories: ["Factory card", "Factory cards"],
  businesses: ["Business card", "Business cards"],
  level1: ["level 1 card", "level 1 cards"],
  level2: ["level 2 card", "level 2 cards"],
  level3: ["level 3 card", "level 3 cards"],
  towers: ["stack of three cards", "stacks of three cards"],
  upgrades: ["upgrade", "upgrades"],
  trained: ["trained worker", "trained workers"],
  cash: ["$1K in cash", "cash"],
};

function strategyText(card) {
  const points = counted(card.vp, "point");
  const limit = ["once", "once or twice"][card.times - 1] ?? `up to ${card.times} times`;
  if (card.kind === "trade") return `${points} for handing in ${listed(linesOf(card.goods).map(lineText))}, ${limit}.`;
  const [one, many] = MEASURES[card.of] ?? ["card", "cards"].map((noun) => `${noun} showing ${listed(card.symbols, "disjunction")}`);
  if (card.kind === "per") return `${points} for each ${one}, ${limit}.`;
  if (card.kind === "most") return `${points} for having the most ${many}, even in a tie.`;
  return `${points} for having at least ${card.of === "cash" ? `$${card.n}K in cash` : counted(card.n, one, many)}.`;
}

const strategyTip = (card) => `${card.name} (${card.id}), a secret strategy card that scores at the end.\n${strategyText(card)}`;
const HIDDEN_STRATEGY = "A strategy card, hidden from this viewpoint. It scores at the end of the game.";
