package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.model.Model;
import dev.schemahold.testkit.model.MySqlVocabulary;
import dev.schemahold.testkit.model.PostgresVocabulary;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class MySqlModelTest {
    @TestFactory
    Stream<DynamicTest> asASource() {
        return new Model(
                        new MySqlVocabulary(),
                        seed -> MySqlEnd.source(server(seed)),
                        new PostgresVocabulary(),
                        seed -> PostgresEnd.on(Servers.postgres(PostgresServer.NEWEST)))
                .tests("1-4");
    }

    @TestFactory
    Stream<DynamicTest> asADestination() {
        return new Model(
                        new PostgresVocabulary(),
                        seed -> PostgresEnd.on(Servers.postgres(PostgresServer.NEWEST)),
                        new MySqlVocabulary(),
                        seed -> MySqlEnd.destination(server(seed)))
                .tests("1-4");
    }

    private static MySqlServer server(long seed) {
        return Servers.mySql(seed % 2 == 0 ? MySqlServer.Flavour.MYSQL : MySqlServer.Flavour.MARIADB);
    }
}
