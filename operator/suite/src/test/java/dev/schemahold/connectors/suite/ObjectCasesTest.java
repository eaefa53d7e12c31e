package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Indexes, constraints, defaults, comments, views and sequences in PostgreSQL, MySQL and MariaDB. */
@Execution(ExecutionMode.CONCURRENT)
class ObjectCasesTest {
    private static final Path CASES = Path.of("src/test/cases/postgres-objects");

    @TestFactory
    Stream<DynamicTest> asAnOwnerWithNoOtherRight() {
        return Stream.concat(
                Cases.half(CASES, false, () -> on(PostgresServer.OLDEST), () -> on(PostgresServer.NEWEST)),
                Cases.half(CASES, true, () -> on(PostgresServer.NEWEST), () -> on(PostgresServer.OLDEST)));
    }

    @TestFactory
    Stream<DynamicTest> withTheRightToWriteAsAReplica() {
        Database server =
                Servers.postgres(PostgresServer.NEWEST).createDatabase().asSuperuser();
        server.execute("CREATE ROLE replicas; GRANT SET ON PARAMETER session_replication_role TO replicas");
        return Cases.once(CASES, true, () -> on(PostgresServer.NEWEST), () -> {
            PostgresEnd end = on(PostgresServer.NEWEST);
            server.execute("GRANT replicas TO "
                    + end.query("SELECT current_user").get(0).get(0));
            return end;
        });
    }

    @TestFactory
    Stream<DynamicTest> withinMySqlAndWithinMariaDb() {
        return Stream.of(MySqlServer.Flavour.values())
                .flatMap(flavour -> Cases.once(
                        CASES.resolveSibling("mysql-objects"),
                        flavour == MySqlServer.Flavour.MYSQL,
                        () -> from(flavour),
                        () -> into(flavour)));
    }

    @TestFactory
    Stream<DynamicTest> betweenPostgresAndMySql() {
        MySqlServer.Flavour flavour = MySqlServer.Flavour.MYSQL;
        return Stream.concat(
                Cases.once(
                        CASES.resolveSibling("postgres-to-mysql-objects"),
                        true,
                        () -> on(PostgresServer.NEWEST),
                        () -> into(flavour)),
                Cases.once(
                        CASES.resolveSibling("mysql-to-postgres-objects"),
                        true,
                        () -> from(flavour),
                        () -> on(PostgresServer.NEWEST)));
    }

    private static End from(MySqlServer.Flavour flavour) {
        return MySqlEnd.source(Servers.mySql(flavour)).unencrypted();
    }

    private static End into(MySqlServer.Flavour flavour) {
        return MySqlEnd.destination(Servers.freeMySql(flavour)).unencrypted();
    }

    private static PostgresEnd on(int version) {
        return PostgresEnd.quick(Servers.postgres(version));
    }
}
