package dev.schemahold.connectors.mysql.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.mysql.binlog.Charsets;
import dev.schemahold.connectors.mysql.binlog.Dump;
import dev.schemahold.connectors.mysql.binlog.Event;
import dev.schemahold.connectors.mysql.catalog.Executed;
import dev.schemahold.connectors.mysql.catalog.Gtids;
import dev.schemahold.connectors.mysql.catalog.InformationSchema;
import dev.schemahold.connectors.mysql.catalog.Listing;
import dev.schemahold.connectors.mysql.catalog.LogEnd;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.connectors.mysql.catalog.Point;
import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.shape.Cascade;
import dev.schemahold.connectors.sql.shape.TableMemory;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A flow's view of a server's binary log. The server keeps nothing for it, so there is nothing to make or to remove. */
public final class Binlog implements ChangeLog {
    private static final long LAST_OFFSET = 0xffff_ffffL;

    private final MySqlHost host;
    private final int replicaId;

    public Binlog(MySqlHost host, String name) {
        this.host = host;
        replicaId = 0x4000_0000 + Integer.parseInt(Digests.of(7, List.of(name)), 16);
    }

    @Override
    public String create() {
        Place end;
        String server;
        String gtids;
        try (MySqlSession session = host.ownSession()) {
            List<Problem> problems = BinlogPreflight.problems(session);
            if (!problems.isEmpty()) {
                throw new Failure(Problem.together(problems));
            }
            end = LogEnd.beginSnapshot(session).place();
            // These may reach a little further, over transactions that every table's first load will see.
            gtids = Executed.committed(session);
            server = session.server();
        }
        try (Dump dump = dump(server, end)) {
            return new Resume(server, end, born(dump), gtids, Map.of()).text();
        }
    }

