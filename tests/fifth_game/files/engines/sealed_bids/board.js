const { el } = Botyard;

Botyard.board("sealed-bids", ({ view, value, seats }) => [
  view.prize && el("div.panel", { tip: "The points being bid for." }, el("div.label", "Prize"), value("prize")),
  el("div.panel", { tip: "The prizes that have gone." }, el("div.label", "Gone"),
    el("div.hand", { count: "won" }, view.won.map((prize, place) => value(`won.${place}`)))),
  seats((seat) =>
    el("div.hand", { count: `hands.${seat}`, tip: "Cards not yet spent." },
      view.hands[seat].map((card, place) => value(`hands.${seat}.${place}`)))),
]);
