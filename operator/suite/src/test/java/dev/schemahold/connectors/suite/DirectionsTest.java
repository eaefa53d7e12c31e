package dev.schemahold.connectors.suite;

import static dev.schemahold.testkit.sandbox.MySqlServer.Flavour.MARIADB;
import static dev.schemahold.testkit.sandbox.MySqlServer.Flavour.MYSQL;

import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Order(1)
@Execution(ExecutionMode.CONCURRENT)
class DirectionsTest {
    private static final Path CASES = Path.of("src/test/cases");
    private static final Supplier<End> POSTGRES = () -> PostgresEnd.quick(Servers.postgres(PostgresServer.NEWEST));

    private static Supplier<End> into(MySqlServer.Flavour flavour) {
        return () -> MySqlEnd.destination(Servers.freeMySql(flavour)).unencrypted();
    }

    private static Supplier<End> from(MySqlServer.Flavour flavour) {
        return () -> MySqlEnd.source(Servers.mySql(flavour)).forKeylessTables().unencrypted();
    }

    @TestFactory
    Stream<DynamicTest> mySqlIntoPostgres() {
        return Stream.concat(
                Cases.shareOf(MYSQL, CASES.resolve("shared"), false, from(MYSQL), POSTGRES),
                Cases.in(CASES.resolve("mysql"), true, from(MYSQL), POSTGRES));
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> mariaDbIntoPostgres() {
        return Cases.in(CASES.resolve("mysql"), false, from(MARIADB), POSTGRES);
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> mariaDbIntoMariaDb() {
        return Cases.shareOf(MARIADB, CASES.resolve("shared"), true, from(MARIADB), into(MARIADB));
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> mySqlIntoMariaDb() {
        return Cases.once(CASES.resolve("mysql-to-mysql"), true, from(MYSQL), into(MARIADB));
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> mariaDbIntoMySql() {
        return Cases.once(CASES.resolve("mysql-to-mysql"), false, from(MARIADB), into(MYSQL));
    }

    @TestFactory
    Stream<DynamicTest> viewsOfMySql() {
        return Stream.of(MYSQL, MARIADB)
                .flatMap(flavour -> Cases.in(CASES.resolve("views"), false, from(flavour), POSTGRES));
    }

    @TestFactory
    Stream<DynamicTest> postgresIntoMySql() {
        return Stream.concat(
                Cases.shareOf(MYSQL, CASES.resolve("shared"), true, POSTGRES, into(MYSQL)),
                Cases.once(CASES.resolve("postgres-to-mysql"), true, POSTGRES, into(MYSQL)));
    }

    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> postgresIntoMariaDb() {
        return Cases.once(CASES.resolve("postgres-to-mysql"), false, POSTGRES, into(MARIADB));
    }
}
