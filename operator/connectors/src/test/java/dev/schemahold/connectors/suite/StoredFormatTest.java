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

/** Opens what each format's release left in each destination. See docs/stored-format.md. */
@Execution(ExecutionMode.CONCURRENT)
class StoredFormatTest {
    private static final Path FORMATS = Path.of("src/test/formats");
    private static final Path CURRENT = FORMATS.resolve(Integer.toString(Layout.FORMAT));

    @AutoClose
    private final Ends ends = new Ends();

    static Stream<Arguments> fixtures() {
        return IntStream.rangeClosed(1, Layout.FORMAT)
                .boxed()
                .flatMap(format -> Stream.of(Product.values()).map(product -> Arguments.of(format, product)));
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itsHoldsOfEveryScopeAreReleased(int format, Product product) throws IOException {
        Path directory = FORMATS.resolve(Integer.toString(format));
        String dump = Files.readString(fixture(directory, product));
        End destination = destination(product);
        Dumps.load(dump, destination);
        Rig rig = play(directory, destination, "the pipeline", "another source");

        assertThat(rig.sync().openHolds())
                .allMatch(hold -> dump.contains(hold.name()), "has the name that it had")
                .extracting(HoldReport::scope)
                .contains(Scope.values());
        new Player(rig, false).play(script(directory, "the releases"));
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void aNewerFormatIsRefusedUntouched(Product product) throws IOException {
        End destination = destination(product);
        Dumps.load(Files.readString(fixture(CURRENT, product)), destination);
        destination.execute("UPDATE _schemahold.format SET version = version + 1");
        String before = Dumps.of(destination);
        Rig rig = play(CURRENT, destination, "the pipeline", "another source");

        List<ThrowingCallable> uses = List.of(
                rig::sync,
                () -> rig.engine().plan(rig.settings()),
                () -> rig.engine().verify(rig.settings(), List.of()),
                () -> rig.flow().history(1),
                () -> rig.flow()
                        .submit(Map.of(
                                "any",
                                List.of(new Request(
                                        "command", Action.APPLY, null, "1", null, null, List.of(), false)))));

        assertThat(uses)
                .allSatisfy(use -> assertThatThrownBy(use)
                        .isInstanceOfSatisfying(
                                Failure.class,
                                failure -> assertThat(failure.reason()).isEqualTo(Reason.NEWER_FORMAT))
                        .hasMessageContaining("Upgrade Schemahold"));
        rig.close();
        assertThat(Dumps.of(destination)).isEqualTo(before);
        assertThat(rig.source().query("SELECT FROM pg_publication")).isEmpty();
    }

    /** It never replaces a fixture: one that a release has written stays as it is. */
    @ParameterizedTest
    @EnumSource(Product.class)
    @EnabledIfSystemProperty(
            named = "format.write",
            matches = "true",
            disabledReason = "It makes the fixtures of a new format")
    void writeFixture(Product product) throws IOException {
        End destination = destination(product);
        play(CURRENT, destination, "the pipeline", "the history").close();
        Rig moved = play(CURRENT, destination, "the pipeline", "another source");
        moved.sync();
        moved.close();
        Files.writeString(fixture(CURRENT, product), Dumps.of(destination), StandardOpenOption.CREATE_NEW);
    }

    private End destination(Product product) {
        assumeTrue(product.available(), "mariadbd is not on PATH");
        return product == Product.POSTGRESQL
                ? ends.database()
                : ends.keep(MySqlEnd.destination(Servers.mySql(MySqlServer.Flavour.valueOf(product.name()))));
    }

    private static Path fixture(Path directory, Product product) {
        return directory.resolve(product.name().toLowerCase(Locale.ROOT) + ".sql");
    }

    /** Plays some of a format's scripts, with a new source. */
    private Rig play(Path directory, End destination, String... names) {
        Rig rig = ends.rig(ends.database(), destination, Flow.Role.ON_DEMAND);
        Stream.of(names).forEach(name -> new Player(rig, false).play(script(directory, name)));
        return rig;
    }

    private static Script script(Path directory, String name) {
        return Script.read(directory.resolve("scene.cases")).stream()
                .filter(script -> script.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
