package dev.schemahold.cli.text;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** History for a terminal. */
public final class History {
    private History() {}

    public static String headline(HistoryEntry entry) {
        String subject =
                Stream.of(entry.stream(), entry.hold()).filter(Objects::nonNull).collect(joining(", "));
        return entry.kind().label() + (subject.isEmpty() ? "" : " " + subject) + ": " + entry.messageAfterStream();
    }

    /** What stands below the headline: who asked and by which route, and further in the SQL. */
    public static List<String> details(HistoryEntry entry) {
        List<String> lines = new ArrayList<>();
        Request request = entry.request();
        if (request != null) {
            String who = request.by() == null
                    ? ""
                    : " by " + request.by() + (request.byChecked() ? " (checked)" : " (not checked)");
            String reason =
                    request.reason() == null ? "" : ": " + request.reason().replaceAll("\\s*\\R\\s*", " ");
            lines.add(
                    "  Request: " + request.action().label() + " asked" + who + " through " + request.route() + reason);
        }
        entry.sql().forEach(sql -> lines.add(Words.prefixed("    ", sql + ";")));
        return lines;
    }
}
