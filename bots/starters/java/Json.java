import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;

/**
 * A small JSON reader, since the standard library has none. An accessor throws if the value is of another kind.
 *
 * @param value null, a Boolean, a Double, a String, a List of Json, or a Map from String to Json
 */
@SuppressWarnings("unchecked")
record Json(Object value) {
    static Json parse(String source) {
        return new Reader(source).value();
    }

    boolean isNull() {
        return value == null;
    }

    boolean bool() {
        return (Boolean) value;
    }

    double number() {
        return (Double) value;
    }

    int integer() {
        return (int) number();
    }

    String text() {
        return (String) value;
    }

    List<Json> items() {
        return (List<Json>) value;
    }

    Map<String, Json> fields() {
        return (Map<String, Json>) value;
    }

    Json get(int index) {
        return items().get(index);
    }

    Json get(String name) {
        Json field = fields().get(name);
        if (field == null) throw new NoSuchElementException("There is no field called " + name + " in " + this);
        return field;
    }

    @Override
    public String toString() {
        if (value instanceof String text) return quote(text);
        if (value instanceof Double number && number == number.longValue()) return "" + number.longValue();
        if (!(value instanceof Map)) return String.valueOf(value);
        StringJoiner object = new StringJoiner(", ", "{", "}");
        fields().forEach((name, field) -> object.add(quote(name) + ": " + field));
        return object.toString();
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            boolean plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            quoted.append(plain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
        }
        return quoted.append('"').toString();
    }

    private static final class Reader {
        private final String source;
        private int next = 0;

        Reader(String source) {
            this.source = source;
        }

        Json value() {
            if (take("{")) return new Json(restOfObject());
            if (take("[")) return new Json(restOfArray());
            if (take("\"")) return new Json(restOfText());
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("null")) return new Json(null);
            int first = next;
            while (next < source.length() && "+-.0123456789eE".indexOf(source.charAt(next)) >= 0) next++;
            return new Json(Double.parseDouble(source.substring(first, next)));
        }

        private Map<String, Json> restOfObject() {
            Map<String, Json> fields = new LinkedHashMap<>();
            while (!take("}")) {
                if (!fields.isEmpty()) expect(",");
                expect("\"");
                String name = restOfText();
                expect(":");
                fields.put(name, value());
            }
            return fields;
        }

        private List<Json> restOfArray() {
            List<Json> items = new ArrayList<>();
            while (!take("]")) {
                if (!items.isEmpty()) expect(",");
                items.add(value());
            }
            return items;
        }

        private String restOfText() {
            StringBuilder text = new StringBuilder();
            for (char letter; (letter = source.charAt(next++)) != '"'; ) {
                text.append(letter == '\\' ? restOfEscape() : letter);
            }
            return text.toString();
        }

        private char restOfEscape() {
            char letter = source.charAt(next++);
            if (letter != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
            next += 4;
            return (char) Integer.parseInt(source, next - 4, next, 16);
        }

        private boolean take(String token) {
            while (next < source.length() && source.charAt(next) <= ' ') next++;
            if (!source.startsWith(token, next)) return false;
            next += token.length();
            return true;
        }

        private void expect(String token) {
            if (!take(token)) throw new IllegalArgumentException("JSON: expected " + token + " at " + next);
        }
    }
}
