package dev.schemahold.connectors.suite;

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
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class SingerCasesTest {
    private static final Path CASES = Path.of("src/test/cases");
    private static final Supplier<End> POSTGRES = () -> PostgresEnd.quick(Servers.postgres(PostgresServer.NEWEST));

    @TestFactory
    Stream<DynamicTest> intoPostgres() {
        return Stream.of("singer", "singer-to-postgres")
                .flatMap(cases -> Cases.in(CASES.resolve(cases), true, POSTGRES, POSTGRES));
    }

    @TestFactory
    Stream<DynamicTest> intoMySql() {
        return Stream.of("singer", "singer-to-mysql")
                .flatMap(cases -> Cases.once(
                        CASES.resolve(cases),
                        true,
                        POSTGRES,
                        () -> MySqlEnd.destination(Servers.mySql(MySqlServer.Flavour.MYSQL))
                                .unencrypted()));
    }
}
