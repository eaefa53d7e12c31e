package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.model.Model;
import dev.schemahold.testkit.model.PostgresVocabulary;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class PostgresModelTest {
    @TestFactory
    Stream<DynamicTest> everyValueIsDeliveredOrHeldAndBothEndsAgreeOnceAllIsReleased() {
        return new Model(
                        new PostgresVocabulary(), PostgresModelTest::on, new PostgresVocabulary(), seed -> on(seed + 1))
                .tests("1-8");
    }

    private static End on(long seed) {
        return PostgresEnd.on(Servers.postgres(seed % 2 == 0 ? PostgresServer.NEWEST : PostgresServer.OLDEST));
    }
}
