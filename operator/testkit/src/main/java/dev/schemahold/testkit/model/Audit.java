package dev.schemahold.testkit.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Digests;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Rig;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one table at both ends by plain SQL. It does not ask the engine where a column went: each source column must
 * have a destination column of its own that, with the parked values, accounts for every row.
 */
final class Audit {
    private static final Pattern NUMBER = Pattern.compile("[0-9]+(\\.[0-9]+)?");
    private static final Pattern KEY_PART = Pattern.compile("\"(\\w+)\": ?\"([^\"]*)\"");
    private static final String NULL = "null";
    private static final int SHOWN = 14;

    /** The columns that every table has. In the others, a history seldom uses a value twice. */
    private static final Set<String> FIXED = Set.of("id", "org", "rev");

    private final String table;
    private final List<String> key;
    private final Contents source;
    private final Contents destination;
    private final List<Parked> parked;

    Audit(Rig rig, SinkVocabulary sql, String table, List<String> key) {
        this.table = table;
        this.key = key;
        source = Contents.of(rig.source(), table);
        Contents delivered = Contents.of(rig.destination(), table);
        destination = rig.settings().source().pushed() ? delivered.withVersionsMerged() : delivered;
        parked = rig
                .destination()
                .query("SELECT v.row_id, v.row_key, v.role, v.whole_row, v.copies, " + sql.hex("v.value")
                        + ", c.hold, lower(c.column_name) FROM _schemahold.held_values v"
                        + " JOIN _schemahold.columns c ON c.table_id = v.table_id AND c.column_id = v.column_id"
                        + " WHERE v.state = 'held' AND lower(c.table_name) = '" + table + "'")
                .stream()
                .map(Parked::of)
                .toList();
    }

    /** Every parked value that waits for a decision is under one of these holds. */
    void requireHolds(Set<String> open) {
        assertThat(parked)
                .as("values parked under no open hold, in %s", this)
                .allMatch(value -> !value.cause() || open.contains(value.hold()));
    }

    /** Every row is delivered or parked. With {@code only}, no others are. */
    void requireRows(boolean only) {
        if (key.isEmpty()) {
            long kept =
                    parked.stream().collect(Collectors.toMap(Parked::row, Parked::copies, Math::max)).values().stream()
                            .mapToLong(copies -> copies)
                            .sum();
            assertThat(destination.rows().size() + kept)
                    .as("rows delivered or parked, in %s", this)
                    .isEqualTo(source.rows().size());
            return;
        }
        Set<List<String>> wanted = source.rows().stream().map(this::keyOf).collect(toSet());
        List<List<String>> delivered =
                destination.rows().stream().map(this::keyOf).toList();
        Set<List<String>> known = new HashSet<>(delivered);
        // A row that is softly deleted keeps its values, the held ones too.
        Set<List<String>> deleted =
                destination.deleted().stream().map(this::keyOf).collect(toSet());
        parked.stream()
                .filter(value -> value.whole() || (only && !deleted.contains(keyOf(value.key()))))
                .forEach(value -> known.add(keyOf(value.key())));
        assertThat(delivered).as("keys in %s", this).doesNotHaveDuplicates();
        assertThat(known.containsAll(wanted))
                .as("no row is missing, in %s", this)
                .isTrue();
        assertThat(!only || wanted.containsAll(known))
                .as("no row is left over, in %s", this)
                .isTrue();
    }

    /** Every value is delivered or parked, in each column that is not excused. With {@code named}, under the column's name. */
    void requireValues(Predicate<String> excused, boolean named) {
        for (String column : source.columns()) {
            Stream<String> places = named
                    ? destination.columns().stream().filter(place -> place.startsWith(column))
                    : Stream.concat(destination.columns().stream(), Stream.of("nowhere"));
            assertThat(excused.test(column) || places.anyMatch(place -> accounts(column, place)))
                    .as("every value of %s is delivered or parked, in %s", column, this)
                    .isTrue();
        }
    }

    /**
     * No value is still parked though a later one has been delivered in its place, so that a release would bring it back.
     *
     * @param placeless the holds of columns that have yet to be added: one of that name in the destination is an older column
     * @param renames whether the flow sees them, so that a destination column may have the values of a source column of any name */
    void requireNoneOvertaken(Set<String> placeless, boolean renames) {
        for (Map<String, String> row : key.isEmpty() ? List.<Map<String, String>>of() : source.rows()) {
            Map<String, String> present = new LinkedHashMap<>(row);
            present.keySet().removeAll(FIXED);
            present.values().removeIf(NULL::equals);
            destination.rows().stream()
                    .filter(copy -> keyOf(copy).equals(keyOf(row)))
                    .forEach(copy -> assertThat(parked)
                            .as("parked values that a later one has overtaken, in %s", this)
                            .noneMatch(cell -> keyOf(cell.key()).equals(keyOf(row))
                                    && !row.containsValue(cell.value())
                                    && !FIXED.contains(cell.column())
                                    && !placeless.contains(cell.hold())
                                    && present.entrySet().stream()
                                            .anyMatch(now ->
                                                    (renames || now.getKey().equals(cell.column()))
                                                            && now.getValue().equals(copy.get(cell.column())))));
        }
    }

