// Draws one view of the game. The replay calls it afresh after every move.
// Delete this folder to get a plain board that can draw any view.
const { el, icon, times, counted } = Botyard;

// Outlines on a grid of 24 by 24, as SVG path data.
const SHAPES = {
  apple: "M12 8C7 4 2 8 3 14s5 9 9 7c4 2 8-1 9-7s-4-10-9-6zM12 6c0-3 2-5 5-5 0 3-2 5-5 5z",
  lemon: "M1 12l2-2c2-7 16-7 18 0l2 2-2 2c-2 7-16 7-18 0z",
  pear: "M12 4c-4 0-3 5-5 8-4 5-1 11 5 11s9-6 5-11c-2-3-1-8-5-8zM11 0h2v3h-2z",
  plum: "M12 5a8 9 0 100 18 8 9 0 000-18zM13 8c3 3 3 9 0 12 5-2 5-10 0-12zM11 4L9 1h2l2 3z",
};
const CART = "M0 5h4l1 3h18l-4 8H7L3 7H0zM9 17a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM17 17a2.5 2.5 0 100 5 2.5 2.5 0 000-5z";

const fruit = (name) => icon(SHAPES[name], { class: name });

function square(view, name) {
  const tree = view.trees[name];
  const inReach = tree && view.to_move !== null && (name[0] === view.cart[0] || name[1] === view.cart[1]);
  const holds = tree ? counted(tree.crop, tree.fruit) : name === view.cart ? "the cart" : "picked";
  // `tip` explains an element on hover, and `watch` highlights it when that part of the view changes.
  return el("div.square", { class: [tree && "tree", inReach && "in-reach"], tip: `${name}: ${holds}.`, watch: `trees.${name}` },
    el("span.name", name),
    tree && times(tree.crop, () => fruit(tree.fruit)),
    name === view.cart && icon(CART, { class: "cart" }));
}

// The name must be the game's slug: its folder's name, with hyphens for underscores.
Botyard.board("outside-game", ({ view, value, seats }) => [
  el("div.panel.field", [..."12345"].map((row) => [..."abcde"].map((column) => square(view, column + row)))),
  seats((seat) => [
    el("div.basket", Object.keys(SHAPES).map((name) =>
      el("span", { tip: `The ${name}s picked so far.` }, fruit(name), value(`baskets.${seat}.${name}`)))),
    el("div.favourite", { tip: "Each of these scores twice. It is a secret until the end." },
      el("span.label", "Favourite"),
      view.favourites[seat] ? [fruit(view.favourites[seat]), value(`favourites.${seat}`)] : "secret"),
  ]),
]);
