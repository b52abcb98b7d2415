import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Speaks the bot protocol, so that a bot is one function. */
final class Kit {
    /** Plays one match over standard input and output. Whatever the bot prints goes to its private log. */
    static void run(Function<Turn, String> choose) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream replies = System.out;
        System.setOut(System.err);

        Json start = null;
        Random rng = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            switch (message.get("type").text()) {
                case "start" -> {
                    start = message;
                    rng = new Random(message.get("seed").integer());
                    replies.println("{\"ready\": true}");
                }
                case "turn" -> {
                    int number = message.get("turn").integer();
                    List<String> legal = message.get("legal").items().stream().map(Json::text).toList();
                    List<Json> events = message.get("events").items();
                    int timeMs = message.get("time_ms").integer();
                    Turn turn = new Turn(number, message.get("view"), legal, events, timeMs, start, rng);
                    replies.println("{\"turn\": " + number + ", \"move\": " + new Json(choose.apply(turn)) + "}");
                }
                case "end" -> {
                    return;
                }
                default -> {}
            }
            replies.flush();
        }
    }
}
