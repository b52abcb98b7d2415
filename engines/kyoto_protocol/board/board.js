// Kyoto Protocol's board. The decks, the offer and the fines are above the seats' cards.

const { el, icon, badge, times, counted } = Botyard;

const SYMBOLS = {
  coal: "M9.5 3.5L15 4l2.5 5-4 3.5-5.5-1L7 7zM3.5 13l3.5-.5 5 1.5.5 4.5L9 21l-6-1-1.5-3.5zM14 14l4.5-3.5 3.5 2.5.5 5-3.5 3-4.7-1.5z",
  oil: "M4 2h16v2h-1v4h1v1.6h-1v4.8h1V16h-1v4h1v2H4v-2h1v-4H4v-1.6h1V9.6H4V8h1V4H4zM12 6.8c-1.8 2.6-3.2 4.4-3.2 6.3a3.2 3.2 0 0 0 6.4 0c0-1.9-1.4-3.7-3.2-6.3z",
  gas: "M12.5 1.5c.6 4.5 7 7.3 7 13a7.5 7.5 0 0 1-15 0c0-2.7 1.3-4.7 3-6.3.2 1.6.8 2.6 1.7 3.1C9 7.6 9.8 4 12.5 1.5zM12 13c-1.5 1.6-2.8 2.8-2.8 4.4a2.8 2.8 0 0 0 5.6 0c0-1.6-1.3-2.8-2.8-4.4z",
  wood: "M12 1.5L17 8h-2.3l4.5 5.5h-2.7L21 19h-7.5v3.5h-3V19H3l4.5-5.5H4.8L9.3 8H7z",
  uranium: "M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM1.5 12a10.5 10.5 0 0 1 5.25-9.1l3.6 6.24A3.3 3.3 0 0 0 8.7 12zM22.5 12a10.5 10.5 0 0 0-5.25-9.1l-3.6 6.24A3.3 3.3 0 0 1 15.3 12zM6.75 21.1a10.5 10.5 0 0 0 10.5 0l-3.6-6.24a3.3 3.3 0 0 1-3.3 0z",
};
const FUELS = Object.keys(SYMBOLS);
const PREVIEW = 5; // How many of the deck's top cards are shown, if the viewpoint can see them.

const face = (fuel, attributes = {}, ...more) => el(`div.card.${fuel}`, attributes, icon(SYMBOLS[fuel]), more);
const back = (attributes = {}, ...more) => el("div.card.back", attributes, more);

/** Lists cards in words, such as "2 coal, 1 gas". */
const contents = (counts) => FUELS.flatMap((fuel) => (counts[fuel] ? `${counts[fuel]} ${fuel}` : [])).join(", ");

/** A row of cards, which overlap if they must. Those from the index `before` on are marked as new. */
const fan = (path, count, before, card, thing) =>
  el("div.fan", { count: path, changed: false, thing }, times(count, (at) => el("div", card({ changed: at >= before }))));

function decks({ view, value }) {
  const coming = view.deck_cards?.[view.round - 1].slice(0, PREVIEW) ?? [];
  return el("div.decks",
    el("div.label", "Decks"),
    el("div.row", view.decks.map((size, at) =>
      el("div.deck", { class: at === view.round - 1 && "current", tip: `Round ${at + 1}'s deck: ${counted(size, "card")} left.` },
        el("div.card", { class: size ? "back" : "empty", thing: at === view.round - 1 ? "deck" : null }, value(`decks.${at}`)),
        el("span", `Round ${at + 1}`)))),
    coming.length > 0 && el("div.coming", { tip: `The top of this round's deck, which no seat can see: ${coming.join(", ")}.` },
      "Next", coming.map((fuel, at) => face(fuel, { path: `deck_cards.${view.round - 1}.${at}`, value: fuel, changed: false }))));
}

function offer({ view, events, components, actor }) {
  const refill = events.find((event) => event.type === "take")?.refill;
  const isNewOffer = actor !== null && events.some((event) => event.type === "round_start");
  return el("div.offer",
    el("div.label", { tip: `Cards left here when a round ends leave the game. Gone so far: ${contents(view.gone) || "none"}.` }, "Offer"),
    el("div.row", times(components.offer, (at) => {
      const fuel = view.offer[at];
      if (!fuel) return el("div.card.empty", { tip: "The offer is not refilled once the round's deck is empty." });
      return face(fuel, {
        path: `offer.${at}`, value: fuel, thing: `offer ${fuel}`, changed: isNewOffer || at === view.offer.lastIndexOf(refill),
        tip: `A ${fuel} card, which the seat to move may take. Once played, it is worth a point.`,
      }, el("span", fuel));
    })));
}

