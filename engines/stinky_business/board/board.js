// Stinky Business's board. The round, the piles and the supply are at the top, then the sectors, then the seats.

const PHASES = [
  ["Littering", ["litter"], "Each seat draws cards and must keep one. The rest go to sector I."],
  ["Investment", ["declare", "buy"], "Each seat either sits out for a small income, or buys tokens, plants and incinerators."],
  ["Recycling", ["recycle"], "Each row of plants draws from its sector, and its owner keeps what it likes. Then the incinerators burn."],
  ["Processing", ["load"], "Seats may load cards from their hands. Then every board pays, and the piles move along."],
];

function progress({ view, value, name, over }) {
  return el("div.panel.progress",
    el("div.round", { tip: over ? "The game is over." : `${name(view.leader)} goes first in this round.` },
      el("div.label", "Round"), el("div", value("round"), el("span", `of ${view.rounds}`))),
    el("div.phases", PHASES.map(([title, phases, tip]) =>
      el("div", { tip, class: phases.includes(view.phase) && "now" }, title))));
}

/** What the seat to move is deciding, and the cards that it has drawn. */
function decision(table) {
  const { view } = table;
  const [heading, hint] = {
    litter: ["keeps one card", "The others go to sector I."],
    declare: ["invests or sits out", `Sitting out pays $${table.components.game.resign_income}, but rules out buying in this round.`],
    buy: ["is buying", view.limited_bought ? "Only multipliers and second plants are left to buy in this turn."
      : "One facility, first plant or incinerator, and any multipliers and second plants."],
    recycle: [`sorts sector ${view.recycling?.sector}`, "It may keep any of these, and puts the rest back."],
    load: ["may load its hand", "Then every board pays for its cards."],
    over: ["The game is over", "Money and buildings score. Waste in a hand or a landfill counts against."],
  }[view.phase];
  const cards = unmarked(cardsAt(table, "drawn", view.drawn_size, "A drawn card, hidden from this viewpoint.", "drawn"));
  return el("div.panel.decision",
    el("div.words",
      el("div.label", view.to_move === null ? "Final" : "Next"),
      el("b", view.to_move !== null && badge(view.to_move, { tip: `${table.name(view.to_move)} decides next.` }), heading),
      el("span", hint)),
    cards.length > 0 && fan(cards, { count: "drawn_size" }));
}

function piles(table) {
  const { view } = table;
  const next = (cards, count) => (cards?.length ? `\nOn top, unseen by the seats: ${cards.slice(0, count).join(", ")}.` : "");
  const seen = Object.entries(view.discards).flatMap(([name, count]) => times(count, () => name));
  const pile = (title, field, tip, kind) =>
    el("div.pile", { tip }, stack(table, field, view[field], { class: kind }), el("span", title));
  return el("div.panel.piles",
    pile("Draw", "deck_size", `The draw pile: ${counted(view.deck_size, "card")}.${next(view.deck_cards, 4)}`),
    pile("Golden", "golden_size", `The most valuable cards. One joins sector I each round.${next(view.golden_cards, 1)}`, "gold"),
    pile("Discard", "discard_size", `Discards, shuffled when the draw pile runs out.${seen.length ? `\n${capital(listing(seen))}.` : ""}`, "used"));
}

function supply({ view, value }) {
  return el("div.panel.supply",
    el("div.label", "Facilities left, and price"),
    el("div.tokens", TYPES.map((type) => {
      const { price, supply: left } = view.tokens[type];
      const tip = `${capital(type)}: ${counted(left, "facility", "facilities")} left for all seats. A facility or a multiplier costs $${price}.`;
      return el(`div.${type}`, { tip, class: !left && "closed", thing: `tokens ${type}` },
        el("div.sign", icon(SYMBOLS[type]), value(`tokens.${type}.supply`)), el("span", `$${price}`));
    })));
}

const owner = (path, seat) => (seat === null ? el("span.nobody") : badge(seat, { path, changed: false }));

