// One seat's panel: its five sites, its money and workers, its goods and its strategy cards.

const SITES = 5;

function crewText(name, seats) {
  const workersOf = (seat) => `${name(seat)} has ${counted(seats.filter((other) => other === seat).length, "worker")} here.`;
  return [...new Set(seats)].map(workersOf).join("\n");
}

function stackTip({ components, name }, stack) {
  const card = cardIn(components, stack.top);
  return [
    buildingText(card),
    stack.upgraded && `Upgraded: ${card.makes ? "it makes 1 more good" : "it pays 1 more a set"}, and a rival's worker earns its owner 2 points, not 1.`,
    stack.covered.length > 0 && `It covers ${listed(stack.covered)}.`,
    crewText(name, stack.workers),
  ].filter(Boolean).join("\n");
}

function site(table, seat, at) {
  const { view, previous, components, events } = table;
  const [stack, path] = [view.players[seat].stacks[at], `players.${seat}.stacks.${at}`];
  if (!stack) return el("div.site", el("div.card.vacant", { thing: `empty site ${seat}`, tip: "An empty site. Each seat has five." }));
  const before = previous.players[seat].stacks[at];
  return el("div.site", { tip: stackTip(table, stack) },
    building(cardIn(components, stack.top), {
      path: `${path}.top`, value: stack.top, thing: `card ${stack.top}`,
      changed: events.some((event) => event.card === stack.top),
    }),
    el("div.covered", { count: `${path}.covered`, changed: false },
      stack.covered.map((id) => el(`i.${cardIn(components, id).deck}`))),
    stack.upgraded && el("span.chit", { path: `${path}.upgraded`, value: true }, icon(SYMBOLS.upgrade)),
    el("div.staff", crew(`${path}.workers`, stack.workers, before?.workers ?? []),
      stack.workers.length > 3 && el("span.headcount", stack.workers.length)));
}

function purse({ view, value, components }, seat) {
  const { cash_per_point, loan, repayment, loan_penalty } = numbersOf(components);
  const [player, path] = [view.players[seat], `players.${seat}`];
  const temp = view.temp_worker === seat ? " This year it also has the Temp Worker." : "";
  return el("div.purse",
    el("span.cash", { tip: `$${player.cash}K in cash. Every $${cash_per_point}K left at the end is a point.` },
      icon(SYMBOLS.money), money(value, `${path}.cash`)),
    el("span.upkeep", { tip: `Its buildings cost $${player.upkeep}K in upkeep, next due at the end of ${view.upkeep_years[0]}.` },
      icon(SYMBOLS.upkeep), money(value, `${path}.upkeep`)),
    player.loans > 0 && el("span.loans", { tip: `Each loan gave $${loan}K. At the end it costs $${repayment}K to repay, or else ${counted(loan_penalty, "point")}.` },
      value(`${path}.loans`), player.loans === 1 ? " loan" : " loans"),
    el("span.hand", { tip: `${counted(player.hand, "worker")} still to place. The seat has hired ${player.hired}.${temp}` },
      el("span", { count: `${path}.hand`, changed: false }, times(player.hand, () => icon(SYMBOLS.worker))),
      el("span.out", times(Math.max(0, player.hired - player.hand), () => icon(SYMBOLS.worker)))));
}

function stock({ view, value, components }, seat) {
  const leftovers = counted(numbersOf(components).goods_per_point, "good");
  const { goods } = view.players[seat];
  return el("div.stock", GOODS.map((good) =>
    el("span", { class: !goods[good] && "none", tip: `${goods[good]} ${good}, one of the ${classOf(good)} goods. At the end, a point is scored for every ${leftovers} left.` },
      token(good), value(`players.${seat}.goods.${good}`))));
}

function strategies({ view, previous, components, value, over }, seat) {
  const [player, path] = [view.players[seat], `players.${seat}`];
  return el("div.strategies", { count: `${path}.strategy_count`, changed: false }, times(player.strategy_count, (at) => {
    const changed = at >= previous.players[seat].strategy_count;
    if (!player.strategies) return el("span.strategy.hidden", { tip: HIDDEN_STRATEGY, changed }, icon(SYMBOLS.strategy));
    const { card: id, points } = player.strategies[at];
    const card = cardIn(components, id);
    return el("span.strategy", {
      path: `${path}.strategies.${at}.card`, value: id, changed,
      tip: `${strategyTip(card)}\nIt ${over ? "scored" : "would now score"} ${points}.`,
    }, icon(SYMBOLS.strategy), el("span.title", card.name), value(`${path}.strategies.${at}.points`, { changed: false }));
  }));
}

const seatBody = (table, seat) => [
  el("div.sites", times(SITES, (at) => site(table, seat, at))),
  el("div.holdings", purse(table, seat), stock(table, seat), strategies(table, seat)),
];
