// One seat's company mat: its money and materials, the innovation tracks, the waste track and its cards.

const TRACKS = {
  labour: { title: "Labour", symbol: "hiring", means: (n) => `an order needs ${counted(n, "worker")}` },
  input: { title: "Input", symbol: "materials", means: (n) => `an order uses ${counted(n, "material")}` },
  output: { title: "Output", symbol: "waste", means: (n) => `an order leaves ${n} waste` },
};
const LACKS = { workers: "too few workers", materials: "too few materials", room: "no room for the waste" };

/** A person may click things only on their own mat, so the other mats' things get no name. */
const own = (view, seat, thing) => (seat === view.you ? thing : null);

function holdings({ view, value, components }, seat) {
  const me = view.players[seat];
  const { loan, per_point: perPoint } = components.money;
  const holding = (field, symbol, unit, tip, mood) =>
    el("div.holding", { tip, class: [field, mood] }, icon(SYMBOLS[symbol]), value(`players.${seat}.${field}`), el("span.unit", unit));
  return el("div.holdings",
    holding("cash", "cash", "million", `Cash: ${me.cash} million. Every ${perPoint} million score a point.`),
    holding("loans", "loan", me.loans === 1 ? "loan" : "loans",
      `${counted(me.loans, "unpaid loan")}. Each brought ${loan} million, and costs ${loan} points unless an Advisor repays it.`, me.loans > 0 && "owed"),
    holding("stock", "materials", "in stock", `${counted(me.stock, "material")} in stock, and an order uses ${me.input}. More are won at auction.`),
    holding("workers", "hiring", me.workers === 1 ? "worker" : "workers", `${counted(me.workers, "worker")}, each costing 1 million a round. An order needs ${me.labour}.`),
    holding("growth", "growth", "growth", `Growth: ${me.growth} points, and ${me.growth} million from each order.`));
}

function tracks({ view, components }, seat) {
  const { points } = components.innovation;
  return el("div.tracks", { style: { "--spaces": points.length } },
    Object.entries(TRACKS).map(([track, { title, symbol, means }]) => {
      const now = view.players[seat][track];
      const spaces = points.map((worth, at) => {
        const space = points.length - at;
        return el("span.space", {
          class: [space === now && "marker", space > now && "passed"], path: space === now ? `players.${seat}.${track}` : null,
          thing: own(view, seat, `${track} ${space}`),
          tip: `${title} ${space}: ${means(space)}. Worth ${counted(worth, "point")}.`,
        }, space);
      });
      return [el("span.name", { tip: `${title}, an innovation track: ${means(now)}. Lower is better.` }, icon(SYMBOLS[symbol]), title), spaces];
    }),
    el("span.worth.name", { tip: "What a track scores with its marker in that column." }, "points"),
    points.map((worth) => el("span.worth", worth)));
}

function wasteTrack({ view, components }, seat) {
  const { waste } = view.players[seat];
  let next = 0;
  return el("div.waste-track", ["green", "yellow", "red"].map((zone) => {
    const { up_to: last, fine, growth_lost: lost } = components.zones[zone];
    const first = next;
    next = last + 1;
    const cost = zone === "green" ? "costs nothing" : `costs ${fine} million and ${lost} growth`;
    return el(`div.zone.${zone}`, { style: { "--spaces": next - first }, tip: `Waste in store: ${waste}.\nIn the ${zone} zone, ${first} to ${last}, an accident ${cost}.` },
      el("div.spaces", times(next - first, (at) =>
        el("span.space", first + at === waste ? { class: "marker", path: `players.${seat}.waste` } : {}, first + at))),
      el("div.cost", zone === "green" ? [icon(SYMBOLS.waste), el("b", "Waste"), el("span", "an accident costs:")]
        : [`−${fine}M, −${lost}`, el("span.word", "growth"), icon(SYMBOLS.growth)]));
  }));
}

function hand(table, seat) {
  const { view, previous, components } = table;
  const [now, before, path] = [view.players[seat], previous.players[seat], `players.${seat}`];
  const cards = now.hand.map((kind, at) =>
    card(table, kind, { path: `${path}.hand.${at}`, value: kind, changed: !before.hand.length, thing: own(view, seat, `hand ${kind}`) }));
  if (now.saved) {
    const tip = `${explain(now.saved, components)}\nSaved: it joins the hand after the next draft.`;
    cards.push(card(table, now.saved, { path: `${path}.saved`, value: now.saved, tip }, el("span.ribbon", "saved")));
  }
  return el("div.hand", { style: { "--slots": components.column + 1 } },
    cards.length ? cards : el("span.no-cards", "No cards in hand"));
}

/** The tag beside a seat's name, which says whether it could fill an order now. */
function readiness({ view, over }, seat) {
  const { lacks } = view.players[seat];
  const tip = lacks.length ? `It could not fill an order now: ${lacks.map((lack) => LACKS[lack]).join(", ")}.`
    : "It has the workers, the materials and the room for waste to fill an order.";
  return !over && el("span.tag.readiness", { tip, class: !lacks.length && "ready" },
    icon(SYMBOLS.order), lacks.length ? ` needs ${lacks[0] === "room" ? "less waste" : lacks[0]}` : " ready");
}

const mat = (table, seat) => [holdings(table, seat), tracks(table, seat), wasteTrack(table, seat), hand(table, seat)];
