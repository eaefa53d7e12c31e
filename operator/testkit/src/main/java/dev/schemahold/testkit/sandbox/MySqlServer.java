package dev.schemahold.testkit.sandbox;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A throwaway MySQL or MariaDB server, ready to have its binlog read. */
public final class MySqlServer implements AutoCloseable {
    private static final Programs MYSQL = new Programs("mysql", List.of("mysql-server=8.4"), true);
    private static final Map<Flavour, MySqlServer> SHARED = new ConcurrentHashMap<>();
    private static final List<String> DEFAULTS = List.of(
            "--log-bin=binlog",
            "--binlog-row-metadata=FULL",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-flush-method=nosync",
            "--innodb-use-native-aio=0",
            "--innodb-spin-wait-delay=0",
            "--innodb-sync-spin-loops=0",
            "--skip-name-resolve",
            "--max-connections=400",
            "--default-time-zone=+00:00",
            "--character-set-server=utf8mb4");

    /** MySQL comes from conda-forge, and MariaDB from the machine. */
    public enum Flavour {
        MYSQL,
        MARIADB;

        public boolean available() {
            return this == MYSQL || mariadbd().isPresent();
        }
    }

    private final Flavour flavour;
    private final List<String> options;
    private final Scratch scratch;
    private final int port = Loopback.freePort();
    private final String password;
    private int serverId = port;
    private @Nullable Daemon daemon;

    private MySqlServer(Flavour flavour, List<String> options, String password) {
        this.password = password;
        this.flavour = flavour;
        this.options = options;
        scratch = Scratch.forData(flavour.name().toLowerCase(Locale.ROOT));
    }

    /** This JVM's one server of that flavour. Leave it running: a test that stops a server starts its own. */
    public static MySqlServer shared(Flavour flavour) {
        return SHARED.computeIfAbsent(flavour, absent -> start(flavour, List.of()));
    }

