package dev.schemahold.connectors.mysql.log;

import static java.util.Objects.requireNonNullElseGet;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.mysql.binlog.Charsets;
import dev.schemahold.connectors.mysql.binlog.Dump;
import dev.schemahold.connectors.mysql.binlog.Event;
import dev.schemahold.connectors.mysql.binlog.LoggedStatement;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.connectors.mysql.catalog.Point;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the transactions in a stream of events, and the places between them where a flow can stop or answer a check. */
final class BinlogReader implements LogReader {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final long IDLE_COMMIT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int STANDALONE = 1;
    private static final int PREPARED_XA = 64;

    private final Dump dump;
    private final FollowedTables tables;
    private final Looks looks;
    private final Charsets charsets;
    private final Queue<ChangeEvent> ready = new ArrayDeque<>();
    private final Map<String, List<TableName>> prepared;

    private final Trail trail;

    private Place committed;
    private long committedAt = System.nanoTime();
    private @Nullable Group group;

    /** One transaction, or one statement that stands alone. */
    private static final class Group {
        private final Point start;
        private boolean standalone;
        private boolean begun;

        /** An XA transaction's rows are logged when it is prepared, and it may yet roll back. */
        private boolean tentative;

        private String xid = "";

        /** The time of its GTID event, which is written as it commits. */
        private @Nullable Instant loggedAt;

        Group(Point start, boolean standalone) {
            this.start = start;
            this.standalone = standalone;
        }
    }

    BinlogReader(Dump dump, Resume from, FollowedTables tables, Looks looks, Charsets charsets, Trail trail) {
        this.trail = trail;
        this.dump = dump;
        this.tables = tables;
        this.looks = looks;
        this.charsets = charsets;
        prepared = new TreeMap<>(from.prepared());
        committed = from.place();
    }

    @Override
    public @Nullable ChangeEvent next() {
        Pause pause = new Pause(PATIENCE);
        while (ready.isEmpty()) {
            if (group == null && trail.isInAFile()) {
                rest();
            }
            if (ready.isEmpty()) {
                if (pause.isOver()) {
                    return null;
                }
                take(dump.next());
            }
        }
        return ready.remove();
    }

    @Override
    public void keepAlive() {
        // The server waits for a day, and takes no message meanwhile.
    }

    @Override
    public void acknowledge(String position) {
        // The server keeps its log by age, whatever has been read.
    }

    @Override
    public void check(long token) {
        looks.take(token);
    }

    @Override
    public void close() {
        dump.close();
        charsets.close();
    }

    /** Between transactions. */
    private void rest() {
        Looks.Look look = looks.passed(trail.place());
        if (look != null) {
            Group check = new Group(trail.here(), true);
            if (tables.check(look)) {
                tables.events().add(new ChangeEvent.Checked(look.token()));
            } else {
                looks.takeAgain(look.token());
            }
            end(check);
        } else if (!trail.place().equals(committed) && System.nanoTime() - committedAt >= IDLE_COMMIT_NANOS) {
            commit();
        }
    }

    private void take(Event event) {
        Point start = trail.pass(event);
        if (group != null && !trail.isInAFile()) {
            throw Losses.log(start.place().file() + " ends in the middle of a transaction");
        }
        switch (event.type()) {
            case GTID -> {
                group = new Group(start, true);
                group.loggedAt = Instant.ofEpochSecond(event.timestamp());
            }
            case MARIADB_GTID -> {
                int flags = event.body().get(event.body().position() + Long.BYTES + Integer.BYTES);
                Group begun = new Group(start, (flags & STANDALONE) != 0);
                begun.tentative = (flags & PREPARED_XA) != 0;
                begun.loggedAt = Instant.ofEpochSecond(event.timestamp());
                group = begun;
            }
            case QUERY, COMPRESSED_QUERY, LOAD -> statement(LoggedStatement.of(event, charsets), open(start));
            case TABLE_MAP -> tables.map(event.body());
            case INSERT, UPDATE, DELETE, PARTIAL_UPDATE -> {
                if (!open(start).tentative) {
                    tables.rows(event, open(start).start);
                }
            }
            case COMMIT -> end(open(start));
            case XA_PREPARE -> prepare(open(start), event.body().get() != 0);
            case INCIDENT ->
                throw Losses.log("the server says that it failed to log some changes, at "
                        + start.place().text());
            default -> {
                if (event.type() == Event.Type.UNKNOWN && !event.ignorable()) {
                    throw Losses.log("the event at " + start.place().text() + " is of the type " + event.number()
                            + ", which this release cannot read");
                }
            }
        }
        if (group != null) {
            release(group);
        }
    }

    private Group open(Point start) {
        if (group == null) {
            group = new Group(start, true);
        }
        return group;
    }

    private void statement(LoggedStatement statement, Group in) {
        SqlWords words = SqlWords.of(statement);
        if (words.atAny("BEGIN", "XA START")) {
            in.standalone = false;
            in.tentative = words.at("XA");
        } else if (words.at("XA END")) {
            in.xid = statement.xid();
        } else if (words.atAny("XA COMMIT", "XA ROLLBACK")) {
            // One that was prepared before this flow began could have written anything.
            List<TableName> written = requireNonNullElseGet(prepared.remove(statement.xid()), tables::names);
            spoil(words.at("XA COMMIT") ? written : List.of(), in);
            end(in);
        } else if (words.at("ROLLBACK")) {
            // A rollback is logged only beside a table that cannot roll back, and the rows before it have been
            // delivered.
            spoil(tables.written(), in);
            if (!words.at("ROLLBACK TO")) {
                end(in);
            }
        } else if (words.at("COMMIT")) {
            end(in);
        } else {
            in.standalone &= !(words.at("CREATE") && words.contains("START TRANSACTION"));
            tables.statement(words, statement.databases(), in.start, trail.place());
            if (in.standalone) {
                end(in);
            }
        }
    }

    private void prepare(Group in, boolean onePhase) {
        if (onePhase) {
            spoil(tables.written(), in);
        } else {
            prepared.put(in.xid, tables.written());
        }
        end(in);
    }

    private void spoil(List<TableName> names, Group in) {
        names.forEach(name -> tables.spoil(name, in.start));
    }

    private void release(Group in) {
        Queue<ChangeEvent> events = tables.events();
        if (!events.isEmpty() && !in.begun) {
            ready.add(new ChangeEvent.Begin(in.start.text(), in.loggedAt));
            in.begun = true;
        }
        ready.addAll(events);
        events.clear();
    }

    private void end(Group in) {
        release(in);
        tables.endTransaction();
        group = null;
        if (in.begun) {
            commit();
        }
    }

    private void commit() {
        committed = trail.place();
        committedAt = System.nanoTime();
        ready.add(new ChangeEvent.Commit(trail.resume(prepared).text()));
    }
}
