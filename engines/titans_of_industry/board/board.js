// Titans of Industry's board. The calendar, the market and the action spaces are above the seats.

const YEARS = times(7, (at) => 1921 + at);
const PHASES = {
  purchases: ["Buy", "In turn, each seat buys a building from the market or passes."],
  placement: ["Place", "In turn, each seat places a worker on anyone's building or on a space."],
  production: ["Make", "Workers bring in goods from the piles and the Factories."],
  sales: ["Sell", "Each seat sells goods at the Businesses where it has workers, and uses its services."],
  advances: ["Upgrade", "The Temp Worker and the upgrades are handed out."],
};
const pileHelp = (what) => `A worker here takes all the ${what}. The pile grows by 1 each year.`;
const upgradeHelp = (kind, gain) => `Scores 1 point and upgrades one of the seat's ${kind}: for good, it ${gain} and earns double rent.`;
const orderHelp = (nth) => `The seat goes ${nth} in next year's player order.`;
/** The board's spaces by area. Each has a title, a symbol unless it is a pile, and its help or a function that gives it. */
const AREAS = {
  Piles: {
    wood: ["Wood", null, pileHelp("wood")],
    stone: ["Stone", null, pileHelp("stone")],
    brick: ["Brick", null, pileHelp("brick")],
    money: ["Money", null, pileHelp("money")],
  },
  "This year": {
    bribe: ["Union bribe", "bribe", "A second worker of the seat's joins a rival's in a Factory, and both get its goods."],
    "factory boost": ["Factory boost", "boost", "The seat makes 1 more good at one Factory this year."],
    "business boost": ["Business boost", "boost", "The seat gets $1K or 1 point more for each set it sells at one Business this year."],
    "buy goods": ["Buy goods", "crate", (numbers) => `The seat may buy any two goods for $${numbers.goods_price}K.`],
    "buy strategy": ["Buy strategy", "strategy", "The seat may pay money and goods to draw three strategy cards and keep one."],
  },
  "For later": {
    "factory upgrade": ["Factory upgrade", "upgrade", upgradeHelp("Factories", "makes 1 more good")],
    "business upgrade": ["Business upgrade", "upgrade", upgradeHelp("Businesses", "pays 1 more a set")],
    "temp worker": ["Temp worker", "worker", "The seat has an extra worker next year."],
    "order 1": ["Go first", "order", orderHelp("first")],
    "order 2": ["Go second", "order", orderHelp("second")],
  },
};

// The calendar

function calendar({ view, name, changed, over }) {
  return el("div.panel.calendar",
    el("div.years", YEARS.map((year) => {
      const [now, due] = [year === view.year, view.upkeep_years.includes(year)];
      return el("span", {
        class: [now && "now", year < view.year && "past"], changed: now && changed("year"),
        tip: `Year ${year - YEARS[0] + 1} of ${YEARS.length}.${due ? " It ends with upkeep: every seat pays for its buildings." : ""}`,
      }, el("span", now ? { path: "year", changed: false } : {}, year), due && icon(SYMBOLS.upkeep));
    })),
    el("div.phases", { path: "phase", value: view.phase, changed: false },
      PHASES[view.phase] ? Object.entries(PHASES).map(([phase, [word, tip]]) => el("span", { class: phase === view.phase && "now", tip }, word))
        : el("span.now", over ? "Game over" : view.phase === "setup" ? "Choosing strategy cards" : "Repaying loans")),
    el("div.order", { tip: view.order.length ? `Player order: ${view.order.map(name).join(", ")}. Each year the first goes last.` : "The player order is drawn once all have chosen." },
      el("span.label", "Order"),
      el("span", { count: "order" }, view.order.map((seat, at) => badge(seat, { path: `order.${at}`, changed: false })))));
}

// The market. Outside the purchases phase, its panel shows the acting seat's drawn cards or where its workers are.

function market({ view, components, changed }) {
  const face = (id, path, marks) => {
    const card = cardIn(components, id);
    return building(card, { path, value: id, thing: `card ${id}`, tip: buildingText(card), ...marks });
  };
  const isNewMarket = changed("decks.factory");
  return [
    el("div.caption", el("span.label", "Market"), el("span", view.card ? `${view.card} is sold, and needs a site` : "A card costs $1K a level"),
      el("span.hint", PHASES.purchases[1])),
    el("div.cards",
      view.market.map((id, at) => face(id, `market.${at}`, { changed: isNewMarket })),
      view.card && face(view.card, "card", { class: "sold" })),
  ];
}

function drawnCards({ view, components, who }) {
  const { drawn, drawn_count: count } = view.players[view.to_move];
  const path = `players.${view.to_move}`;
  return [
    el("div.caption", who(view.to_move), el("span", "keeps one of these strategy cards")),
    el("div.cards", { count: `${path}.drawn_count`, changed: false }, times(count, (at) => {
      if (!drawn) return el("div.drawn-card.hidden", { tip: HIDDEN_STRATEGY }, icon(SYMBOLS.strategy));
      const card = cardIn(components, drawn[at]);
      return el("div.drawn-card", { path: `${path}.drawn.${at}`, value: card.id, thing: `card ${card.id}`, changed: false, tip: strategyTip(card) },
        el("b", card.name), strategyText(card));
    })),
  ];
}