function goal({ view, value, over, components, players }) {
  const tip = `Each seat needs ${view.goal} cards face up when this round ends, and loses a point for each one short.
Goals by round: ${components.players[players].goals.join(", ")}.`;
  return el("div.goal",
    el("div.label", "Goal"),
    el("div.target", { tip }, value("goal"), el("span", "cards face up")),
    !over && view.turns_left !== null &&
      el("div.closing", { tip: "The deck is empty, so the round ends once everyone has had one more turn." },
        el("div", "Last turns"), value("turns_left", { changed: false }), " to go"));
}

function fines({ view, value, components, name, over }) {
  return el("div.panel.fines",
    el("div.label", `Round ${view.round} fines, and who pollutes most`),
    el("div.row", FUELS.map((fuel) => {
      const [fine, leaders] = [view.fines[fuel], view.leaders[fuel]];
      const tip = [
        `Whoever has the most ${fuel} face up when a round ends is fined. By round: ${components.fuels[fuel].fines.join(", ")}.`,
        leaders.length ? `Most ${over ? "at the end" : "now"}: ${leaders.map(name).join(", ")}.` : "Nobody has any face up.",
      ].join("\n");
      return el("div.fine", { tip, class: !fine && "free" },
        face(fuel),
        el("span.name", fuel),
        el("span.amount", fine > 0 && "−", value(`fines.${fuel}`)),
        el("div.payers", { count: `leaders.${fuel}` },
          leaders.map((seat, at) => badge(seat, { path: `leaders.${fuel}.${at}`, changed: false }))));
    })));
}

function column({ view, previous, value }, seat, fuel) {
  const [now, before, path] = [view.players[seat], previous.players[seat], `players.${seat}`];
  const [up, down] = [now.up[fuel], now.down[fuel]];
  const fine = view.leaders[fuel].includes(seat) ? view.fines[fuel] : 0;
  const tip = [
    up ? `${up} ${fuel} face up: a point each, and they count for the goal and for pollution.` : `No ${fuel} face up.`,
    down > 0 && `${down} flipped: a point each, but they count for neither the goal nor pollution.`,
    fine > 0 && `Nobody has more ${fuel}, so this seat stands to be fined ${fine}.`,
  ].filter(Boolean).join("\n");
  return el("div.column", { tip, class: !up && "unused", thing: seat === view.you ? `up ${fuel}` : null },
    el("div.count", value(`${path}.up.${fuel}`), fine > 0 && el("span.due", `−${fine}`)),
    up ? fan(`${path}.up.${fuel}`, up, before.up[fuel], (marks) => face(fuel, marks))
      : el("div.fan", el("div", el("div.card.empty", icon(SYMBOLS[fuel])))),
    down > 0 && el(`div.flipped.${fuel}`, { watch: `${path}.down.${fuel}` },
      el("span", icon(SYMBOLS[fuel]), value(`${path}.down.${fuel}`, { changed: false }), el("span.word", "flipped"))));
}

function production({ view, value }, seat) {
  const made = view.players[seat].production;
  const met = made >= view.goal;
  return el("div.production", { class: met && "met", tip: `Production: ${made} cards face up, against a goal of ${view.goal}.` },
    el("span.label", "Face up"),
    el("div.meter", times(view.goal, (at) => el("i", { class: at < made && "made" }))),
    el("span", value(`players.${seat}.production`), ` / ${view.goal}`, met && " ✓"));
}

function hand({ view, previous, value }, seat) {
  const [now, before, path] = [view.players[seat], previous.players[seat], `players.${seat}`];
  const held = now.hand && FUELS.filter((fuel) => now.hand[fuel]);
  const words = held ? contents(now.hand) || "empty" : `${counted(now.hand_size, "card")}, hidden from this viewpoint`;
  return el("div.hand", { tip: `Hand: ${words}. A card scores nothing until it is played.` },
    el("span.label", "Hand ", value(`${path}.hand_size`)),
    held ? held.map((fuel) => fan(`${path}.hand.${fuel}`, now.hand[fuel], before.hand[fuel], (marks) => face(fuel, marks), `hand ${fuel}`))
      : fan(`${path}.hand_size`, now.hand_size, before.hand_size, back));
}

function penalties({ view, value }, seat) {
  const lost = (field, words, tip) => view.players[seat][field] > 0 &&
    el("span", { tip }, `${words} `, el("b.value", { watch: `players.${seat}.${field}` }, "−", value(`players.${seat}.${field}`, { changed: false })));
  return el("div.penalties",
    lost("shortfall_penalties", "Missed goals", "Points lost so far for being short of a round's goal."),
    lost("pollution_penalties", "Fines", "Points lost so far for having the most of a fuel face up."));
}

Botyard.board("kyoto-protocol", (table) => [
  el("div.panel.supply", decks(table), offer(table), goal(table)),
  fines(table),
  table.seats((seat) => [
    production(table, seat),
    el("div.columns", FUELS.map((fuel) => column(table, seat, fuel))),
    penalties(table, seat),
    hand(table, seat),
  ]),
]);
