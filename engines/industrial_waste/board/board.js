// Industrial Waste's board. The factories' grid, the current action and the piles are above the seats' mats.

const PREVIEW = 5; // How many of the deck's top cards are shown, if the viewpoint can see them.

function factory({ view, name, changed }, seat) {
  const { growth, workers } = view.players[seat];
  const path = `players.${seat}`;
  return el("span.factory", {
    seat, path: `${path}.growth`, value: growth, changed: changed(`${path}.growth`) || changed(`${path}.workers`),
    tip: `The factory of ${name(seat)}: growth ${growth}, with ${counted(workers, "worker")}.`,
  }, icon(SYMBOLS.factory), el("b", { path: `${path}.workers`, value: workers, changed: false }, seat));
}

function grid(table) {
  const { view, components } = table;
  const { start, goal } = components.growth;
  const growths = times(goal - start + 1, (at) => start + at);
  const plot = (growth, workers) =>
    el("div.plot", { class: growth === goal && "goal" },
      view.players.map((player, seat) => player.growth === growth && player.workers === workers && factory(table, seat)));
  return el("div.panel.factories",
    el("div.axes", el("span.label", "↓ Workers"), el("span.label", "Growth →")),
    el("div.grid", { style: { "--across": growths.length, "--down": components.workers } },
      el("span"),
      growths.map((growth) => el("span.axis", {
        class: growth === goal && "goal",
        tip: `Growth ${growth}: worth ${growth} points, and an order earns ${growth} million.${growth === goal ? " Reaching it makes the round the last." : ""}`,
      }, growth)),
      times(components.workers, (row) => {
        const workers = components.workers - row;
        const tip = `${counted(workers, "worker")}: running costs are ${workers} million a round.`;
        return [el("span.axis", { tip }, workers), growths.map((growth) => plot(growth, workers))];
      })));
}

function piles(table) {
  const { view, previous, value, components } = table;
  const last = view.discards.length - 1;
  const titles = (kinds) => kinds.map((kind) => CARDS[kind].title).join(", ");
  const contents = Object.keys(CARDS).filter((kind) => view.deck[kind]).map((kind) => `${view.deck[kind]} ${CARDS[kind].title}`);
  const coming = view.deck_cards?.slice(0, PREVIEW) ?? [];
  return el("div.panel.piles",
    el("div.stacks",
      el("div", { tip: `The deck: ${contents.join(", ") || "empty"}.` },
        el("div.card", { class: view.deck_size ? "back" : "empty" }, icon(SYMBOLS.factory)),
        el("div.caption", "Deck ", value("deck_size"))),
      el("div", { tip: last < 0 ? "No discards." : `The latest discards: ${titles(view.discards.slice(-PREVIEW).reverse())}.` },
        last < 0 ? el("div.card.empty") : card(table, view.discards[last], { path: `discards.${last}`, value: view.discards[last], changed: false }),
        el("div.caption", "Discards ", el("b", last + 1)))),
    el("div.outlook",
      coming.length > 0 && el("div.coming", el("span", { tip: "The top of the deck, which no seat can see." }, "Next"),
        coming.map((kind, at) => card(table, kind, { path: `deck_cards.${at}`, value: kind, changed: false }))),
      components.cards.accident > 0 && el("div.risk", {
        class: !view.accident_aside && "looming", watch: "accident_aside",
        tip: `${explain("accident", components)} Once dealt, it waits aside and is shuffled back when the round ends.`,
      }, icon(SYMBOLS.accident), view.accident_aside ? "Accident set aside" : "Accident in the deck"),
      el("div.supply", { tip: "Materials that nobody owns. Auctions sell them, and orders return them." },
        el("div", el("span.label", "Supply"), value("supply")),
        cubes(view.supply, { count: "supply" }, previous.supply))));
}

Botyard.board("industrial-waste", (table) => {
  const seats = table.seats((seat) => mat(table, seat), (seat) => readiness(table, seat));
  return table.narrow ? [stage(table), seats, grid(table), piles(table)] : [grid(table), stage(table), piles(table), seats];
});