    /** Starts a new server, with options that replace or add to the defaults. */
    public static MySqlServer start(Flavour flavour, List<String> options) {
        MySqlServer server = new MySqlServer(flavour, options, PostgresServer.newPassword());
        try {
            server.initialize();
            server.start();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Debian keeps it in sbin, which is not on every user's PATH. */
    private static Optional<Path> mariadbd() {
        return Host.find("mariadbd", Map.of("PATH", System.getenv("PATH") + ":/usr/sbin"));
    }

    private Command program() {
        Path path = flavour == Flavour.MYSQL
                ? MYSQL.path("mysqld")
                : mariadbd().orElseThrow(() -> new SandboxException("Install MariaDB, and put mariadbd on PATH."));
        return Command.of(
                path,
                "--no-defaults",
                "--datadir=" + scratch.directory().resolve("data"),
                "--tmpdir=" + scratch.directory());
    }

    private void initialize() {
        Unprivileged.own(scratch.directory());
        Unprivileged.own(scratch.write(
                "init.sql",
                String.join(
                        "\n",
                        "SET sql_log_bin = 0;",
                        "CREATE USER IF NOT EXISTS admin@'%' IDENTIFIED BY '" + password + "';",
                        "GRANT ALL ON *.* TO admin@'%' WITH GRANT OPTION;",
                        "DROP USER IF EXISTS root@localhost, root@'127.0.0.1', root@'::1';",
                        "")));
        Command command = flavour == Flavour.MYSQL
                ? program().with("--initialize-insecure", "--innodb-flush-method=nosync", "--innodb-doublewrite=0")
                : Command.of(
                        "mariadb-install-db",
                        "--no-defaults",
                        "--datadir=" + scratch.directory().resolve("data"),
                        "--tmpdir=" + scratch.directory(),
                        "--skip-test-db",
                        "--skip-name-resolve",
                        "--innodb-log-file-size=16M");
        Daemon setup = scratch.start("initialize", Unprivileged.run(command.in(scratch.directory())));
        if (setup.awaitExit(Duration.ofMinutes(4)) != 0) {
            throw setup.failure("The server's data directory could not be made");
        }
    }

    /** Starts a stopped server again, on the same port and data. */
    public synchronized void start() {
        if (daemon != null && daemon.isAlive()) {
            return;
        }
        Command command = program()
                .with(DEFAULTS)
                .with(
                        flavour == Flavour.MYSQL
                                ? List.of(
                                        "--mysqlx=OFF",
                                        "--innodb-log-writer-threads=OFF",
                                        "--performance-schema=OFF",
                                        "--gtid-mode=ON",
                                        "--enforce-gtid-consistency=ON")
                                : List.of("--binlog-format=ROW", "--innodb-log-file-size=16M"))
                .with(
                        "--bind-address=" + host(),
                        "--port=" + port,
                        "--server-id=" + serverId,
                        "--socket=socket",
                        "--init-file=" + scratch.directory().resolve("init.sql"))
                .with(options)
                .in(scratch.directory());
        daemon = scratch.start("server", Unprivileged.run(command), Daemon.Signal.KILL);
        daemon.awaitReady("MySQL", this::acceptsConnections);
    }

    public synchronized void stop() {
        if (daemon != null) {
            daemon.stop();
        }
    }

    /** Ends the server by SIGKILL. */
    public synchronized void crash() {
        if (daemon != null) {
            daemon.kill();
        }
    }

    /** See {@link Daemon#pause}. */
    public synchronized Runnable pause() {
        return requireNonNull(daemon).pause();
    }

    /** Restarts the server, and copies its files meanwhile. Running the result restores that copy. */
    public Runnable backUp() {
        return scratch.backUp(this::stop, this::start);
    }

    /** Starts a replica. Running the result crashes this server once the replica has caught up, and puts that at its address, promoted. */
    public Runnable prepareFailover() {
        MySqlServer replica = new MySqlServer(flavour, options, password);
        Unprivileged.own(replica.scratch.directory());
        Unprivileged.own(replica.scratch.write("init.sql", ""));
        stop();
        Scratch.copy(file(""), replica.file(""));
        start();
        // MySQL gives a server that lacks this file a new identity.
        Command.of("rm", "-f", replica.file("auto.cnf").toString()).run().orThrow();
        replica.start();
        if (flavour == Flavour.MARIADB) {
            replica.administer("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
        }
        replica.replicate(this);
        return () -> {
            try (replica) {
                // A commit that the replica never had would be lost, which is what a restore is for.
                administer("SET GLOBAL read_only = ON");
                List<List<@Nullable String>> executed = executed();
                requireNonNull(replica.daemon)
                        .awaitReady("The replica", () -> replica.executed().equals(executed));
                crash();
                replica.administer("STOP REPLICA; RESET REPLICA ALL");
                replica.stop();
                Scratch.copy(replica.file(""), file(""));
                serverId = replica.serverId;
                start();
            }
        };
    }

    private List<List<@Nullable String>> executed() {
        return administer(flavour == Flavour.MYSQL ? "SELECT @@GLOBAL.gtid_executed" : "SELECT @@gtid_binlog_pos");
    }

    /** A file in its data directory. */
    public Path file(String name) {
        return scratch.directory().resolve("data").resolve(name);
    }

    /** Makes this a replica of another, by GTID. */
    public void replicate(MySqlServer primary) {
        String change = flavour == Flavour.MYSQL
                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'admin', SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1"
                : "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = 'admin', MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos";
        administer(change.formatted(primary.host(), primary.port, primary.password) + "; START REPLICA");
    }

    public Flavour flavour() {
        return flavour;
    }

    public String host() {
        return Loopback.ADDRESS;
    }

    public int port() {
        return port;
    }

    /** A connection that takes several statements at once. An empty database is none. */
    public Connection connect(String user, String userPassword, String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://" + host() + ":" + port + "/" + database
                        + "?allowMultiQueries=true&allowPublicKeyRetrieval=true&tinyInt1isBit=false",
                user,
                userPassword);
    }

    public Connection connectAsAdministrator(String database) throws SQLException {
        return connect("admin", password, database);
    }

    /** Runs statements with every right, and gives the first's rows, if it has any. */
    public List<List<@Nullable String>> administer(String sql) {
        try (Connection connection = connectAsAdministrator("")) {
            return run(connection, sql);
        } catch (SQLException e) {
            throw new SandboxException(sql + " failed", e);
        }
    }

    /** Runs statements as they are written, and gives the first's rows, if it has any. */
    public static List<List<@Nullable String>> run(Connection connection, String sql) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            if (statement.execute(sql)) {
                ResultSet results = statement.getResultSet();
                while (results.next()) {
                    List<@Nullable String> row = new ArrayList<>();
                    for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                        row.add(results.getString(column));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    private boolean acceptsConnections() {
        try (Connection connection = connectAsAdministrator("")) {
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
