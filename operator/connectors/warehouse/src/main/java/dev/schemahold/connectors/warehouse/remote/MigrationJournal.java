package dev.schemahold.connectors.warehouse.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.dialect.Script;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a migration of several statements all or nothing, though each commits by itself. While it runs it has a row in {@code
 * _schemahold.migrations}, with its session, its statements, the place of the one that is running and the tables' shape before
 * that. Whoever finds the row later ends that session. A migration that has not touched the user's table is then given up, and any
 * other is finished.
 */
final class MigrationJournal {
    private static final Logger LOG = LoggerFactory.getLogger(MigrationJournal.class);
    private static final List<String> COLUMNS = List.of(
            "id",
            "lease",
            "session_id",
            "from_schema",
            "from_name",
            "to_schema",
            "to_name",
            "statements",
            "place",
            "shape");
    private static final int PREPARING = -1;

    private final RemoteDialect dialect;
    private final OwnTables own;
    private final Sessions sessions;
    private final TableName journal;

    /** The ids of those that this process must see to before it uses their tables. */
    private final Map<TableName, String> unfinished = new ConcurrentHashMap<>();

    /** A row. It has no statements where there is only one, which leaves nothing to finish. */
    private record Entry(
            String id,
            String session,
            TableName from,
            TableName to,
            List<String> statements,
            int place,
            String shape) {}

    MigrationJournal(RemoteDialect dialect, OwnTables own, Sessions sessions) {
        this.dialect = dialect;
        this.own = own;
        this.sessions = sessions;
        journal = own.name("migrations");
    }

    void prepare(Session session) {
        own.require(session, journal, COLUMNS);
    }

    /**
     * Runs a script. The row comes before the fence, so a writer that replaces this one either finds the row or makes the fence fail.
     *
     * @param prepare makes and fills the copy
     */
    void run(Session session, String lease, Runnable fence, TableName table, Script script, Runnable prepare) {
        List<String> changes = script.changes();
        Entry entry = new Entry(
                UUID.randomUUID().toString(),
                session.id(),
                table,
                script.after(),
                changes.size() > 1 ? changes : List.of(),
                PREPARING,
                "");
        String statements = entry.statements().stream()
                .map(sql -> Base64.getEncoder().encodeToString(sql.getBytes(UTF_8)))
                .collect(joining(" "));
        session.execute("INSERT INTO " + name() + " (" + String.join(", ", COLUMNS) + ") VALUES ("
                + Sql.list(
                        List.of(
                                entry.id(),
                                lease,
                                entry.session(),
                                table.schema(),
                                table.name(),
                                entry.to().schema(),
                                entry.to().name(),
                                statements,
                                Integer.toString(PREPARING),
                                ""),
                        this::string)
                + ")");
        try {
            fence.run();
        } catch (RuntimeException e) {
            remove(session, entry);
            throw e;
        }
        try {
            prepare.run();
            if (entry.statements().isEmpty()) {
                changes.forEach(session::alter);
            }
            finish(session, entry, 0);
        } catch (RuntimeException e) {
            note(entry);
            throw e;
        }
    }

    /** Takes over what earlier writers under a lease left. One that cannot be finished stops only its own table. */
    void adopt(String lease) {
        for (Entry entry : sessions.with(session -> read(session, "lease = " + string(lease)))) {
            note(entry);
            try {
                resume(entry.from());
            } catch (Failure failure) {
                if (failure.reason().isOutage()) {
                    throw failure;
                }
            }
        }
    }

    /** Sees to a migration of this table that failed or was taken over. */
    void resume(TableName table) {
        String id = unfinished.get(table);
        if (id != null) {
            synchronized (this) {
                sessions.use(session -> read(session, "id = " + string(id)).forEach(entry -> takeOver(session, entry)));
                unfinished.values().removeIf(id::equals);
            }
        }
    }

