package dev.schemahold.connectors.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.schemahold.engine.Flow;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Player;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.Script;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** The fixtures of each stored format, and the scripts that go with them. */
record FormatScenes(Ends ends) {
    static final Path FORMATS = Path.of("src/test/formats");
    static final Path CURRENT = FORMATS.resolve(Integer.toString(StateStore.FORMAT));

    End destination(Product product) {
        assumeTrue(product.available(), "mariadbd is not on PATH");
        return product == Product.POSTGRESQL
                ? ends.database()
                : ends.keep(MySqlEnd.destination(Servers.mySql(MySqlServer.Flavour.valueOf(product.name()))));
    }

    static Path fixture(Path directory, Product product) {
        return directory.resolve(product.name().toLowerCase(Locale.ROOT) + ".sql");
    }

    /** Plays some of a format's scripts, with a new source. */
    Rig play(Path directory, End destination, String... names) {
        Rig rig = ends.rig(ends.database(), destination, Flow.Role.ON_DEMAND);
        Stream.of(names).forEach(name -> new Player(rig, false).play(script(directory, name)));
        return rig;
    }

    static Script script(Path directory, String name) {
        return Script.read(directory.resolve("scene.cases")).stream()
                .filter(script -> script.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
