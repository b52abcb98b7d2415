// Your bot. Edit choose(); kit.js does the rest.

const { run } = require("./kit.js");

/**
 * Returns one of turn.legal. To read the view:
 *
 *     console.log(turn.view.players[turn.seat]);
 *
 * @param {import("./kit.js").Turn} turn
 */
function choose(turn) {
  return turn.legal[Math.floor(turn.rng() * turn.legal.length)];
}

run(choose);