    @Override
    public Following follow(List<Followed> tables) {
        Map<String, Problem> refused = new HashMap<>();
        try (MySqlSession session = host.session()) {
            List<Problem> settings = BinlogPreflight.settings(session);
            if (!settings.isEmpty()) {
                tables.forEach(table -> refused.put(table.table().id(), Problem.together(settings)));
                return new Following(Set.of(), refused);
            }
            Predicate<String> logged = LogEnd.status(
                    session, row -> logs(row.getString("Binlog_Do_DB"), row.getString("Binlog_Ignore_DB")));
            Map<TableName, Listing> listed = InformationSchema.read(
                    session, tables.stream().map(table -> table.table().name()).toList());
            for (Followed followed : tables) {
                TableName name = followed.table().name();
                Listing table = listed.get(name);
                Problem why = !logged.test(name.schema())
                        ? new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "binlog-do-db or binlog-ignore-db leaves out its database",
                                "Change that option and restart the server")
                        : table == null ? null : table.unreadable();
                if (why != null) {
                    refused.put(followed.table().id(), why.after(name + " cannot be followed: "));
                }
            }
        }
        return new Following(Set.of(), refused);
    }

    @Override
    public SourceTable entering(SourceTable table) {
        try (MySqlSession session = host.session()) {
            Point since = LogEnd.point(session);
            List<Cascade> cascades = Cascades.of(session, List.of(table.name())).getOrDefault(table.name(), List.of());
            return TableMemory.of(table).following(since.text(), cascades).in(table);
        }
    }

    @Override
    public LogReader read(String position, List<SourceTable> shapes) {
        return read(position, shapes, rename -> {});
    }

    private LogReader read(String position, List<SourceTable> shapes, Consumer<Rename> renames) {
        Resume from = Resume.parse(position);
        boolean mariaDb;
        boolean foldsNames;
        try (MySqlSession session = host.ownSession()) {
            String server = session.server();
            if (!server.equals(from.server())) {
                from = Failover.find(from, session, files(session), start -> dump(server, start));
            }
            Place place = from.place();
            if (files(session).stream().noneMatch(end -> end.file().equals(place.file()) && !end.isBefore(place))
                    || place.offset() > LAST_OFFSET) {
                throw Losses.log("the server no longer has " + place.text()
                        + ". If it was purged, keep the log for longer: raise binlog_expire_logs_seconds, or on Amazon RDS, which keeps none by default, run"
                        + " CALL mysql.rds_set_configuration('binlog retention hours', 168)");
            }
            mariaDb = session.isMariaDb();
            foldsNames = session.one("SELECT @@lower_case_table_names", row -> row.getInt(1) != 0);
        }
        Charsets charsets = new Charsets(host);
        Resume.LastEvent last = from.last();
        Dump dump = dump(
                from.server(),
                last == null ? from.place() : new Place(from.place().file(), last.offset()));
        try {
            if (born(dump) != from.born()) {
                throw Losses.log("the log was reset, and " + from.place().file() + " is another file now");
            }
            if (last != null && !dump.skip().fingerprint().equals(last.fingerprint())) {
                throw Losses.log("the server was restored or its log was reset, and other events lead to "
                        + from.place().text() + " now");
            }
            FollowedTables tables = new FollowedTables(host, shapes, charsets, mariaDb, foldsNames, renames);
            return new BinlogReader(
                    dump,
                    from,
                    tables,
                    new Looks(host, from.server(), tables::listedNames),
                    charsets,
                    new Trail(
                            from, file -> gtids(file, Executed::before), file -> gtids(file, Executed::loggedBefore)));
        } catch (RuntimeException e) {
            dump.close();
            throw e;
        }
    }

    /** Finding the very place in another server's log may take a whole file, so there it is enough that the file is left. */
    @Override
    public void requireResumable(String position, List<SourceTable> shapes) {
        Resume from = Resume.parse(position);
        try (MySqlSession session = host.session()) {
            if (!session.server().equals(from.server())) {
                Failover.requireUnpurged(from, session, files(session));
                return;
            }
        }
        aside().read(position, List.of()).close();
    }

    @Override
    public List<SourceTable> foresee(String position, List<SourceTable> shapes) {
        Map<String, SourceTable> ahead = new LinkedHashMap<>();
        shapes.forEach(shape -> ahead.put(shape.id(), shape));
        try (LogReader reader = aside().read(position, shapes)) {
            reader.check(1);
            for (ChangeEvent event = reader.next(); !(event instanceof ChangeEvent.Checked); event = reader.next()) {
                if (event instanceof ChangeEvent.Shape shape) {
                    ahead.put(shape.table().id(), shape.table());
                } else if (event instanceof ChangeEvent.Gone gone) {
                    ahead.remove(gone.table());
                }
            }
        }
        return List.copyOf(ahead.values());
    }

    /** It follows no table, so no row is decoded. */
    @Override
    public Renames renames(String position) {
        List<Rename> renames = new ArrayList<>();
        try (LogReader reader = aside().read(position, List.of(), renames::add)) {
            reader.check(1);
            boolean checked = false;
            while (true) {
                ChangeEvent event = reader.next();
                checked |= event instanceof ChangeEvent.Checked;
                if (checked && event instanceof ChangeEvent.Commit end) {
                    return new Renames(renames, end.position());
                }
            }
        }
    }

    /** A server ends the stream of a replica when another connects with its id. */
    private Binlog aside() {
        return new Binlog(host, UUID.randomUUID().toString());
    }

    @Override
    public Map<String, Problem> refusals(List<Followed> tables) {
        return follow(tables).refused();
    }

    @Override
    public Predicate<String> visibleIn(String mark) {
        Predicate<Point> seen = Point.parse(mark).past();
        return stamp -> seen.test(Point.parse(stamp));
    }

    @Override
    public Retention retention() {
        return new Retention(0, 0, true);
    }

    @Override
    public Retention retention(String position) {
        Resume from = Resume.parse(position);
        Place place = from.place();
        try (MySqlSession session = host.session()) {
            long lag = files(session).stream()
                    .filter(end -> session.server().equals(from.server()) && place.isBefore(end))
                    .mapToLong(end -> end.offset() - (end.file().equals(place.file()) ? place.offset() : 0))
                    .sum();
            return new Retention(0, lag, true);
        }
    }

    @Override
    public void drop() {
        // The server has nothing of ours.
    }

    /** The GTIDs of all that was delivered up to a position; empty when they are not known. */
    public static String reach(String position) {
        return position.startsWith("{") ? Resume.parse(position).gtids() : "";
    }

    private Dump dump(String server, Place from) {
        return new Dump(host.ownSession().on(server), replicaId, from);
    }

    private Optional<Gtids> gtids(String file, BiFunction<MySqlSession, String, Gtids> which) {
        try (MySqlSession session = host.session()) {
            return Executed.committed(session).isEmpty() ? Optional.empty() : Optional.of(which.apply(session, file));
        }
    }

    /** The end of each file. */
    private static List<Place> files(MySqlSession session) {
        try {
            return session.query("SHOW BINARY LOGS", row -> new Place(row.getString(1), row.getLong(2)));
        } catch (Failure e) {
            throw MySqlErrors.is(e, 1381) ? Losses.log("the server writes no binary log any more") : e;
        }
    }

    /** A stream begins with its file's format event, wherever in the file it starts. */
    private static long born(Dump dump) {
        Event event = dump.next();
        while (event.type() != Event.Type.FORMAT) {
            event = dump.next();
        }
        return event.timestamp();
    }

    private static Predicate<String> logs(String only, String ignored) {
        return schema -> only.isEmpty()
                ? !List.of(ignored.split(",", -1)).contains(schema)
                : List.of(only.split(",", -1)).contains(schema);
    }
}
