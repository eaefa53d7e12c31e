package dev.schemahold.testkit.suite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.Verification;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of a case that look at something and say what they expect. */
public final class Observations {
    private final Rig rig;

    public Observations(Rig rig) {
        this.rig = rig;
    }

    void check(Script.Line line) {
        switch (line.verb()) {
            case "rows" -> is(line, show(rig.destination().query("SELECT * FROM " + line.argument() + " ORDER BY 1")));
            case "query" -> is(line, show(rig.destination().query(line.argument())));
            case "upstream" -> is(line, show(rig.source().query(line.argument())));
            case "same" -> Arrays.stream(line.argument().split(" ")).forEach(this::same);
            case "alike" ->
                assertThat(rig.destination().objects()).isEqualTo(rig.source().objects());
            case "objects" ->
                is(
                        line,
                        list(
                                rig.destination().objects().keySet().stream()
                                        .filter(name -> line.argument().isEmpty()
                                                ? !name.startsWith("key ")
                                                : name.startsWith(line.argument())),
                                "; "));
            case "defines" ->
                assertThat(rig.destination().objects().get(line.argument())).contains(parts(line));
            case "columns" -> is(line, list(rig.destination().columns(line.argument()).stream(), ", "));
            case "holds" ->
                reports(
                        line,
                        list(
                                rig.report().openHolds().stream()
                                        .map(Observations::summary)
                                        .sorted(),
                                "; "));
            case "closed" ->
                is(
                        line,
                        list(
                                rig.report().holds().stream()
                                        .filter(hold -> !hold.state().isOpen())
                                        .map(hold -> hold.state().label())
                                        .sorted(),
                                " "));
            case "offers" ->
                is(
                        line,
                        list(
                                holds(line.argument()).get(0).options().stream()
                                        .map(option -> option.action().label()),
                                " "));
            case "shows" -> says(line, shown(holds(line.argument()).get(0)));
            case "current" -> requireCurrentOffers();
            case "streams" ->
                is(
                        line,
                        list(
                                rig.report().streams().stream()
                                        .map(stream -> plain(stream.name()) + " "
                                                + stream.state().label()),
                                "; "));
            case "warns" -> says(line, String.join("\n", rig.report().warnings()));
            case "history" ->
                is(
                        line,
                        list(
                                rig.report().history().stream()
                                        .map(entry -> entry.kind().label()),
                                " "));
            case "recorded" ->
                says(
                        line,
                        rig.report().history().stream()
                                .map(entry -> entry.kind().label() + " " + entry.message())
                                .collect(joining("\n")));
            case "omits" ->
                assertThat(rig.report().allProblems() + " "
                                + rig.report().history().stream()
                                        .map(HistoryEntry::message)
                                        .toList())
                        .doesNotContain(line.argument().split(" "));
            case "ran" ->
                is(
                        line,
                        Long.toString(rig.report().history().stream()
                                .filter(entry -> entry.kind() != HistoryEntry.Kind.RELEASE_STARTED)
                                .flatMap(entry -> entry.sql().stream())
                                .filter(sql -> sql.contains(line.argument()))
                                .count()));
            case "verify" ->
                reports(
                        line,
                        list(
                                rig.engine().verify(rig.settings(), List.of()).stream()
                                        .map(Observations::summary),
                                "; "));
            case "state" -> is(line, Tap.state(rig));
            case "absent" ->
                assertThat(rig.destination().contains(line.argument()))
                        .as("found in the destination")
                        .isFalse();
            case "present" ->
                assertThat(rig.destination().contains(line.argument()))
                        .as("found in the destination")
                        .isTrue();
            default -> throw new IllegalArgumentException("There is no such step");
        }
    }

    private static void is(Script.Line line, String actual) {
        assertThat(actual).isEqualTo(line.outcome());
    }

    private void reports(Script.Line line, String actual) {
        assertThat(folded(actual)).isEqualTo(folded(line.outcome()));
    }

    /** Asserts that a message has the pieces that the step expects. */
    void says(Script.Line line, String message) {
        assertThat(folded(message))
                .contains(Stream.of(parts(line)).map(this::folded).toArray(String[]::new));
    }

