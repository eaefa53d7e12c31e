package dev.schemahold.connectors.postgres.log;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.source.ChangeLog;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a table can be published: its own updates must still work, and the log must say which rows they changed. */
final class Eligibility {
    private static final int MOST_STATEMENTS = 5;

    private final Candidate table;
    private final Candidate.Member root;
    private final Set<String> key;
    private final boolean keyIsDeclared;

    /** Whether the server refuses updates when the replica identity has a column that the log leaves out. */
    private final boolean strict;

    private Eligibility(Candidate table, ChangeLog.Followed followed, int version) {
        this.table = table;
        root = table.members().get(0);
        key = followed.key().stream()
                .map(id -> table.columns().getOrDefault(id, ""))
                .collect(toSet());
        keyIsDeclared = followed.key().equals(followed.table().key());
        strict = version >= SystemCatalog.LOGS_GENERATED;
    }

    /** Why not, or null. It takes null for a table that is gone, and the ids of all that are followed. */
    static @Nullable Problem problem(
            Session session, @Nullable Candidate candidate, ChangeLog.Followed followed, Set<String> all) {
        if (candidate == null) {
            return Losses.table(followed.table().name());
        }
        Problem unnamed = session.names()
                .problem(List.of(candidate.name().schema(), candidate.name().name()))
                .orElse(null);
        return unnamed == null ? new Eligibility(candidate, followed, session.majorVersion()).problem(all) : unnamed;
    }

    private @Nullable Problem problem(Set<String> followed) {
        if (table.ancestors().stream().anyMatch(followed::contains)) {
            return new Problem(
                    Reason.INVALID_STREAM,
                    root.name()
                            + " is a partition of another stream's table, under whose name the log gives its changes",
                    "Remove one of the two streams");
        }
        for (Candidate.Member member : table.members()) {
            if (!member.logged()) {
                return unprepared(
                        member.name() + " is unlogged or foreign, so its changes are not in the log",
                        "Use the mode incremental or full, or run: ALTER TABLE " + Sql.quote(member.name())
                                + " SET LOGGED");
            }
        }
        return identityProblem();
    }

    private @Nullable Problem identityProblem() {
        if (!Collections.disjoint(key, root.unsent())) {
            return unprepared(
                    "The key of " + root.name() + " has a generated column, which this server's log leaves out",
                    "Give the stream another key, or use the mode incremental or full");
        }
        for (Candidate.Member member : table.members()) {
            if (strict && member.whole() && !member.unsent().isEmpty()) {
                return unprepared(
                        "Updates of " + member.name()
                                + " would fail if it were published, since its replica identity has the virtual column "
                                + member.unsent().iterator().next(),
                        "Give it a primary key, and run: " + setIdentity(member, "DEFAULT"));
            }
        }
        boolean anonymous = table.members().stream()
                .anyMatch(member -> !member.whole() && member.identity().isEmpty());
        if (anonymous) {
            return unprepared(
                    "Updates and deletes of " + root.name() + " would fail if it were published, since it"
                            + (table.members().size() > 1 ? " or a partition" : "") + " has no replica identity",
                    remedy());
        }
        // A declared key that has changed since is for the log to report, at its place.
        boolean findsRows = root.whole()
                || (!key.isEmpty() && root.identity().containsAll(key))
                || (keyIsDeclared && root.declared());
        // The log marks a partition's old rows as its root's would be, whatever they really hold.
        boolean uniform = table.members().stream()
                .allMatch(member ->
                        member.whole() || (!root.whole() && member.identity().containsAll(root.identity())));
        return findsRows && uniform
                ? null
                : unprepared(
                        "The log would not say which rows of " + root.name() + " changed, since its replica identity"
                                + (findsRows ? " differs from a partition's" : " lacks the stream's key"),
                        remedy());
    }

    private String remedy() {
        boolean keyed = !root.whole() && !key.isEmpty() && root.primaryKey().containsAll(key);
        List<String> statements = table.members().stream()
                .filter(member ->
                        !member.whole() && !(keyed && member.identity().equals(root.primaryKey())))
                .map(member -> setIdentity(member, keyed ? "DEFAULT" : "FULL"))
                .toList();
        int shown = Math.min(statements.size(), MOST_STATEMENTS);
        return (root.primaryKey().isEmpty() && !root.whole()
                        ? "Give it a primary key that is not deferrable, or run: "
                        : "Run: ")
                + String.join("; ", statements.subList(0, shown))
                + (shown < statements.size()
                        ? "; and the same for " + (statements.size() - shown) + " more partitions"
                        : "");
    }

    private static String setIdentity(Candidate.Member member, String identity) {
        return "ALTER TABLE " + Sql.quote(member.name()) + " REPLICA IDENTITY " + identity;
    }

    static Problem unprepared(String happened, String next) {
        return new Problem(Reason.TABLE_NOT_PREPARED, happened, next);
    }
}
