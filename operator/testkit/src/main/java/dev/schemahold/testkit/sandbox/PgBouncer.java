package dev.schemahold.testkit.sandbox;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** The machine's PgBouncer in transaction mode, in front of one database. */
public final class PgBouncer implements AutoCloseable {
    private final Scratch scratch = Scratch.create("pgbouncer");
    private final int port = Loopback.freePort();
    private final Database database;

    private PgBouncer(Database database) {
        this.database = database;
    }

    public static boolean available() {
        return program().isPresent();
    }

    /** Debian keeps it in sbin, which is not on every user's PATH. */
    private static Optional<Path> program() {
        return Host.find("pgbouncer", Map.of("PATH", System.getenv("PATH") + ":/usr/sbin"));
    }

    /** Whether it is 1.23 or later, which passes on replication connections. */
    public static boolean replicates() {
        String version =
                Command.of(program().orElseThrow(), "--version").run().orThrow().stdout();
        return !version.matches("(?s)PgBouncer 1\\.(1?[0-9]|2[0-2])\\..*");
    }

    /** Starts one, with more lines for its {@code [pgbouncer]} section. */
    public static PgBouncer start(Database database, String... settings) {
        PgBouncer pooler = new PgBouncer(database);
        try {
            pooler.run(settings);
            return pooler;
        } catch (RuntimeException e) {
            pooler.close();
            throw e;
        }
    }

    private void run(String... settings) {
        Unprivileged.own(scratch.directory());
        Unprivileged.own(scratch.write(
                "users", Database.quote(database.user()) + " " + Database.quote(database.password()) + "\n"));
        Unprivileged.own(scratch.write("pgbouncer.ini", """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = %s
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                pool_mode = transaction
                %s
                """.formatted(
                        database.host(), database.port(), Loopback.ADDRESS, port, String.join("\n", settings))));
        // The user that runs it may be unable to reach the place where it was unpacked.
        Path program = scratch.directory().resolve("pgbouncer");
        Command.of("install", "-m", "755", program().orElseThrow().toString(), program.toString())
                .run()
                .orThrow();
        Command command = Command.of(program, "pgbouncer.ini").in(scratch.directory());
        scratch.start("pgbouncer", Unprivileged.run(command), Daemon.Signal.KILL)
                .awaitReady("PgBouncer", this::acceptsConnections);
    }

    /** The URL that a Connection takes. */
    public String url() {
        return database.url().replace(":" + database.port() + "/", ":" + port + "/");
    }

    /** A connection such as an application would make. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + Loopback.ADDRESS + ":" + port + "/" + database.name() + "?prepareThreshold=0",
                database.user(),
                database.password());
    }

    private boolean acceptsConnections() {
        try (Connection connection = connect()) {
            return !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
