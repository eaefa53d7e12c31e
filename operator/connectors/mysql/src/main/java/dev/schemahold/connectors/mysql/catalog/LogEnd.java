package dev.schemahold.connectors.mysql.catalog;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where the binary log ends, and how far of it a new snapshot sees. None of this takes a lock. */
public final class LogEnd {
    /** How a server comes to write a binary log. */
    public static final String TURN_ON = "Start the server with --log-bin, or on Amazon RDS turn on automated backups";

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Commits that have no GTID cannot be told apart, and on a busy server there is always one under way. */
    private static final Duration ANONYMOUS_PATIENCE = Duration.ofSeconds(1);

    private LogEnd() {}

    public static Place now(MySqlSession session) {
        return status(session, row -> new Place(row.getString("File"), row.getLong("Position")));
    }

    /** The same, with GTIDs that may lack those of the transactions which are committing just now. */
    public static Point point(MySqlSession session) {
        String gtids = Executed.committed(session);
        return new Point(session.server(), gtids, now(session));
    }

    /** Reads the one row that says where the log ends and which databases it leaves out. */
    public static <T> T status(MySqlSession session, MySqlSession.Reader<T> reader) {
        boolean renamed = !session.isMariaDb()
                && session.call(driver -> driver.getContext().getVersion().versionGreaterOrEqual(8, 2, 0));
        return session.query(renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS", reader).stream()
                .findFirst()
                .orElseThrow(() -> new Failure(Reason.SERVER_NOT_PREPARED, "The server writes no binary log", TURN_ON));
    }

    /**
     * Begins a snapshot that sees everything which is in the log now. A transaction is logged a moment before it commits.
     *
     * @return a point before which it sees everything. MariaDB's also sees nothing after it.
     */
    public static Point beginSnapshot(MySqlSession session) {
        Point end = point(session);
        Pause pause = new Pause(PATIENCE);
        if (!session.isMariaDb()) {
            awaitCommits(session, pause);
            begin(session, "REPEATABLE READ");
            return end;
        }
        while (true) {
            begin(session, "REPEATABLE READ");
            Map<String, String> status = variables(session, "SHOW SESSION STATUS LIKE 'binlog_snapshot_%'");
            Place seen = new Place(
                    requireNonNull(status.get("binlog_snapshot_file")),
                    Long.parseLong(requireNonNull(status.get("binlog_snapshot_position"))));
            if (!seen.isBefore(end.place())) {
                return new Point(end.server(), end.gtids(), seen);
            }
            waitMore(pause);
        }
    }

    /** Begins a transaction that only reads, in place of any that is open. */
    public static void begin(MySqlSession session, String isolation) {
        session.execute("ROLLBACK; SET TRANSACTION ISOLATION LEVEL " + isolation + "; START TRANSACTION READ ONLY"
                + (isolation.startsWith("REPEATABLE") ? ", WITH CONSISTENT SNAPSHOT" : ""));
    }

    /** The rows of a SHOW statement, by their names in lower case. */
    public static Map<String, String> variables(MySqlSession session, String show) {
        return session
                .query(
                        show,
                        row -> Map.entry(row.getString(1).toLowerCase(Locale.ROOT), String.valueOf(row.getString(2))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** A session owns its GTID from when its transaction is logged until it commits. A replica's applier owns it from the start. */
    private static void awaitCommits(MySqlSession session, Pause pause) {
        Set<String> committing = owned(session);
        while (!committing.isEmpty()) {
            waitMore(pause);
            committing.retainAll(owned(session));
        }
        Pause anonymous = new Pause(ANONYMOUS_PATIENCE);
        boolean waiting = true;
        while (waiting) {
            waiting = !variables(session, "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'")
                            .containsValue("0")
                    && anonymous.again();
        }
    }

    private static Set<String> owned(MySqlSession session) {
        String owned = session.one("SELECT @@GLOBAL.gtid_owned", row -> String.valueOf(row.getString(1)));
        return Pattern.compile("[0-9]+#[0-9]+")
                .matcher(owned)
                .results()
                .map(found -> found.group())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static void waitMore(Pause pause) {
        if (!pause.again()) {
            throw new Failure(
                    Reason.LOCK_TIMEOUT,
                    "A transaction in the source's log has not committed there yet, and may be waiting for a replica",
                    "It will be tried again. If this lasts, check the source's replicas");
        }
    }
}
