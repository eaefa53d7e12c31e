package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
        scenes.play(FormatScenes.CURRENT, destination, "the pipeline", "the history")
                .close();
        Rig moved = scenes.play(FormatScenes.CURRENT, destination, "the pipeline", "another source");
        moved.sync();
        moved.close();
        Files.writeString(
                FormatScenes.fixture(FormatScenes.CURRENT, product),
                Dumps.of(destination),
                StandardOpenOption.CREATE_NEW);
    }
}
