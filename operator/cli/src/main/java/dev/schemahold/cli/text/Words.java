package dev.schemahold.cli.text;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Spelling;
import dev.schemahold.engine.report.StreamReport;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Figures and names as people read them. */
public final class Words {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Words() {}

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
    }

    /** In two units, so that nearly three hours do not pass for two. */
    public static String age(Duration age) {
        if (age.toDays() >= 2) {
            return age.toDays() + "d" + part(age.toHoursPart(), "h");
        }
        if (age.toHours() >= 2) {
            return age.toHours() + "h" + part(age.toMinutesPart(), "m");
        }
        return age.toMinutes() >= 2
                ? age.toMinutes() + "m" + part(age.toSecondsPart(), "s")
                : Math.max(0, age.toSeconds()) + "s";
    }

    private static String part(int amount, String unit) {
        return amount == 0 ? "" : amount + unit;
    }

    /** How far a sync is. It may have read no row, as while it changes tables or another process does the work. */
    public static String progress(long rowsRead, List<StreamReport> streams) {
        long loading = streams.stream()
                .filter(stream -> stream.state() == StreamReport.State.LOADING)
                .count();
        return (rowsRead == 0 ? "still syncing" : count(rowsRead, "row") + " read")
                + (loading == 0 ? "" : ", " + loading + " of " + count(streams.size(), "table") + " to load")
                + streams.stream()
                        .filter(stream -> stream.load() != null)
                        .limit(1)
                        .map(stream -> "; " + stream.name() + ": " + load(requireNonNull(stream.load())))
                        .collect(joining());
    }

    /** What a sync has brought in step, and the states of the other tables. */
    public static String synced(List<StreamReport> streams) {
        Map<StreamReport.State, Long> others = streams.stream()
                .map(StreamReport::state)
                .filter(state -> state != StreamReport.State.FLOWING)
                .collect(groupingBy(state -> state, TreeMap::new, counting()));
        long inStep = streams.size()
                - others.values().stream().mapToLong(Long::longValue).sum();
        return others.isEmpty()
                ? "synced " + count(inStep, "table")
                : "synced " + inStep + " of " + count(streams.size(), "table")
                        + others.entrySet().stream()
                                .map(each -> each.getValue() + " " + Spelling.lowerCamel(each.getKey()))
                                .collect(joining(", ", " (", ")"));
    }

    /** How far a load is. */
    public static String load(StreamReport.Load load) {
        Long all = load.estimatedRows();
        Long seconds = load.secondsLeft();
        return all == null || seconds == null
                ? count(load.rows(), "row")
                : 100 * load.rows() / all + "% of about " + count(all, "row") + ", " + age(Duration.ofSeconds(seconds))
                        + " left";
    }

    /** A YAML scalar that reads back as this very text. */
    public static String yaml(String text) {
        boolean plain = text.matches("[a-zA-Z_][-\\w.]*") && !text.matches("(?i)y|n|yes|no|on|off|true|false|null");
        return plain ? text : quoted(text);
    }

    /** The text in double quotes, as both YAML and Python read it. */
    public static String quoted(String text) {
        var quoted = new StringBuilder("\"");
        text.chars().forEach(c -> {
            boolean escaped =
                    Character.isISOControl(c) || Character.getType(c) == Character.FORMAT || c == 0x2028 || c == 0x2029;
            quoted.append(c == '"' || c == '\\' ? "\\" : "")
                    .append(escaped ? "\\u%04x".formatted(c) : Character.toString(c));
        });
        return quoted.append('"').toString();
    }

    /** Every line of the text after a prefix. */
    public static String prefixed(String prefix, String text) {
        return text.lines().map(line -> prefix + line).collect(joining("\n"));
    }
}
