// A seat: its money and markers, its five boards, its hand and its landfill.

function purse(table, seat) {
  const { view, value, components } = table;
  const [{ money, markers, declared }, path] = [view.players[seat], `players.${seat}`];
  const DECLARED = {
    invest: ["invests", "It chose to invest in this round."],
    resign: ["sits out", `It took $${components.game.resign_income} and buys nothing in this round.`],
  };
  return el("div.purse",
    el("span.value.money", {
      path: `${path}.money`, value: money, tip: `Money: $${money}. Every $${components.scoring.money_per_point} is a point at the end.`,
    }, `$${money}`),
    el("span.markers", { tip: `${counted(markers, "marker")} left. Each plant or incinerator takes one.` },
      icon(SYMBOLS.plant), value(`${path}.markers`)),
    declared && !table.over &&
      el(`span.declared.${declared}`, { tip: DECLARED[declared][1], watch: `${path}.declared` }, DECLARED[declared][0]));
}

/** Facilities fill a board's spaces from the left and hold its cards. Multipliers fill them from the right. */
function wasteBoard(table, seat, type) {
  const { view, previous } = table;
  const path = `players.${seat}.boards.${type}`;
  const [{ capacity, multiplier, income }, before] = [view, previous].map((each) => each.players[seat].boards[type]);
  const { spaces, price } = view.tokens[type];
  const paid = happened(table, "process", seat).find((event) => event.board === type);
  const cards = paid ? paid.cards.map((name) => face(table, name, { class: "spent" })) : cardsAt(table, `${path}.cards`);
  const tip = capacity
    ? `${capital(type)} board: takes ${counted(capacity, "card")} a round, and pays ×${multiplier}.${income ? ` Its cards will pay $${income}.` : ""}`
    : `${capital(type)} board: closed until it has a facility, which costs $${price}.`;
  return el(`div.waste.${type}`, { class: !capacity && "closed", thing: seat === view.you ? `board ${type}` : null },
    el("div.sign", { tip }, icon(SYMBOLS[type]), el("span", type)),
    el("div.spaces",
      el("div", { count: `${path}.capacity`, changed: false }, times(capacity, (at) => cards[at] ??
        el("div.facility", { changed: at >= before.capacity, tip: `A facility: room for one ${type} card each round.` },
          icon(SYMBOLS.facility)))),
      times(spaces - capacity - multiplier + 1, () =>
        el("div.unused", { tip: `An unused space, for a facility or a multiplier at $${price}.` })),
      times(multiplier - 1, (at) => at
        ? el("div.multiplier.outdone", { tip: "An earlier multiplier. Only the highest counts, but it keeps its space." }, `×${multiplier - at}`)
        : el("div.multiplier", { path: `${path}.multiplier`, value: multiplier, tip: `This board pays ${multiplier} times its cards' value.` }, `×${multiplier}`))),
    paid && el("span.paid", { tip: `Just processed: ${listing(paid.cards)}, at ×${paid.multiplier}.` }, `+$${paid.income}`));
}

function hand(table, seat) {
  const size = table.view.players[seat].hand_size;
  const limit = table.components.game.hand_limit;
  const cards = cardsAt(table, `players.${seat}.hand`, size, "A card in hand, hidden from this viewpoint.", seat === table.view.you && "hand");
  const tip = `A hand holds ${counted(limit, "card")} until a board has room. Any left at the end cost points.`;
  return el("div.hand", { style: { "--limit": Math.min(limit, 3) } },
    el("div.label", { tip }, "Hand"),
    fan([...cards, ...times(limit - size, () => el("div.card.empty", { tip }))],
      { changed: !table.view.players[seat].hand && table.changed(`players.${seat}.hand_size`) }));
}

function landfill(table, seat) {
  const { landfill: cards } = table.view.players[seat];
  const points = cards.reduce((sum, name) => sum + table.view.cards[name].points, 0);
  const tip = `Landfill: ${listing(cards) || "empty"}. Cards stay here for good, and so far score ${scored(points)}.`;
  return el("div.landfill",
    el("div.label", { tip }, "Landfill", cards.length > 0 && el("b", { class: points < 0 && "lost" }, points > 0 && "+", `${signed(points)} pt`)),
    fan(cardsAt(table, `players.${seat}.landfill`), { count: `players.${seat}.landfill` }));
}

const seatBody = (table, seat) => [
  purse(table, seat),
  el("div.boards", TYPES.map((type) => wasteBoard(table, seat, type))),
  el("div.kept", hand(table, seat), landfill(table, seat)),
];
