package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.catalog.Visibility;
import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.SourceValues;
import dev.schemahold.connectors.postgres.wal.Standby;
import dev.schemahold.connectors.postgres.wal.SynchronizedStandbys;
import dev.schemahold.connectors.postgres.wal.Timelines;
import dev.schemahold.connectors.postgres.wal.WalPoint;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import dev.schemahold.spi.source.Source;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replication slot, and the publication through which it is read. */
public final class PostgresLog implements ChangeLog {

    private static final Logger LOG = LoggerFactory.getLogger(PostgresLog.class);

    private final Hosts hosts;
    private final Server server;
    private final Source source;
    private final SystemCatalog catalog;
    private final Timelines timelines;
    private final String name;
    private final Publishing publishing;

    public PostgresLog(Hosts hosts, Source source, SystemCatalog catalog, Timelines timelines, String name) {
        if (!name.matches("[a-z0-9_]{1,60}")) {
            throw new IllegalArgumentException("Not the name of a capture: " + name);
        }
        this.hosts = hosts;
        server = hosts.main();
        this.source = source;
        this.catalog = catalog;
        this.name = name;
        this.timelines = timelines;
        String given = hosts.publication();
        publishing = given == null ? new OwnPublishing(name) : new GivenPublishing(given);
    }

    private boolean decodesOnStandby() {
        return hosts.standbyUse() == Hosts.StandbyUse.REQUIRED;
    }

    private Slot slot() {
        return new Slot(
                decodesOnStandby() ? StandbySlots.holder(hosts, name) : server, name, publishing, decodesOnStandby());
    }

    @Override
    public String create() {
        try (Session session = server.ownSession()) {
            List<Problem> problems = Preflight.problems(hosts, session, name);
            if (!problems.isEmpty()) {
                throw new Failure(Problem.together(problems));
            }
            drop();
            publishing.create(session);
            if (decodesOnStandby()) {
                StandbySlots.create(hosts, session, name);
            } else {
                createSlot(session);
            }
        }
        return slot().first().text();
    }

    /** This waits for every open transaction that has written, and holds up nobody meanwhile. */
    private void createSlot(Session session) {
        try {
            Publication.write(
                    session,
                    "SET LOCAL lock_timeout = '15s'; SELECT pg_create_logical_replication_slot(" + Sql.literal(name)
                            + ", 'pgoutput'"
                            + (session.majorVersion() >= SynchronizedStandbys.SINCE ? ", failover => true)" : ")"));
        } catch (Failure e) {
            throw Blockers.onWriters(
                    session, e, "open transactions to end, so that the replication slot " + name + " can be made");
        }
    }

    /** What was read before the capture was made has been read again since, or will be. */
    @Override
    public void requireDelivered(String position, Collection<String> sourceHistories) {
        Position delivered = Position.parse(position);
        try (Session session = server.session()) {
            int current = WalPoint.end(session)
                    .orElseThrow(() -> new Failure(Standby.NO_PRIMARY))
                    .timeline();
            if (current < delivered.timeline()) {
                throw hosts.each().isEmpty()
                        ? ServerLog.undone()
                        : new Failure(
                                Reason.SERVER_NOT_PREPARED,
                                "A host of the URL takes writes though another was promoted in its place",
                                "Stop it, or take it out of the URL. If it is to be the source again, name it alone");
            }
            int readOn = delivered.orLater() && delivered.timeline() < current
                    ? slot().log().timeline()
                    : delivered.timeline();
            boolean undone = Stream.concat(
                            Stream.of(new WalPoint(readOn, delivered.place())),
                            Stream.concat(sourceHistories.stream(), Stream.of(Position.readAhead(position)))
                                    .flatMap(history -> WalPoint.inHistory(history).stream()))
                    .filter(point -> point.timeline() >= delivered.firstTimeline() && point.timeline() < current)
                    .anyMatch(point -> timelines
                                    .fork(server, session, current, point.timeline())
                                    .compareTo(point.place())
                            < 0);
            if (undone) {
                throw ServerLog.undone();
            }
        }
    }

    @Override
    public List<String> warnings() {
        return decodesOnStandby() && slot().isOnStandby() ? List.of() : FailoverWarnings.of(hosts, name);
    }

    @Override
    public Following follow(List<Followed> tables) {
        long publication = slot().state().publication();
        try (Session session = server.session()) {
            return publishing.follow(session, publication, tables);
        }
    }

    @Override
    public Map<String, Problem> refusals(List<Followed> tables) {
        try (Session session = server.session()) {
            return publishing.refusals(session, tables);
        }
    }

    @Override
    public LogReader read(String position, List<SourceTable> shapes) {
        Position from = Position.parse(position);
        Visibility now;
        SourceValues values;
        try (Session session = server.session()) {
            now = Visibility.parse(Visibility.mark(session));
            values = new SourceValues(server, session);
        }
        SlotStream stream = new SlotStream(slot(), new CaptureGuard(server, name), from);
        return new GeneratedColumnReader(
                new PostgresLogReader(stream, values, new Looks(server, catalog), this::refresh, shapes, now.horizon()),
                source,
                shapes,
                Position.readAhead(position));
    }

    @Override
    public void guard() {
        new CaptureGuard(server, name).run();
    }

    @Override
    public Predicate<String> visibleIn(String mark) {
        Visibility visibility = Visibility.parse(mark);
        return stamp -> visibility.sees(Long.parseLong(stamp));
    }

    /** A check writes to the log, which wakes every other reader of the server. */
    @Override
    public boolean checksOnlyShapes() {
        return true;
    }

    /** The position is not compared, as a reader may have moved the slot past it by now. */
    @Override
    public void requireResumable(String position, List<SourceTable> shapes) {
        slot().state();
    }

    @Override
    public Retention retention() {
        return slot().retention();
    }

    @Override
    public void drop() {
        try {
            slot().drop();
            hosts.each().forEach(this::dropLeftOver);
            try (Session session = server.session()) {
                Publication.write(session, dropSql(name).get(1));
            }
        } catch (Failure e) {
            // A database takes its slots and publications with it.
            if (!Errors.is(e, Errors.UNDEFINED_DATABASE)) {
                throw e;
            }
        }
    }

    /** See {@link Source#idleCaptures}. */
    public static List<String> idle(Hosts hosts, String prefix) {
        return Stream.of(hosts.main(), hosts.standby())
                .limit(hosts.standbyUse() == Hosts.StandbyUse.REQUIRED ? 2 : 1)
                .flatMap(server -> Slot.idle(server, prefix).stream())
                .distinct()
                .toList();
    }

    public static List<String> dropSql(String name) {
        return List.of(Slot.dropSql(name), "DROP PUBLICATION IF EXISTS " + Sql.quote(name));
    }

    /** A host that was the primary, or that decoded the log, may still have a slot of this name. */
    private void dropLeftOver(Server host) {
        try {
            new Slot(host, name, publishing, true).drop();
        } catch (Failure e) {
            LOG.warn("Could not look for the replication slot {} on {}: {}", name, host.hosts(), e.getMessage());
        }
    }

    private void refresh() {
        try (Session session = server.session()) {
            publishing.refresh(session);
        }
    }
}
