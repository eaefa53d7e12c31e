package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Player;
import dev.schemahold.testkit.suite.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what each format's release left in each destination. See docs/reference/stored-format.md. */
@Execution(ExecutionMode.CONCURRENT)
class StoredFormatTest {

    @AutoClose
    private final Ends ends = new Ends();

    private final FormatScenes scenes = new FormatScenes(ends);

    static Stream<Arguments> fixtures() {
        return Stream.concat(
                        IntStream.rangeClosed(1, StateStore.FORMAT).mapToObj(Integer::toString), Stream.of("1-last"))
                .flatMap(format -> Stream.of(Product.values()).map(product -> Arguments.of(format, product)));
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itsHoldsOfEveryScopeAreReleased(String format, Product product) throws IOException {
        Path directory = FormatScenes.FORMATS.resolve(format);
        String dump = Files.readString(FormatScenes.fixture(directory, product));
        End destination = scenes.destination(product);
        Dumps.load(dump, destination);
        Rig rig = scenes.play(directory, destination, "the pipeline", "another source");

        assertThat(rig.sync().openHolds())
                .allMatch(hold -> dump.contains(hold.name()), "has the name that it had")
                .extracting(HoldReport::scope)
                .contains(Scope.CELL, Scope.ROW, Scope.COLUMN, Scope.TABLE, Scope.PIPELINE);
        new Player(rig, false).play(FormatScenes.script(directory, "the releases"));
    }

    @Test
    void aReaderOfHeldCellsKeepsItsRightThroughTheUpgrade() throws IOException {
        Path directory = FormatScenes.FORMATS.resolve("1-last");
        End destination = scenes.destination(Product.POSTGRESQL);
        Dumps.load(Files.readString(FormatScenes.fixture(directory, Product.POSTGRESQL)), destination);
        destination.execute("GRANT SELECT ON _schemahold.held_cells TO PUBLIC");

        scenes.play(directory, destination, "the pipeline", "another source").sync();

        assertThat(
                        destination.query(
                                "SELECT version, has_table_privilege('public', '_schemahold.held_cells', 'SELECT') FROM _schemahold.format"))
                .containsExactly(List.of(Integer.toString(StateStore.FORMAT), "t"));
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void aNewerFormatIsRefusedUntouched(Product product) throws IOException {
        End destination = scenes.destination(product);
        Dumps.load(Files.readString(FormatScenes.fixture(FormatScenes.CURRENT, product)), destination);
        destination.execute("UPDATE _schemahold.format SET version = version + 1");
        String before = Dumps.of(destination);
        Rig rig = scenes.play(FormatScenes.CURRENT, destination, "the pipeline", "another source");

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
}
