package dev.schemahold.testkit.model;

import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.SourceSite;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kind of source that a soak can draw.
 *
 * @param database the one that takes a history's statements
 */
public record SoakSource(String name, Product database, SourceTraits traits, Function<Grounds, SourceSite> site) {
    /** Each database, read by its own connector. */
    public static List<SoakSource> databases() {
        return Stream.of(Product.values())
                .map(product ->
                        new SoakSource(product.name(), product, SourceTraits.ALL, grounds -> grounds.source(product)))
                .toList();
    }
}
