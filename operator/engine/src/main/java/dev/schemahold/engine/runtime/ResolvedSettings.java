package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.spi.Connector;
import java.util.List;
import java.util.function.Supplier;

/** Adds to a flow's settings what only its connectors and its stored state can say. */
final class ResolvedSettings {

    private ResolvedSettings() {}

    static FlowSettings of(FlowSettings flow, Supplier<StoredFlow> stored) {
        SourceSettings from = flow.source();
        Endpoint endpoint = from.endpoint();
        if (endpoint == null) {
            return flow;
        }
        Connector source = Connectors.of(endpoint.type());
        List<StreamSettings> streams = from.streams().stream()
                .map(stream -> stream.from(source.capabilities(stream.mode(), endpoint)))
                .toList();
        if (streams.stream().anyMatch(stream -> stream.source().hasOnlyLog())) {
            requireWholeLog(from, endpoint);
        }
        return flow.between(
                new SourceSettings(
                        endpoint,
                        from.schedule(),
                        streams,
                        from.excludeStreams(),
                        from.initialLoad(),
                        from.parallelism(),
                        from.maxRetainedLogBytes(),
                        from.objects()),
                withSchema(flow.destination(), endpoint, stored));
    }

    /** Such a source's rows all come through a log that it keeps by its own rules. */
    private static void requireWholeLog(SourceSettings from, Endpoint endpoint) {
        if (!from.initialLoad() || from.maxRetainedLogBytes() != null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "a source of type " + endpoint.type()
                            + " is read from its oldest message, and keeps none for this Pipeline",
                    "Remove source." + (from.initialLoad() ? "maxRetainedLog" : "initialLoad"));
        }
    }

    /**
     * Chooses where tables go when the Pipeline names no schema. A schema of another kind of source would become a database that
     * nobody asked for, so they go to the one in the destination's URL, unless the flow has put some under the source's names already.
     */
    private static DestinationSettings withSchema(
            DestinationSettings to, Endpoint source, Supplier<StoredFlow> stored) {
        if (to.schema() != null || source.type().equals(to.endpoint().type())) {
            return to;
        }
        return Connectors.of(to.endpoint().type())
                .schemaOf(to.endpoint())
                .filter(schema -> stored.get().tables().stream()
                        .noneMatch(table -> followsSource(table.state().accepted(), schema)))
                .map(to::inSchema)
                .orElse(to);
    }

    private static boolean followsSource(AcceptedSchema accepted, String otherwise) {
        TableName table = accepted.table();
        return table != null
                && !table.schema().equals(otherwise)
                && table.schema()
                        .equals(requireNonNull(TablePattern.parse(accepted.sourceName())
                                        .exact())
                                .schema());
    }
}