function plantRow(table, sector, at) {
  const { view, previous, name } = table;
  const { rows, plant_cost, full_row_points } = view.sectors[sector];
  const [row, before, path] = [rows[at], previous.sectors[sector].rows[at], `sectors.${sector}.rows.${at}`];
  const tip = [
    `Sector ${sector}, row ${at + 1}: ${row.owner === null ? "free" : `${name(row.owner)} has ${counted(row.plants, "plant")}`}.`,
    `Each round it draws ${counted(row.draws[0], "card")} with one plant, or ${row.draws[1]} with two.`,
    `A plant costs $${plant_cost}, and two score ${scored(full_row_points)}.`,
  ].join("\n");
  const drawing = view.recycling?.sector === sector && view.recycling.row === at + 1;
  return el("div.row", { tip, seat: row.owner, class: drawing && "drawing", path: `${path}.plants`, value: row.plants, changed: false },
    owner(`${path}.owner`, row.owner),
    row.draws.map((draw, place) =>
      el("div.site", {
        class: [place < row.plants && "built", place + 1 < row.plants && "outdone"], changed: place < row.plants && place >= before.plants,
        thing: `plant ${sector} ${at + 1} ${place + 1}`,
      }, icon(SYMBOLS.plant), el("span", draw))));
}

function sector(table, name, index) {
  const { size, cards, locked, unlock_cost, plant_cost, full_row_points, rows } = table.view.sectors[name];
  const path = `sectors.${name}`;
  const onward = SECTORS[index + 1] ? `moves to sector ${SECTORS[index + 1]}` : "feeds the incinerators and is discarded";
  const shown = cards ? cardsAt(table, `${path}.cards`) : [];
  // When a round ends, whole piles move along, so marking each card as new would say nothing.
  if (happened(table, "round_end").length) unmarked(shown);
  return el("div.panel.sector", { class: locked && "locked" },
    el("div.heading",
      el("b", `Sector ${name}`),
      el("span.lock", {
        path: `${path}.locked`, value: locked,
        tip: locked ? `Locked: the first plant here costs $${unlock_cost} more, and unlocks the sector for everyone.` : "Unlocked: anyone may build here.",
      }, icon(locked ? SYMBOLS.locked : SYMBOLS.unlocked), locked && `$${unlock_cost}`),
      el("span.terms", { tip: `A plant here costs $${plant_cost}. A row with two scores ${scored(full_row_points)}.` },
        `Plant $${plant_cost}`, el("span", ` · full row ${signed(full_row_points)} pt`))),
    el("div.pile", { tip: `Sector ${name}'s pile: ${counted(size, "card")}, face down. When the round ends it ${onward}.` },
      stack(table, `${path}.size`, size), el("span", size === 1 ? "card" : "cards")),
    el("div.rows", rows.map((_, at) => plantRow(table, name, at))),
    cards ? fan(shown, { count: `${path}.size`, class: "contents" })
      : fan(times(size, () => back()), { count: `${path}.size`, class: "contents", tip: "This viewpoint cannot see the sector's cards." }));
}

function incinerators(table) {
  const { view, name, components } = table;
  const { cards_per_plant: load, income } = components.incineration;
  const rates = `It earns $${income.both_locked}, or $${income.only_II_open} once sector II is unlocked, or $${income.I_open} once sector I is.`;
  return el("div.panel.furnaces",
    el("div.heading", el("b", "Incinerators")),
    el("div.rows", view.incinerators.map(({ owner: seat, cost }, at) => {
      const burn = happened(table, "burn").find((event) => event.space === at + 1);
      const tip = `Incinerator ${at + 1}: ${seat === null ? `free, for $${cost}` : `owned by ${name(seat)}`}.
In order, each burns ${counted(load, "card")} from sector III while they last. It scores ${scored(components.scoring.incinerator)}.`;
      return el("div.row", { tip, seat },
        owner(`incinerators.${at}.owner`, seat),
        el("div.site", { class: seat !== null && "built", watch: `incinerators.${at}.owner`, thing: `incinerator ${at + 1}` },
          icon(SYMBOLS.flame), seat === null && el("span", `$${cost}`)),
        burn && el("span.paid", { class: !burn.income && "nothing" }, `+$${burn.income}`));
    })),
    el("div.rate", { tip: `An incinerator burns ${counted(load, "card")} a round. ${rates}` },
      `Burn ${load} for `, el("b.value", { path: "burn_rate", value: view.burn_rate }, `$${view.burn_rate}`)));
}

Botyard.board("stinky-business", (table) => [
  el("div.top", progress(table), decision(table)),
  el("div.stock", { class: table.asked && ["declare", "buy"].includes(table.view.phase) && "in-use" }, piles(table), supply(table)),
  el("div.town", SECTORS.map((name, index) =>
    [sector(table, name, index), icon(SYMBOLS.arrow, { class: "onward", style: { "--after": index + 1 } })])),
  incinerators(table),
  table.seats((seat) => seatBody(table, seat)),
]);