    private void takeOver(Session session, Entry entry) {
        end(session, entry.session());
        if (session.execute("UPDATE " + name() + " SET session_id = " + string(session.id()) + " WHERE id = "
                        + string(entry.id()) + " AND session_id = " + string(entry.session()))
                != 1) {
            throw new Failure(
                    Reason.LOCK_TIMEOUT, "Another process is finishing a change of " + entry.from(), Problem.RETRIED);
        }
        // Its writer may have gone on until just now.
        read(session, "id = " + string(entry.id())).forEach(latest -> resume(session, latest));
    }

    private void resume(Session session, Entry entry) {
        if (entry.place() == PREPARING) {
            giveUp(session, entry);
            return;
        }
        try {
            finish(session, entry, shape(session, entry).equals(entry.shape()) ? entry.place() : entry.place() + 1);
        } catch (Failure failure) {
            if (!failure.reason().needsPerson() || failure.reason().isOutage()) {
                throw failure;
            }
            if (entry.place() > 0 || !shape(session, entry).equals(entry.shape())) {
                throw new Failure(
                        failure.problem()
                                .after("A change of " + entry.from() + " is half done: ")
                                .risking(
                                        "The table may be missing or incomplete until this is fixed, and the change is then finished"));
            }
            giveUp(session, entry);
        }
    }

    private void finish(Session session, Entry entry, int from) {
        for (int place = from; place < entry.statements().size(); place++) {
            if (session.execute("UPDATE " + name() + " SET place = " + string(Integer.toString(place)) + ", shape = "
                            + string(shape(session, entry)) + " WHERE id = " + string(entry.id()) + " AND session_id = "
                            + string(session.id()))
                    != 1) {
                throw new Failure(
                        Reason.LEASE_LOST,
                        "another process has taken over a change of " + entry.from(),
                        Problem.RESUMED);
            }
            session.alter(entry.statements().get(place));
        }
        remove(session, entry);
    }

    private void giveUp(Session session, Entry entry) {
        TableName copy = Script.copyOf(entry.from(), entry.to(), dialect);
        if (session.catalog().table(copy, false).isPresent()) {
            session.execute(dialect.ddl().dropIfExists(copy));
        }
        remove(session, entry);
    }

    /** Warehouses refuse to end a session that is gone, as it nearly always is, in words that cannot be told from other refusals. */
    private static void end(Session session, String other) {
        try {
            if (!other.equals(session.id())) {
                session.end(other);
            }
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
            LOG.info(
                    "The session that began a change was not ended, and has most likely gone: {}",
                    failure.getMessage());
        }
    }

    /** Each statement changes it, or else can run twice. */
    private String shape(Session session, Entry entry) {
        List<TableName> names = List.of(entry.from(), entry.to(), Script.copyOf(entry.from(), entry.to(), dialect));
        Map<TableName, ObservedTable> found = session.catalog().tables(Set.copyOf(names), false);
        return Digests.of(
                32,
                names.stream()
                        .map(name -> Stream.ofNullable(found.get(name))
                                .flatMap(table -> table.columns().stream())
                                .map(column -> column.name() + " " + column.type() + " " + column.nullable() + " "
                                        + column.hasDefault())
                                .collect(joining("\n")))
                        .toList());
    }

    private List<Entry> read(Session session, String condition) {
        return session.rows("SELECT " + String.join(", ", COLUMNS) + " FROM " + name() + " WHERE " + condition).stream()
                .map(row -> new Entry(
                        row.required(0),
                        row.required(2),
                        new TableName(row.required(3), row.required(4)),
                        new TableName(row.required(5), row.required(6)),
                        Stream.of(row.required(7).split(" "))
                                .filter(sql -> !sql.isEmpty())
                                .map(sql -> new String(Base64.getDecoder().decode(sql), UTF_8))
                                .toList(),
                        Integer.parseInt(row.required(8)),
                        row.required(9)))
                .toList();
    }

    private void note(Entry entry) {
        unfinished.put(entry.from(), entry.id());
        unfinished.put(entry.to(), entry.id());
    }

    private void remove(Session session, Entry entry) {
        session.execute("DELETE FROM " + name() + " WHERE id = " + string(entry.id()));
    }

    private String name() {
        return dialect.syntax().quote(journal);
    }

    private String string(String text) {
        return dialect.syntax().string(text);
    }
}
