package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Scratch;
import java.nio.file.Path;

/** One short life of an operator, whose classes are saved for the hundred starts of the program that follow. */
final class Rehearsal {
    private Rehearsal() {}

    /** The cluster must have the definitions, and no operator. */
    static void shareClasses(Cluster cluster, Scratch scratch) {
        if (!System.getProperty("java.vm.info").contains("sharing")) {
            // This Java has no base archive, and would refuse to start when asked to add to it.
            return;
        }
        Path archive = scratch.directory().resolve("classes.jsa");
        Daemon operator = scratch.start(
                "rehearsal",
                cluster.connect(Checkout.withJavaOption(
                        Checkout.schemahold("operator"), "-XX:ArchiveClassesAtExit=" + archive)));
        try (var shop = new Shop();
                var here = Namespace.in(cluster)) {
            here.run(shop, Shop.CDC, Shop.WAREHOUSE);
            shop.widen();
            here.syncToHold();
        }
        operator.stop();
        assertThat(archive).as(operator::log).isNotEmptyFile();
        Checkout.shareClasses(archive);
    }
}
