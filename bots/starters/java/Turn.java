import java.util.List;
import java.util.Random;

/**
 * One decision, and all that the bot knows when making it.
 *
 * @param number the index of this move in the match's record
 * @param view the table as this seat sees it
 * @param legal the moves to choose from
 * @param events what happened since the bot was last asked
 * @param timeMs CPU time left
 * @param start the whole start message: game, rules, components and clock
 * @param rng seeded by the match
 */
record Turn(int number, Json view, List<String> legal, List<Json> events, int timeMs, Json start, Random rng) {
    int seat() {
        return start.get("seat").integer();
    }

    int players() {
        return start.get("players").integer();
    }

    /** The [params] of bot.toml, as in params().get("depth").integer(). */
    Json params() {
        return start.fields().getOrDefault("params", Json.parse("{}"));
    }
}
