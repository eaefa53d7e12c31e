package dev.schemahold.engine.table;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.state.History;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Words the entries that one event adds to a table's history. It is part of {@link TableMachine}.
 *
 * @param effects takes each entry as it is made, so that it keeps its place among the other effects
 */
record TableHistory(String stream, boolean schemaOnly, Instant now, Consumer<TableEffect> effects) {

    void schemaChanged(
            AcceptedSchema before, AcceptedSchema after, List<Change> carried, List<String> sql, boolean created) {
        if (carried.isEmpty() && sql.isEmpty()) {
            return;
        }
        if (!before.established() && after.established()) {
            add(HistoryEntry.Kind.TABLE_CREATED, (created ? "Created " : "Adopted ") + after.table(), carried, sql);
        } else {
            String message = carried.isEmpty()
                    ? "Altered " + before.table()
                    : carried.stream()
                            .map(change -> change.kind() == Change.Kind.TYPE_NARROWED && sql.isEmpty()
                                    ? change.describe() + ", and the destination keeps the wider type"
                                    : change.describe(schemaOnly))
                            .collect(joining("; "));
            add(HistoryEntry.Kind.SCHEMA_CHANGED, message, carried, sql);
        }
    }

    /** A rebuild's DDL has run, and its rows are yet to come. */
    void reshaped(TableName table, List<String> sql) {
        add(HistoryEntry.Kind.SCHEMA_CHANGED, "Gave " + table + " the source's columns", List.of(), sql);
    }

    void rebuilt(AcceptedSchema accepted, List<String> sql) {
        add(HistoryEntry.Kind.TABLE_RESYNCED, "Rebuilt " + accepted.table() + " from the source", List.of(), sql);
    }

    void holdsMoved(List<HoldLifecycle.Event> events) {
        events.forEach(event -> effects.accept(new TableEffect.AppendHistory(History.ofHold(now, stream, event))));
    }

    private void add(HistoryEntry.Kind kind, String message, List<Change> changes, List<String> sql) {
        effects.accept(new TableEffect.AppendHistory(History.ofTable(now, kind, stream, message, changes, sql)));
    }
}
