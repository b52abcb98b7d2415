// Your bot. Edit choose(); kit.cjs does the rest.

/**
 * Returns one of turn.legal. To read the view:
 *
 *     console.log(turn.view.players[turn.seat]);
 *
 * @param {import("./kit.cjs").Turn} turn
 */
function choose(turn) {
  return turn.legal[Math.floor(turn.rng() * turn.legal.length)];
}

// Unlike require() or an import statement, this works whichever "type" a package.json sets.
import("./kit.cjs").then(({ run }) => run(choose));
