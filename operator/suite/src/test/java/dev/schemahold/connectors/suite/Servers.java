package dev.schemahold.connectors.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.S3Server;
import dev.schemahold.testkit.suite.MySqlEnd;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The suite's own servers. Its tests run side by side, and would disturb those of a connector, which watch a whole server's log. */
final class Servers {
    /** Their databases last a second, and each backend pays for the shared memory that it touches. */
    private static final Map<String, String> LEAN =
            Map.of("autovacuum", "off", "full_page_writes", "off", "shared_buffers", "64MB", "max_connections", "100");

    private static final Map<Integer, PostgresServer> POSTGRES = new ConcurrentHashMap<>();
    private static final Map<MySqlServer.Flavour, MySqlServer> MYSQL = new ConcurrentHashMap<>();

    private static final Map<MySqlServer.Flavour, MySqlServer> SPARE = new ConcurrentHashMap<>();

    private static final Map<String, S3Server> STORES = new ConcurrentHashMap<>();

    private Servers() {}

    static S3Server minio() {
        return STORES.computeIfAbsent("minio", absent -> S3Server.minio());
    }

    static PostgresServer postgres(int version) {
        return POSTGRES.computeIfAbsent(version, absent -> PostgresServer.start(version, LEAN));
    }

    /** Skips the test when that is MariaDB and the machine has none. */
    static MySqlServer mySql(MySqlServer.Flavour flavour) {
        assumeTrue(flavour.available(), "mariadbd is not on PATH");
        return MYSQL.computeIfAbsent(flavour, absent -> MySqlServer.start(flavour, List.of()));
    }

    /** A server is one test's destination at a time, so there is a second for when that one is taken. */
    static MySqlServer freeMySql(MySqlServer.Flavour flavour) {
        MySqlServer first = mySql(flavour);
        if (MySqlEnd.destinations(first) == 0) {
            return first;
        }
        MySqlServer spare = SPARE.computeIfAbsent(flavour, absent -> MySqlServer.start(flavour, List.of()));
        return MySqlEnd.destinations(spare) < MySqlEnd.destinations(first) ? spare : first;
    }
}
