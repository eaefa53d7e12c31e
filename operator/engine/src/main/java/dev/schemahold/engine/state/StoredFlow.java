package dev.schemahold.engine.state;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that is recorded about a flow, apart from its rows, requests and history. */
public record StoredFlow(FlowState flow, StoredStatus status, List<Table> tables) {
    public static final StoredFlow NOTHING = new StoredFlow(FlowState.NEW, StoredStatus.NONE, List.of());

    /** Whether the source has become a server that the flow may not go on with until someone says so. */
    public boolean isOtherServer(Source source, String identity) {
        Capture capture = flow.capture();
        return capture.server() != null
                && !capture.server().equals(identity)
                && !source.succeeds(
                        capture.server(),
                        identity,
                        capture.position(),
                        tables.stream()
                                .filter(table -> !table.tracked().gone()
                                        && !table.tracked().detached())
                                .map(table -> table.state().snapshot().sourceHistory())
                                .filter(Objects::nonNull)
                                .toList());
    }

    /** One table's two records. */
    public record Table(TrackedTable tracked, TableState state) {
        /** What its spool has that has not been delivered. */
        public SpoolOffset backlog() {
            return tracked.spooled().minus(state.drained());
        }
    }

    public List<TrackedTable> tracked() {
        return tables.stream().map(Table::tracked).toList();
    }

    /** By the engine's id. */
    public Map<String, AcceptedSchema> acceptedSchemas() {
        return tables.stream()
                .collect(toMap(
                        table -> table.tracked().id(), table -> table.state().accepted()));
    }

    /** The destination tables that the flow has made or adopted. */
    public Set<TableName> delivered() {
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.state().accepted().table()))
                .collect(toSet());
    }

    public long queuedBytes() {
        return tables.stream().mapToLong(table -> table.backlog().bytes()).sum();
    }

    public long heldBytes() {
        return tables.stream()
                .mapToLong(table ->
                        table.state().parked().bytes() + table.backlog().bytes())
                .sum();
    }

    /** The shapes of the tables that follow the log. */
    public List<SourceTable> followed() {
        return tracked().stream()
                .filter(TrackedTable::isFollowed)
                .map(TrackedTable::shape)
                .toList();
    }
}
