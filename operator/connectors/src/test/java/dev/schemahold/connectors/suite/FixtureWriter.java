package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.records.Layout;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Player;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
/** Makes the fixtures of a new format. It runs only when it is named. */
class FixtureWriter {
@AutoClose
 private final Ends ends = new Ends();

 private final FormatScenes scenes = new FormatScenes(ends);

    /** It never replaces a fixture: one that a release has written stays as it is. */
    @ParameterizedTest
    @EnumSource(Product.class)
    void writeFixture(Product product) throws IOException {
        End destination = scenes.destination(product);
        scenes.play(FormatScenes.CURRENT, destination, "the pipeline", "the history").close();
        Rig moved = scenes.play(FormatScenes.CURRENT, destination, "the pipeline", "another source");
        moved.sync();
        moved.close();
        Files.writeString(FormatScenes.fixture(FormatScenes.CURRENT, product), Dumps.of(destination), StandardOpenOption.CREATE_NEW);
    }

}
