// The middle panel. It shows the draft's columns, the auction, the card just played or the last accident.

/** Each step of a round has a title, the values of the view's `phase` that belong to it, and a tip. */
const PHASES = [
  ["Draft", ["accident", "draft"], "Each seat takes one column of cards. The column left over is discarded."],
  ["Actions", ["actions", "auction"], "Seats take turns to play or discard a card. A last card may be saved for the next round."],
  ["Costs", [], "At the end of the round, each seat pays 1 million for every worker."],
];

/** For each event that spends or saves a card, that card. It is null where the event itself names the card. */
const CARD_OF = {
  order: "order", auction: "materials", grow: "growth", innovate: "innovation", recycle: "recycle",
  hire: "hiring", fire: "hiring", tourism: "tourism", repay: "advisor", discard: null, save: null,
};

function heading({ view, value, name, over }) {
  return el("div.heading",
    el("span.round", "Round ", value("round")),
    !over && el("span.starter", { tip: `${name(view.starter)} goes first this round.` }, badge(view.starter, { path: "starter", changed: false }), "first"),
    view.last_round && el("span.finale", { watch: "last_round", tip: "The game ends after this round, with one more accident." },
      over ? "Game over" : "Last round"),
    !over && el("span.phases", PHASES.map(([title, phases, tip]) =>
      el("span", { tip, class: phases.includes(view.phase) && "now" }, title))));
}

/** A column that this move took or discarded is still drawn, faded, with a caption that says which happened. */
function columns(table) {
  const { view, previous, events, components } = table;
  const pick = happened(events, "pick");
  return el("div.columns", view.columns.map((cards, at) => {
    const gone = pick && !cards.length ? previous.columns[at] : [];
    const slots = times(components.column, (row) => {
      if (cards[row]) return card(table, cards[row], { path: `columns.${at}.${row}`, value: cards[row], changed: false });
      return gone[row] ? card(table, gone[row], { class: "spent" }) : el("div.card.empty");
    });
    const fate = at === pick?.column ? [badge(pick.seat), "takes"] : gone.length ? "discarded" : `Column ${at}`;
    return el("div.column", { changed: at === pick?.column, thing: `column ${at}` }, slots, el("div.fate", fate));
  }));
}

/** The auction under way, or the one that this move has just closed. */
function auctionOf({ view, previous, events }) {
  if (view.auction || !previous.auction) return view.auction;
  const closing = happened(events, "bid")?.amount ?? 0;
  return { ...previous.auction, bids: [...previous.auction.bids, closing], high_bidder: happened(events, "sale")?.buyer };
}

function bidding(table, auction) {
  const { view, events, name, actor } = table;
  const open = auction === view.auction;
  const bidder = (seat, place) => {
    const bid = auction.bids[place];
    const top = seat === auction.high_bidder;
    const said = bid === undefined ? "has yet to speak" : bid ? `bid ${bid} million` : "passed";
    const drawn = open && bid !== undefined ? { path: `auction.bids.${place}`, value: bid, changed: false } : {};
    return el("div.bidder", { seat, class: top && "top", changed: bid !== undefined && seat === actor, tip: `${name(seat)} ${said}.` },
      badge(seat),
      el("b", { class: !bid && "quiet", ...drawn }, bid ? `${bid}M` : bid === 0 ? "pass" : seat === view.to_move ? "?" : "…"),
      el("span", top ? (open ? "leads" : "wins") : seat === auction.seller && "seller"));
  };
  return el("div.auction",
    el("div.lot", { tip: "Each seat bids once or passes, the seller last. A rival who wins pays the seller; a seller who wins pays the bank." },
      el("div.played", happened(events, "auction")?.advisor && card(table, "advisor"), card(table, "materials")),
      el("div", el("div.headline", `${open ? "For sale" : happened(events, "sale") ? "Sold" : "Unsold"}: ${counted(auction.lot, "material")}`),
        cubes(auction.lot, open ? { count: "auction.lot" } : {}))),
    el("div.bidders", auction.bidders.map(bidder)));
}

