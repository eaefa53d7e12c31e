package dev.schemahold.testkit.fault;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.HistoryEntry;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Compares the DDL that a destination's server says it ran with what the flow's history says. */
public final class DdlWitness {
    private static final Pattern ON_A_USERS_TABLE =
            Pattern.compile("(ALTER|CREATE|RENAME) TABLE (?![\"`]_schemahold|pg_temp)");

    private final Supplier<List<String>> ran;

    /** Begins to watch. */
    public DdlWitness(Site destination) {
        ran = destination.watchDdl();
    }

    /** Each statement on a user's table, as often as it ran. */
    public List<String> statements() {
        return ran.get().stream()
                .filter(sql -> ON_A_USERS_TABLE.matcher(sql).lookingAt())
                .map(DdlWitness::plain)
                .toList();
    }

    /** No statement ran more often than there are changes and releases in the history that it was for. */
    public void requireNoneRepeated(List<HistoryEntry> history) {
        Map<String, Set<String>> occasions = new HashMap<>();
        for (HistoryEntry entry : history) {
            for (int i = 0; i < entry.sql().size(); i++) {
                occasions
                        .computeIfAbsent(plain(entry.sql().get(i)), absent -> new HashSet<>())
                        .add(requireNonNullElse(entry.hold(), entry.id()) + " " + i);
            }
        }
        List<String> statements = statements();
        assertThat(statements).as("the DDL that the server ran").isNotEmpty();
        for (String sql : Set.copyOf(statements)) {
            assertThat(Collections.frequency(statements, sql))
                    .as("how often the server ran %s", sql)
                    .isLessThanOrEqualTo(occasions.getOrDefault(sql, Set.of()).size());
        }
    }

    /** MySQL's log blanks the marks of the comments that it did not run. */
    private static String plain(String sql) {
        return sql.replaceAll("/\\*.*?\\*/", "").replaceAll("\\s+", " ").strip();
    }
}