/** The buildings and spaces where one seat works: the person who is being asked, or else the seat that has just moved. */
function jobs(table) {
  const { view, components, who, value, actor, asked, events } = table;
  const seat = asked ? view.to_move : actor ?? view.to_move;
  const stacks = view.players.flatMap((player) => player.stacks).filter((stack) => stack.workers.includes(seat));
  const takenSpaces = Object.values(AREAS).flatMap(Object.entries).filter(([key]) => view.spaces[key] === seat);
  const deciding = seat === view.to_move;
  const job = (stack) => {
    const at = deciding ? view.allowance.findIndex((entry) => entry.card === stack.top) : -1;
    return el("div.job", { tip: stackTip(table, stack) },
      building(cardIn(components, stack.top), { thing: `card ${stack.top}`, changed: events.some((event) => event.card === stack.top) }),
      stack.upgraded && el("span.chit", icon(SYMBOLS.upgrade)),
      el("div.notes",
        el("div.crew", stack.workers.filter((other) => other === seat).map((other) => worker(other))),
        deciding && view.boosted === stack.top && el("span", icon(SYMBOLS.boost), "boosted"),
        at >= 0 && el("span", value(`allowance.${at}.sets`, { changed: false }), view.allowance[at].sets === 1 ? " sale left" : " sales left")));
  };
  return [
    el("div.caption", who(seat), el("span", stacks.length + takenSpaces.length ? "has workers here" : "has no worker at work"),
      el("span.hint", PHASES[view.phase]?.[1])),
    el("div.cards", stacks.map(job), takenSpaces.map(([key, about]) => space(table, key, about))),
  ];
}

function supply({ view, value }) {
  const deck = (name, tip) => {
    const next = view.deck_cards?.[name].slice(0, view.players.length) ?? [];
    return el(`span.deck.${name}`, { tip: `${tip}${next.length ? `\nOn top, unknown to the seats: ${next.join(", ")}.` : ""}` },
      icon(SYMBOLS[name]), value(`decks.${name}`, { changed: false }));
  };
  return el("div.supply",
    el("span.label", "Decks"),
    el("div",
      deck("factory", "Factory cards still to come, lowest level first."),
      deck("business", "Business cards still to come, lowest level first."),
      deck("strategy", "Strategy cards in the deck.")),
    el("span.label", "Producible"),
    el("div", { count: "producible", tip: `The goods that staffed Factories can make: ${listed(view.producible) || "none yet"}. A card's black-and-white ? stands for any one of them.`, changed: false },
      view.producible.map((good) => token(good))));
}

function spotlight(table) {
  const { view, asked } = table;
  // On a phone, a live match moves the panel up unless the next click belongs on the spaces or the seats' sites.
  const inUse = view.phase !== "placement" && !(asked && ["site", "upgrade factory", "upgrade business"].includes(view.decision));
  const show = view.phase === "purchases" ? market : view.players[view.to_move]?.drawn_count ? drawnCards : jobs;
  return el("div.panel.spotlight", { class: [show === jobs && "aside", inUse && "in-use"] }, el("div.shown-cards", show(table)), supply(table));
}

// The board's spaces

function space({ view, value, name, components }, key, [title, symbol, help]) {
  const text = typeof help === "function" ? help(numbersOf(components)) : help;
  const seat = view.spaces[key];
  const kind = Object.keys(KINDS).find((each) => key.startsWith(each)); // A boost or an upgrade has its cards' colour.
  const amount = key === "money" ? money(value, "piles.money") : !symbol && value(`piles.${key}`);
  const picture = symbol ? icon(SYMBOLS[symbol]) : key !== "money" && token(key);
  return el("div.space", {
    seat, class: [seat !== null && "taken", kind],
    thing: `space ${key}`, path: `spaces.${key}`, value: seat, ...(seat === null && { changed: false }),
    tip: `${text}\n${seat === null ? "There is room for one worker." : `Taken by ${name(seat)}.`}`,
  },
    el("div.picture", seat === null ? picture : worker(seat), amount),
    el("span.title", title));
}

function training({ view, previous, name, components }) {
  const spot = (at, title, text) => el("div.space", {
    thing: at === 0 ? "space train" : null, class: view.training[at].length > 3 && "crowded",
    tip: `${text}\n${crewText(name, view.training[at])}`.trim(),
  },
    el("div.picture", view.training[at].length ? crew(`training.${at}`, view.training[at], previous.training[at]) : icon(SYMBOLS.train)),
    el("span.title", title));
  return el("div.area", el("span.label", "Training"),
    spot(0, "Train, year 1", "Any number of workers may start training. Each stays this year and next, and brings back a new worker."),
    spot(1, "Train, year 2", `These workers come home when the year ends. Each brings a new worker, who costs $${numbersOf(components).hiring_fee}K.`));
}

const spaces = (table) => el("div.panel.spaces", { class: table.view.phase === "placement" && "in-use" },
  Object.entries(AREAS).map(([title, area]) =>
    el("div.area", { style: { "--spaces": Object.keys(area).length } }, el("span.label", title),
      Object.entries(area).map(([key, about]) => space(table, key, about)))),
  training(table));

Botyard.board("titans-of-industry", (table) => [
  calendar(table),
  spotlight(table),
  spaces(table),
  table.seats((seat) => seatBody(table, seat)),
]);