const effect = (symbol, text) => el("span.effect", { tip: MEANINGS[symbol] }, icon(SYMBOLS[symbol]), text);
const change = (amount) => (amount > 0 ? `+${amount}` : signed(amount));

function effects(event) {
  switch (event.type) {
    case "order":
      return [effect("cash", `+${event.income}M`), effect("materials", `−${counted(event.materials, "material")}`), effect("waste", `+${event.waste} waste`)];
    case "grow":
      return effect("growth", `growth ${event.growth}`);
    case "hire": case "fire":
      return effect("hiring", `now ${counted(event.workers, "worker")}`);
    case "innovate":
      return [effect("cash", `${change(-event.cost)}M`), Object.entries(event.tracks).map(([track, to]) => effect(TRACKS[track].symbol, `${track} ${to}`))];
    case "recycle":
      return effect("waste", `${change(-event.removed)} waste`);
    case "tourism":
      return event.changes.map((amount, seat) => el("span.effect", { tip: MEANINGS.waste }, badge(seat), `${change(amount)} waste`));
    case "repay":
      return [effect("cash", `−${event.amount}M`), effect("loan", "−1 loan")];
    case "auction":
      return effect("materials", "the supply is empty");
    default:
      return null;
  }
}

function action(table, event) {
  const kind = CARD_OF[event.type] ?? event.card;
  const verb = { discard: "discards", save: "saves" }[event.type] ?? "plays";
  return el("div.action",
    el("div.played", event.advisor && card(table, "advisor"), card(table, kind, { class: event.type === "discard" && "spent" })),
    el("div.story",
      el("div.headline", badge(event.seat), ` ${verb} ${CARDS[kind].title}`, event.advisor && " with an Advisor"),
      el("p", CARDS[kind].help(table.components)),
      el("div.effects", effects(event))));
}

/** What this move's accident did to each seat. */
function damage({ view, events, name }) {
  const hits = events.filter((event) => event.type === "fine").map(({ seat, zone, amount, growth_lost: lost }) => {
    const bribed = events.some((event) => event.type === "bribe" && event.seat === seat);
    return el("span.effect", { tip: `${name(seat)}, in the ${zone} zone, is fined ${amount} million and loses ${lost || "no"} growth.` },
      badge(seat), `−${amount}M`, lost > 0 && [`, −${lost}`, icon(SYMBOLS.growth)], bribed && [", bribes", icon(SYMBOLS.bribery)]);
  });
  if (view.phase === "accident") hits.push(el("span.effect", badge(view.to_move), "may bribe"));
  return el("div.effects", hits.length ? hits : "Every factory is in the green.");
}

function lastAccident(table) {
  return el("div.action",
    el("div.played", card(table, "accident")),
    el("div.story", el("div.headline", "The closing accident"), el("p", CARDS.accident.help()), damage(table)));
}

/** A move that ends a round also deals new columns. They fill the panel, so each earlier event gets one line. */
function notices(table) {
  const { events, components, over } = table;
  const auction = happened(events, "costs") && auctionOf(table);
  const bids = auction?.bidders.map((seat, place) =>
    el("span.effect", badge(seat), auction.bids[place] ? `${auction.bids[place]}M` : "pass", seat === auction.high_bidder && " wins"));
  return [
    auction && el("div.notice", el("b", { tip: "The auction that ended the round, bid by bid." }, icon(SYMBOLS.materials), " Auction"), el("div.effects", bids)),
    !over && happened(events, "accident", "fine") &&
      el("div.notice.alarm", el("b", { tip: explain("accident", components) }, icon(SYMBOLS.accident), " Accident"), damage(table)),
  ];
}

function scene(table) {
  const { view, events, over } = table;
  if (over) return lastAccident(table);
  if (view.phase === "draft" || view.phase === "accident" || happened(events, "pick")) return columns(table);
  const auction = auctionOf(table);
  return auction ? bidding(table, auction) : action(table, happened(events, ...Object.keys(CARD_OF)));
}

const stage = (table) => el("div.panel.stage", heading(table), scene(table), notices(table));
