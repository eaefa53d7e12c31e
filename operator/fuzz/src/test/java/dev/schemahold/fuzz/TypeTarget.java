package dev.schemahold.fuzz;

import static dev.schemahold.fuzz.Refusals.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.Connector;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;

/** A type's name, in each destination's dialect. The spelling that a dialect gives it must read back as the same type. */
final class TypeTarget implements FuzzTarget {
    private static final Set<String> DESTINATIONS =
            Set.of("postgres", "mysql", "iceberg", "duckdb", "snowflake", "bigquery", "redshift", "synapse");

    private final List<Dialect> dialects = ServiceLoader.load(Connector.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(connector -> DESTINATIONS.contains(connector.type()))
            .map(Connector::dialect)
            .toList();

    TypeTarget() {
        assertThat(dialects).hasSameSizeAs(DESTINATIONS);
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        // A type's name is no secret, and its refusal quotes it.
        String name = new String(input, UTF_8).replace(SECRET, "");
        List<DataType> types = new ArrayList<>();
        for (Dialect dialect : dialects) {
            if (Refusals.passes(() -> types.add(dialect.parse(name)))) {
                DataType type = types.get(types.size() - 1);
                assertThat(dialect.parse(type.sql())).as(type.dialect()).isEqualTo(type);
            }
        }
        return !types.isEmpty();
    }
}
