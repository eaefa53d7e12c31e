package dev.schemahold.connectors.suite;

import dev.schemahold.connectors.redshift.RedshiftEnd;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.StagedEnd;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The engine on a warehouse whose DDL commits by itself, through Redshift's connector and its stand-in. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class RedshiftCasesTest {
    private static final Path CASES = Path.of("src/test/cases");

    /** The shared cases that cannot apply, and why. */
    private static final Map<String, String> LEFT_OUT = Map.of(
            "a mask reaches the queued and held values of a stream that is suspended",
                    "A VARCHAR has four bytes for each character, so the value fits",
            "a row whose new key is held keeps its own value in a column",
                    "A key is widened by a copy, whose SQL names every column. One that is added later needs a new review");

    /** A third of them, and with {@code cases.bothWays} or {@code cases} all. */
    @TestFactory
    Stream<DynamicTest> shared() {
        boolean all = Boolean.getBoolean("cases.bothWays") || System.getProperty("cases") != null;
        return Cases.leavingOut(LEFT_OUT, cases("shared"))
                .filter(test -> all || test.getDisplayName().hashCode() % 3 == 0);
    }

    @TestFactory
    Stream<DynamicTest> own() {
        return Stream.of("warehouse", "postgres-to-redshift").flatMap(RedshiftCasesTest::cases);
    }

    private static Stream<DynamicTest> cases(String directory) {
        return Cases.once(
                CASES.resolve(directory),
                true,
                RedshiftCasesTest::database,
                () -> StagedEnd.withSqlite(RedshiftEnd.tested()));
    }

    private static End database() {
        return PostgresEnd.quick(Servers.postgres(PostgresServer.NEWEST));
    }
}
