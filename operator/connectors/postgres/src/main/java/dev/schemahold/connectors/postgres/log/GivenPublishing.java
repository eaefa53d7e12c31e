package dev.schemahold.connectors.postgres.log;

import static dev.schemahold.connectors.postgres.log.Eligibility.unprepared;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.postgres.catalog.Membership;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A publication that an administrator keeps, and that is never altered. A table is followed only while all its changes are published.
 * If they were not for a while, its {@link Storage} shows that, and it is read again.
 */
record GivenPublishing(String name) implements Publishing {
    /** The first version that needs no {@link #refresh}. */
    private static final int FOLLOWS_PARTITIONS = 15;

    @Override
    public void create(Session session) {
        // Preflight has seen that it exists.
    }

    @Override
    public ChangeLog.Following follow(Session session, long publication, List<ChangeLog.Followed> tables) {
        return new ChangeLog.Following(Set.of(), refusals(session, tables));
    }

    @Override
    public Map<String, Problem> refusals(Session session, List<ChangeLog.Followed> tables) {
        Set<String> ids = tables.stream().map(table -> table.table().id()).collect(toSet());
        Map<String, Candidate> candidates = Candidate.read(session, 0, ids, false);
        Map<String, Membership> memberships = Membership.read(session, name, ids);
        Map<String, Problem> refused = new HashMap<>();
        for (ChangeLog.Followed table : tables) {
            String id = table.table().id();
            // Publishing a table that is not eligible would make its own updates fail, so that is said first.
            Problem problem = Eligibility.problem(session, candidates.get(id), table, ids);
            Problem omitted = omitted(session, table, memberships.get(id));
            if (problem != null) {
                refused.put(id, problem);
            } else if (omitted != null) {
                refused.put(id, omitted);
            }
        }
        return Map.copyOf(refused);
    }

    private @Nullable Problem omitted(Session session, ChangeLog.Followed followed, @Nullable Membership membership) {
        TableName table = followed.table().name();
        if (session.majorVersion() < FOLLOWS_PARTITIONS
                && Storage.of(followed.table()).partitioned()) {
            return unprepared(
                    "On this version only a publication's owner can have it follow the new partitions of " + table,
                    "Upgrade to " + FOLLOWS_PARTITIONS + ", take publication out of the URL, or use another mode");
        }
        Membership.Omission omission = membership == null ? Membership.Omission.TABLE : membership.omission();
        if (omission == null) {
            return null;
        }
        String subject = "The publication " + name;
        String alter = "ALTER PUBLICATION " + Sql.quote(name);
        String run = "Have its owner run: " + alter;
        String add = " ADD TABLE ONLY " + Sql.quote(table);
        return switch (omission) {
            case UNDER_PARENT ->
                unprepared(
                        subject + " gives the changes of " + table
                                + " under the name of the table that it is a partition of",
                        "Make that table the stream");
            case UNDER_PARTITIONS ->
                unprepared(
                        subject + " would give the changes of " + table + " under its partitions' names",
                        run + " SET (publish_via_partition_root = true)");
            case TABLE -> unprepared(subject + " lacks " + table, run + add);
            case OPERATIONS ->
                unprepared(
                        subject + " leaves out some kinds of change",
                        run + " SET (publish = 'insert, update, delete, truncate')");
            case ROWS_OR_COLUMNS ->
                unprepared(
                        subject + " has a row filter or a column list for " + table + ", so changes would be missing",
                        run + " DROP TABLE ONLY " + Sql.quote(table) + "; " + alter + add);
            case GENERATED_COLUMNS ->
                unprepared(
                        subject + " leaves out the generated columns of " + table,
                        run + " SET (publish_generated_columns = stored)");
        };
    }

    @Override
    public void refresh(Session session) {
        // Where it would be needed, partitioned tables are refused.
    }
}
