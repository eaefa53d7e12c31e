package dev.schemahold.engine.job;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.table.Table;
import java.util.List;

/** Turns a person's request to read a table again into a cause for the backfill planner, or says why it cannot be done. */
final class ResyncCheck {

    private ResyncCheck() {}

    static BackfillCause cause(Table table, Resync syncRequest) {
        if (!table.source().sendsRows()) {
            throw refused(
                    "it is in mode schemaOnly, so it has no rows to read",
                    "Give the stream another mode if you want its rows");
        }
        if (table.source().pushed()) {
            throw refused("its rows come from a Singer tap", "Run the tap with no state, and it sends them all");
        }
        if (!table.source().backfills()) {
            throw refused(
                    "its source sends each change once",
                    "Give the Connection's URL a signalTopic, or have Debezium take a snapshot");
        }
        if (table.tracked().gone()) {
            throw refused("it no longer exists at the source", "Restore it there first");
        }
        if (!table.state().accepted().established()) {
            throw refused("it has no table of its own yet", "See schemahold status and schemahold holds");
        }
        Resync.Range range = syncRequest.range();
        if (!table.source().rereadable()) {
            if (!table.flows() || table.tracked().shape().key().isEmpty()) {
                throw refused(
                        "its source can only send its rows again, which takes a key and a table that is not held",
                        "Give the table a key, or release its hold first");
            }
            return new BackfillCause.TablePlanned(Followup.Load.DIVERGED);
        }
        if (syncRequest.columns().isEmpty() && range == null) {
            return new BackfillCause.RebuildAsked(null, false);
        }
        if (!table.flows()) {
            throw table.state()
                    .tableHold()
                    .map(hold -> refused(
                            "it is held (" + hold.finding().message().happened() + ")",
                            "Release " + hold.name() + ", or resync the whole table"))
                    .orElse(
                            table.rebuildPending()
                                    ? refused("it is about to be rebuilt as a whole", "See schemahold status")
                                    : refused("it is stalled", "See schemahold status, or resync the whole table"));
        }
        if (!table.backfillPlanner().keyed()) {
            throw refused("it has no key, so it can only be read as a whole", "Resync it with no columns and no range");
        }
        return new BackfillCause.PartialResyncAsked(
                syncRequest.columns().stream()
                        .map(name -> mapping(table, name).id())
                        .toList(),
                range == null
                        ? null
                        : new Backfill.Range(rangeColumn(table, range.column()), range.from(), range.to()));
    }

    /** Rows in the range are removed when the source lacks them, so both ends must agree on what lies in it. */
    private static int rangeColumn(Table table, String name) {
        CellMapping mapping = mapping(table, name);
        ColumnMapping column = table.state().accepted().mappings().stream()
                .filter(other -> other.id() == mapping.id())
                .findFirst()
                .orElseThrow();
        if (mapping.to() == null
                || mapping.blocked()
                || table.state().parked().held().containsKey(mapping.id())) {
            throw refused(name + " has held values", "Choose another column for the range");
        }
        if (!column.versions().isEmpty()) {
            throw refused(name + " is versioned", "Choose another column for the range, or resync the whole table");
        }
        Values values = mapping.column().type().values();
        if (values instanceof Values.Floating || values instanceof Values.Characters) {
            throw refused(
                    name + " is stored as " + mapping.column().type() + ", which the two ends may not order alike",
                    "Choose a whole number, a decimal or a time");
        }
        return mapping.sourceId();
    }

    private static CellMapping mapping(Table table, String name) {
        List<CellMapping> live = table.layout().cells().stream()
                .filter(mapping -> mapping.sourceId() != 0)
                .toList();
        return live.stream()
                .filter(mapping -> mapping.name().equals(name))
                .findFirst()
                .orElseThrow(() -> refused(
                        "it delivers no column " + name,
                        "Correct the name. Its columns are "
                                + live.stream().map(CellMapping::name).collect(joining(", "))));
    }

    private static Failure refused(String why, String next) {
        return new Failure(Reason.INVALID_STREAM, "cannot be read again: " + why, next);
    }
}
