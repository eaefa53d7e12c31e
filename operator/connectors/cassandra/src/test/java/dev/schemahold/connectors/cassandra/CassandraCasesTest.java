package dev.schemahold.connectors.cassandra;

import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** From Cassandra into PostgreSQL. */
@Tag("slow")
class CassandraCasesTest {
    @TestFactory
    Stream<DynamicTest> cases() {
        return Stream.of(false, true)
                .flatMap(restarts -> Cases.half(
                        Path.of("src/test/cases"),
                        restarts,
                        CassandraEnd::new,
                        () -> PostgresEnd.quick(PostgresServer.shared())));
    }
}
