package dev.schemahold.testkit.sandbox;

import static java.util.Objects.requireNonNull;

import dev.schemahold.testkit.sandbox.Daemon.Signal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A throwaway PostgreSQL server with password authentication, ready for logical replication. */
public final class PostgresServer implements AutoCloseable {
    public static final int NEWEST = 18;
    public static final int OLDEST = 14;

    private static final int FAILOVER_SLOTS = 17;

    private static final Map<Integer, PostgresServer> SHARED = new ConcurrentHashMap<>();
    private static final Map<String, String> DEFAULTS = Map.of(
            "wal_level", "logical",
            "max_replication_slots", "100",
            "max_wal_senders", "100",
            "max_connections", "400",
            "max_prepared_transactions", "20",
            "fsync", "off",
            "timezone", "UTC",
            "log_line_prefix", "%m [%p] %q%u@%d ",
            "unix_socket_directories", "");

    private final Programs programs;
    private final Map<String, String> settings = new HashMap<>(DEFAULTS);
    /** Later versions would write each new database to the log, which every reader of it must then decode. */
    private final String copying;

    private final Scratch scratch;
    private final int port = Loopback.freePort();
    private final int major;
    private final Database maintenance;
    private final Database housekeeping;
    private final AtomicInteger databases = new AtomicInteger();
    private @Nullable Daemon postmaster;

    private PostgresServer(int major, Map<String, String> extraSettings, String password) {
        this.major = major;
        maintenance = new Database(this, "postgres", "postgres", password);
        housekeeping = new Database(this, "postgres", "postgres", password).keepingSessions();
        programs = Programs.postgresql(major);
        copying = major > OLDEST ? " STRATEGY FILE_COPY" : "";
        settings.putAll(extraSettings);
        scratch = Scratch.forData("postgres");
    }

    public static PostgresServer shared() {
        return shared(NEWEST);
    }

    /** This JVM's one server of that version. Leave it running: a test that stops a server starts its own. */
    public static PostgresServer shared(int major) {
        return SHARED.computeIfAbsent(major, version -> start(version));
    }

    public static PostgresServer start(int major) {
        return start(major, Map.of());
    }

