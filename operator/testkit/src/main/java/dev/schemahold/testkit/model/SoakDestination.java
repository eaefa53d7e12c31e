package dev.schemahold.testkit.model;

import dev.schemahold.testkit.fault.Grounds;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Site;
import dev.schemahold.testkit.fault.StagedProduct;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kind of destination that a soak can draw.
 *
 * @param database the one that has the state store
 */
public record SoakDestination(String name, Product database, Function<Grounds, Site> site) {
    public static SoakDestination of(Product product) {
        return new SoakDestination(product.name(), product, grounds -> grounds.destination(product));
    }

    public static List<SoakDestination> all() {
        return Stream.concat(
                        Stream.of(Product.values()).map(SoakDestination::of),
                        Stream.of(StagedProduct.values())
                                .map(staged -> new SoakDestination(
                                        staged.name(), Product.POSTGRESQL, grounds -> grounds.destination(staged))))
                .toList();
    }
}