    private boolean accounts(String column, String place) {
        List<Map<String, String>> unmatched = new ArrayList<>(destination.rows());
        for (Map<String, String> row : source.rows()) {
            String value = row.getOrDefault(column, NULL);
            List<Parked> kept = parked.stream()
                    .filter(cell -> keyOf(cell.key()).equals(keyOf(row)))
                    .toList();
            Optional<Map<String, String>> copy = unmatched.stream()
                    .filter(other -> keyOf(other).equals(keyOf(row))
                            && other.getOrDefault("id", NULL).equals(row.get("id")))
                    .filter(other -> other.getOrDefault(place, NULL).equals(value))
                    .findFirst();
            copy.ifPresent(unmatched::remove);
            if (copy.isEmpty()
                    && kept.stream()
                            .noneMatch(cell -> cell.value().equals(value) || (cell.whole() && value.equals(NULL)))) {
                return false;
            }
        }
        return true;
    }

    private List<String> keyOf(Map<String, String> row) {
        return key.stream().map(column -> row.getOrDefault(column, NULL)).toList();
    }

    @Override
    public String toString() {
        return table + "\n  source " + source + "\n  destination " + destination + "\n  parked"
                + parked.stream().map(value -> "\n    " + value).collect(joining()) + "\n";
    }

    /** Numbers are equal whatever their scale, and a long text is told by its beginning and its digest. */
    private static String plain(@Nullable String value) {
        if (value == null) {
            return NULL;
        }
        if (NUMBER.matcher(value).matches()) {
            return new BigDecimal(value).stripTrailingZeros().toPlainString();
        }
        return value.length() > SHOWN ? value.substring(0, 4) + "~" + Digests.of(6, List.of(value)) : value;
    }

    private record Parked(
            String row,
            Map<String, String> key,
            boolean cause,
            boolean whole,
            long copies,
            String value,
            String hold,
            String column) {
        static Parked of(List<@Nullable String> cells) {
            Map<String, String> key = KEY_PART.matcher(String.valueOf(cells.get(1)))
                    .results()
                    .collect(Collectors.toMap(part -> part.group(1).toLowerCase(Locale.ROOT), part -> part.group(2)));
            String hex = cells.get(5);
            return new Parked(
                    String.valueOf(cells.get(0)),
                    key,
                    "cause".equals(cells.get(2)),
                    Set.of("t", "1").contains(cells.get(3)),
                    Long.parseLong(String.valueOf(cells.get(4))),
                    plain(hex == null ? null : new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8)),
                    String.valueOf(cells.get(6)),
                    String.valueOf(cells.get(7)));
        }
    }

    /** A table's rows, and apart from them those that are softly deleted. */
    private record Contents(List<String> columns, List<Map<String, String>> rows, List<Map<String, String>> deleted) {
        static Contents of(End end, String table) {
            List<String> columns = end
                    .query("SELECT column_name FROM information_schema.columns WHERE table_schema = '" + end.schema()
                            + "' AND table_name = '" + table + "' ORDER BY ordinal_position")
                    .stream()
                    .map(row -> String.valueOf(row.get(0)))
                    .toList();
            assertThat(columns).as("the columns of %s", table).isNotEmpty();
            List<Map<String, String>> rows = new ArrayList<>();
            List<Map<String, String>> deleted = new ArrayList<>();
            for (List<@Nullable String> cells : end.query("SELECT * FROM " + table + " ORDER BY 1")) {
                Map<String, String> row = new LinkedHashMap<>();
                IntStream.range(0, columns.size()).forEach(i -> row.put(columns.get(i), plain(cells.get(i))));
                (row.getOrDefault("_deleted_at", NULL).equals(NULL) ? rows : deleted).add(row);
            }
            return new Contents(columns, rows, deleted);
        }

        /** A tap's value goes to the version of its column that has its type. This adds a column that has the value from whichever. */
        Contents withVersionsMerged() {
            Set<String> all = new LinkedHashSet<>(columns);
            for (String column : columns) {
                String merged = column.split("__", 2)[0] + "__any";
                all.add(merged);
                rows.forEach(row -> row.merge(
                        merged, row.getOrDefault(column, NULL), (one, other) -> one.equals(NULL) ? other : one));
            }
            return new Contents(List.copyOf(all), rows, deleted);
        }

        @Override
        public String toString() {
            return columns
                    + rows.stream()
                            .map(row -> "\n    " + String.join(" | ", row.values()))
                            .collect(joining());
        }
    }
}
