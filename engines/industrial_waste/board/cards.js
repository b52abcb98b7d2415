// Industrial Waste's symbols and cards.

const { el, icon, badge, times, counted, signed } = Botyard;

const SYMBOLS = {
  order: "M9 1.5h6v2h5v19H4v-19h5zM7 13.5l3.7 3.7 6.6-6.6-1.7-1.7-4.9 4.9-2-2zM9.5 4v1.6h5V4z",
  materials: "M7.5 2.5h9v9h-9zM2.5 12.5h9v9h-9zM12.5 12.5h9v9h-9zM10.5 4.5V6h3V4.5zM5.5 14.5V16h3v-1.5zM15.5 14.5V16h3v-1.5z",
  growth: "M2.5 16h5v6h-5zM9.5 13.5h5V22h-5zM16.5 10.5h5V22h-5zM2 11l13-6.3-1.2-2L21.5 2l-3.7 6.7-1.4-2L3.1 13.2z",
  innovation: "M12 1.5a7.5 7.5 0 0 1 4.7 13.3c-.7.7-1.2 1.4-1.2 2.4h-7c0-1-.5-1.7-1.2-2.4A7.5 7.5 0 0 1 12 1.5zM8.5 18.4h7V20l-2 2.5h-3l-2-2.5zM13 4.5L9 10h2.6L11 14l4-5.5h-2.6z",
  recycle: "M2.6 10.5A9.5 9.5 0 0 1 18.7 5.3L21 3v7.5h-7.5l2.7-2.7A6 6 0 0 0 6.2 10.5zM21.4 13.5A9.5 9.5 0 0 1 5.3 18.7L3 21v-7.5h7.5l-2.7 2.7a6 6 0 0 0 10-2.7z",
  advisor: "M8 3h8v4h6v6h-8v-1.5h-4V13H2V7h6zM10 5v2h4V5zM2 14.3h8V16h4v-1.7h8V21H2z",
  hiring: "M7 6.5a5 5 0 0 1 10 0h1.5V8h-13V6.5zM7.8 9h8.4a4.2 4.2 0 0 1-8.4 0zM3.5 22v-2c0-3.4 3-5.5 6-5.5l2.5 2.5 2.5-2.5c3 0 6 2.1 6 5.5v2z",
  tourism: "M1 5h13.5v10.5H1zM15.5 8H20l3 4v3.5h-7.5zM17 9.5V12h4l-1.8-2.5zM6 16a2.7 2.7 0 1 0 0 5.4A2.7 2.7 0 0 0 6 16zM18 16a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM3.5 7.5V13H5V7.5zM7 7.5V13h1.5V7.5zM10.5 7.5V13H12V7.5z",
  bribery: "M8 1.5h8L14 5.5h-4zM9.7 6.7h4.6c3.7 2.6 6.7 6.6 6.7 10.5 0 3.3-2.5 5.3-9 5.3s-9-2-9-5.3c0-3.9 3-7.9 6.7-10.5zM12 11.5a3.8 3.8 0 1 0 0 7.6 3.8 3.8 0 0 0 0-7.6zM11.2 13.2h1.6v4.2h-1.6z",
  accident: "M12 1.5L23.5 21.5H.5zM10.7 8.5l.4 7h1.8l.4-7zM12 16.7a1.4 1.4 0 1 0 0 2.8 1.4 1.4 0 0 0 0-2.8z",
  waste: "M4 2h16v2h-1v4H5V4H4zM4 9.2h16v1.6h-1v2.4h1v1.6H4v-1.6h1v-2.4H4zM5 16h14v4h1v2H4v-2h1z",
  cash: "M1 5h22v14H1zM12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM3.5 11v2h2v-2zM18.5 11v2h2v-2z",
  loan: "M12 1.5L22.5 7v2h-21V7zM4 10.5h3v8H4zM10.5 10.5h3v8h-3zM17 10.5h3v8h-3zM1.5 20h21v2.5h-21z",
  factory: "M1 23V8l5.5-4v4L12 4v4h4.5l.7-7h4l.8 7h1v15z",
};

/** The tips of the effects that are listed beside a played card, by symbol. */
const MEANINGS = {
  cash: "Cash, in millions. What is left at the end scores points.",
  loan: "Loans cost points at the end, unless they are repaid.",
  materials: "Materials are won at auction and used up by orders.",
  hiring: "Workers fill orders, and cost money every round.",
  waste: "Orders leave waste. Too much of it is fined in an accident.",
  growth: "Growth scores points, and is the income from each order.",
};

const CARDS = {
  order: { title: "Order", help: () => "Earns as much as the factory's growth. It needs enough workers, uses up materials and leaves waste." },
  materials: { title: "Raw Materials", short: "Materials", help: () => "Auctions as many materials as one of the seller's orders uses. It cannot be discarded." },
  growth: { title: "Growth", help: (set) => `Gains 1 growth: a point, and more income from each order. Reaching ${set.growth.goal} makes the round the last.` },
  innovation: { title: "Innovation", help: (set) => `Pays ${set.innovation.cost} million for a step on one track. That scores points and makes orders cheaper or cleaner.` },
  recycle: { title: "Recycle", help: (set) => `Removes ${set.waste.recycle} waste.` },
  advisor: { title: "Advisor", help: (set) => `Doubles another card, adds ${set.money.order_bonus} million to an Order, or lets a loan be repaid.` },
  hiring: { title: "Hiring/Firing", short: "Hire/Fire", help: () => "Hires or fires a worker. Each costs 1 million a round, but orders need enough of them." },
  tourism: { title: "Trash Tourism", short: "Tourism", help: (set) => `Removes ${set.waste.tourism} waste, and gives every rival ${set.waste.tourism}.` },
  bribery: { title: "Bribery", help: (set) => `Once saved, it can be spent with ${set.money.bribe} million in an accident, to lose no growth. The fine is still due.` },
  accident: { title: "Accident", help: () => "Fines every factory whose waste is in the yellow or red zone, and sets its growth back." },
};

const explain = (kind, components) => `${CARDS[kind].title}\n${CARDS[kind].help(components)}`;
const happened = (events, ...types) => events.find((event) => types.includes(event.type));

function card({ components }, kind, attributes = {}, ...more) {
  return el(`div.card.${kind}`, { tip: explain(kind, components), ...attributes },
    icon(SYMBOLS[kind]), el("span.title", CARDS[kind].short ?? CARDS[kind].title), more);
}

/** One small square for each material. Those from the index `before` on are marked as new. */
const cubes = (count, attributes = {}, before = count) =>
  el("div.cubes", { changed: false, ...attributes }, times(count, (at) => el("i", { class: at >= before && "new" })));
