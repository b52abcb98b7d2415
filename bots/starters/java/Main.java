/** Your bot. Edit choose(); Kit.java does the rest. Every .java file in this folder is compiled. */
public class Main {
    /**
     * Returns one of turn.legal(). Turn.java lists all that a turn holds. To read the view:
     *
     * <pre>
     * Json me = turn.view().get("players").get(turn.seat());
     * me.fields().forEach((name, value) -> System.out.println(name + " = " + value));
     * </pre>
     */
    static String choose(Turn turn) {
        return turn.legal().get(turn.rng().nextInt(turn.legal().size()));
    }

    public static void main(String[] args) throws Exception {
        Kit.run(Main::choose);
    }
}
