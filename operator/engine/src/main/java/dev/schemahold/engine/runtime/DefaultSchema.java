package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.shared.Connectors;
import java.util.function.Supplier;

/**
 * Chooses where tables go when the Pipeline names no schema. A schema of another kind of source would become a database that nobody asked
 * for, so they go to the one in the destination's URL, unless the flow has put some under the source's names already.
 */
final class DefaultSchema {
    private DefaultSchema() {}

    static FlowSettings settle(FlowSettings flow, Supplier<Stored> stored) {
        DestinationSettings to = flow.destination();
        Endpoint source = flow.source().endpoint();
        if (to.schema() != null
                || source == null
                || source.type().equals(to.endpoint().type())) {
            return flow;
        }
        return Connectors.of(to.endpoint().type())
                .schemaOf(to.endpoint())
                .filter(schema -> stored.get().tables().stream()
                        .noneMatch(table -> followsSource(table.state().contract(), schema)))
                .map(schema -> new FlowSettings(
                        flow.pipeline(),
                        flow.id(),
                        flow.suspend(),
                        flow.schemaCheck(),
                        flow.checkCooldown(),
                        flow.maxHeldBytes(),
                        flow.source(),
                        to.inSchema(schema)))
                .orElse(flow);
    }

    private static boolean followsSource(Contract contract, String otherwise) {
        TableName table = contract.table();
        return table != null
                && !table.schema().equals(otherwise)
                && table.schema()
                        .equals(requireNonNull(TablePattern.parse(contract.sourceName())
                                        .exact())
                                .schema());
    }
}