    /** Cases have names in lower case, and a report has them as the destination does. */
    private String folded(String text) {
        return rig.destination().hasUpperCaseNames() ? text.toLowerCase(Locale.ROOT) : text;
    }

    /** The pieces of text that are expected, between {@code ...}s. */
    static String[] parts(Script.Line line) {
        return line.outcome().split(" \\.\\.\\. ");
    }

    private static String list(Stream<String> items, String separator) {
        String text = items.collect(joining(separator));
        return text.isEmpty() ? "none" : text;
    }

    private static String show(List<List<@Nullable String>> rows) {
        return list(rows.stream().map(row -> row.stream().map(String::valueOf).collect(joining("|"))), "; ");
    }

    /** Cases call the source's schema {@code public}, whatever its name is. */
    String plain(String text) {
        return text.replace(rig.source().schema() + ".", "public.");
    }

    /** Asserts that the destination has the source's rows, in every column that the source has. */
    public void same(String name) {
        List<String> columns = rig.source().columns(name).stream()
                .map(column -> column.split(" ", 2)[0])
                .toList();
        assertThat(rows(rig.destination(), name, columns)).containsExactlyElementsOf(rows(rig.source(), name, columns));
    }

    private static List<String> rows(End end, String name, List<String> columns) {
        return end.query("SELECT " + columns.stream().map(end::quote).collect(joining(", ")) + " FROM " + name).stream()
                .map(Object::toString)
                .sorted()
                .toList();
    }

    /** The open holds on a column, of a kind of change or on a stream; or {@code all}. */
    List<HoldReport> holds(String which) {
        List<HoldReport> open = rig.report().openHolds();
        List<HoldReport> found = open.stream()
                .filter(hold -> which.equals("all")
                        || which.equals(plain(String.valueOf(hold.stream())))
                        || hold.changes().stream()
                                .anyMatch(change -> (change.column() != null && which.equals(folded(change.column())))
                                        || which.equals(change.kind().label())))
                .toList();
        assertThat(found)
                .as(
                        "holds on %s among %s",
                        which, open.stream().map(Observations::summary).toList())
                .isNotEmpty();
        return found;
    }

    private static String summary(HoldReport hold) {
        return hold.scope().label() + " "
                + hold.changes().stream()
                        .map(change -> change.kind().label() + (change.column() == null ? "" : " " + change.column()))
                        .collect(joining(" + "))
                + (hold.heldValues() == 0 ? "" : " " + hold.heldValues())
                + (hold.state() == HoldState.HELD ? "" : " " + hold.state().label());
    }

    /** A request approves the SQL that a hold shows, and is refused if a plan then gives other SQL. */
    private void requireCurrentOffers() {
        Map<String, List<Option>> planned = new HashMap<>();
        rig.engine()
                .plan(rig.settings())
                .tables()
                .forEach(table ->
                        table.holds().forEach(hold -> planned.put(String.valueOf(hold.name()), hold.options())));
        for (HoldReport hold : rig.report().openHolds()) {
            assertThat(hold.options().stream().map(Option::sql))
                    .as("the SQL that %s offers", hold.name())
                    .containsExactlyElementsOf(planned.getOrDefault(hold.name(), hold.options()).stream()
                            .map(Option::sql)
                            .toList());
        }
    }

    private static String shown(HoldReport hold) {
        return hold.message() + "\n" + hold.outcome() + "\n"
                + hold.options().stream()
                        .map(option -> option.effect() + " " + option.sql() + " "
                                + option.hazards().stream()
                                        .map(hazard -> hazard.code().label() + " " + hazard.message())
                                        .toList())
                        .collect(joining("\n"));
    }

    private static String summary(Verification result) {
        if (result.skipped() != null) {
            return "skipped";
        }
        return result.differences().isEmpty()
                ? "equal" + (result.unread().isEmpty() ? "" : " but for " + String.join(",", result.unread()))
                : result.differences().stream()
                        .map(row -> Stream.of(
                                        Spelling.lowerCamel(row.kind()),
                                        String.join(",", row.key()),
                                        String.join(",", row.columns()),
                                        row.hold() == null ? "" : "held")
                                .filter(part -> !part.isEmpty())
                                .collect(joining(" ")))
                        .sorted()
                        .collect(joining(", "));
    }
}