    /** Starts a new server, with settings that replace or add to the defaults. */
    public static PostgresServer start(int major, Map<String, String> settings) {
        PostgresServer server = new PostgresServer(major, settings, newPassword());
        try {
            server.initialize();
            server.start();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Starts a stopped server again, on the same port and data. */
    public synchronized void start() {
        if (postmaster != null && postmaster.isAlive()) {
            return;
        }
        Command command = onData("postgres");
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            command = command.with("-c", setting.getKey() + "=" + setting.getValue());
        }
        // QUIT ends the server at once and, unlike KILL, frees its shared memory.
        postmaster = scratch.start("postgres", command.with("-h", host(), "-p", Integer.toString(port)), Signal.QUIT);
        postmaster.awaitReady("PostgreSQL", this::acceptsConnections);
    }

    /** Disconnects every client and shuts down, keeping the data. */
    public synchronized void stop() {
        if (postmaster != null) {
            // A fast shutdown waits for replication clients to confirm what they were sent, which they may never do.
            postmaster.end(Signal.INT, Signal.QUIT, Signal.KILL);
        }
    }

    /** Ends the server with no checkpoint, so that its next start has to recover. */
    public synchronized void crash() {
        if (postmaster != null) {
            postmaster.end(Signal.QUIT, Signal.KILL);
        }
    }

    public synchronized void restart() {
        stop();
        start();
    }

    /** It has the data and the log. */
    public Path directory() {
        return scratch.directory();
    }

    /** See {@link Daemon#pause}. */
    public synchronized Runnable pause() {
        return requireNonNull(postmaster).pause();
    }

    /** Starts a standby. Running the result crashes this server once the standby has caught up, and puts that at its address, promoted. */
    public Runnable prepareFailover() {
        PostgresServer standby = major >= FAILOVER_SLOTS ? standbyWithSlots("standby") : copy(true);
        return () -> {
            try (standby) {
                maintenance.execute("CHECKPOINT");
                String replayed = "SELECT pg_last_wal_replay_lsn() >= '"
                        + maintenance.queryOne("SELECT pg_current_wal_flush_lsn()") + "'";
                requireNonNull(standby.postmaster)
                        .awaitReady("The standby", () -> "t".equals(standby.maintenance.queryOne(replayed)));
                crash();
                standby.maintenance.execute("SELECT pg_promote()");
                standby.stop();
                Scratch.copy(
                        standby.scratch.directory().resolve("data"),
                        scratch.directory().resolve("data"));
                start();
            }
        };
    }

    /** Restarts the server, and copies its files meanwhile. Running the result restores that copy. */
    public Runnable backUp() {
        return scratch.backUp(this::stop, this::start);
    }

    /** Starts a server from a base backup of this one: its standby, or one that goes its own way. */
    public PostgresServer copy(boolean standby) {
        return copy(standby ? List.of("--write-recovery-conf") : List.of(), Map.of());
    }

    private PostgresServer copy(List<String> options, Map<String, String> ownSettings) {
        PostgresServer copy = new PostgresServer(major, settings, maintenance.password());
        copy.settings.putAll(ownSettings);
        try {
            Unprivileged.own(copy.scratch.directory());
            copy.onData("pg_basebackup")
                    .with("--dbname=" + maintenance.url(), "--checkpoint=fast", "--no-sync")
                    .with(options)
                    .run()
                    .orThrow();
            copy.start();
            return copy;
        } catch (RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    /** Starts a standby that reads through a physical slot of this name, and keeps copies of the failover slots. */
    public PostgresServer standbyWithSlots(String slot) {
        return copy(
                List.of("--write-recovery-conf", "--create-slot", "--slot=" + slot),
                Map.of("hot_standby_feedback", "on", "sync_replication_slots", "on"));
    }

    /** Makes a locale such as {@code ja_JP.UTF-8} known to the server, whether or not the machine has it. */
    public void addLocale(String name) {
        String[] parts = name.split("\\.", 2);
        Command.of("mkdir", "-p", locales().toString()).run().orThrow();
        Command.of(
                        "localedef",
                        "-i",
                        parts[0],
                        "-f",
                        parts[1],
                        locales().resolve(name).toString())
                .run()
                .orThrow();
    }

    private Path locales() {
        return scratch.directory().resolve("locales");
    }

    /** Puts a file that only the server can read into its data directory, such as {@code server.key} or {@code standby.signal}. */
    public void putFile(String name, String text) {
        Path file = scratch.write("data/" + name, text);
        Command.of("chmod", "600", file.toString()).run().orThrow();
        Unprivileged.own(file);
    }

    public Database createDatabase() {
        return createDatabase("test_" + databases.incrementAndGet());
    }

    /** Makes a database and its owner: a new role of the same name, with REPLICATION but no superuser. */
    public Database createDatabase(String name) {
        return createDatabase(name, "");
    }

    /** The same, with more of the statement that makes it. */
    public Database createDatabase(String name, String options) {
        String password = newPassword();
        String quoted = Database.quote(name);
        housekeeping.execute(
                "CREATE ROLE " + quoted + " LOGIN REPLICATION PASSWORD '" + Scram.cheapVerifier(password) + "'",
                "CREATE DATABASE " + quoted + " OWNER " + quoted + " " + options + copying);
        return new Database(this, name, name, password);
    }

    /** The database {@code postgres}, as the superuser. */
    public Database maintenance() {
        return maintenance;
    }

    /** The same, for making and dropping databases. */
    Database housekeeping() {
        return housekeeping;
    }

    public String host() {
        return Loopback.ADDRESS;
    }

    public int port() {
        return port;
    }

    public Path psql() {
        return programs.path("psql");
    }

    public Path logFile() {
        return scratch.logFile("postgres");
    }

    @Override
    public void close() {
        scratch.close();
    }

    private void initialize() {
        Unprivileged.own(scratch.directory());
        Path password = Unprivileged.own(scratch.write("password", Scram.cheapVerifier(maintenance.password())));
        Command command = onData("initdb")
                .with("--username=" + maintenance.user(), "--pwfile=" + password, "--auth=scram-sha-256")
                .with("--encoding=UTF8", "--locale=C", "--no-sync");
        Daemon initdb = scratch.start("initdb", command);
        if (initdb.awaitExit(Duration.ofMinutes(2)) != 0) {
            throw initdb.failure("initdb failed");
        }
    }

    private Command onData(String program) {
        // Without a valid locale in its environment, the server refuses to start on macOS.
        return Unprivileged.run(Command.of(programs.path(program), "-D", "data")
                .withEnvironment("LC_ALL", "C")
                .withEnvironment("LOCPATH", locales().toString())
                .in(scratch.directory()));
    }

    private boolean acceptsConnections() {
        try (Connection connection = maintenance.connect()) {
            return !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    static String newPassword() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
