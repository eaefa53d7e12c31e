package dev.schemahold.engine.state;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which stream each table of one sink belongs to. */
public final class TableOwners {
    /** Comes before the names of schemas, as several staged sinks may share a state store. */
    private final String prefix;

    private TableOwners(String prefix) {
        this.prefix = prefix;
    }

    /** It asks a staged sink which database it is. */
    public static TableOwners of(DestinationSettings destination, DatabaseClient sink) {
        return new TableOwners(
                destination.staging() == null ? "" : Digests.of(8, List.of(sink.type(), sink.identity())) + "/");
    }

    private TableName stored(TableName table) {
        return new TableName(prefix + table.schema(), table.name());
    }

    /** Says whether the table belongs to this stream, and fails when it belongs to another. */
    public boolean check(FlowRecords records, String id, TableName table) {
        return check(records, id, table, records.tx().owner(stored(table)).orElse(null));
    }

    private static boolean check(
            FlowRecords records, String id, TableName table, StateTransaction.@Nullable Owner owner) {
        if (owner == null || owner.table().equals(id)) {
            return owner != null;
        }
        throw new Failure(
                owner.flow().equals(records.flow())
                        ? taken(
                                table,
                                records.tableState(owner.table())
                                        .map(TableState::holds)
                                        .orElse(List.of()))
                        : new Problem(
                                Reason.TABLE_TAKEN,
                                table + " belongs to " + owner.flow() + " (a Pipeline's id and its destination)",
                                "Remove the stream there, or choose another table. If that Pipeline is gone, delete the table's row from "
                                        + StateStore.SCHEMA + ".owners"));
    }

    /** The flow's other source table that has this name and is to keep it. Otherwise it fails as {@link #check} does. */
    public Optional<TableName> rival(FlowRecords records, String id, TableName table) {
        Optional<StateTransaction.Owner> owner = records.tx().owner(stored(table));
        Optional<TableName> rival = ownedBy(records, owner)
                .filter(own -> !own.tracked().id().equals(id)
                        && !own.tracked().detached()
                        && !own.tracked().isRenamedSince(own.state().accepted())
                        && renameHold(own.state().holds()).isEmpty())
                .map(own -> own.tracked().shape().name());
        if (rival.isEmpty()) {
            check(records, id, table, owner.orElse(null));
        }
        return rival;
    }

    private static Optional<StoredFlow.Table> ownedBy(FlowRecords records, Optional<StateTransaction.Owner> found) {
        return found.filter(owner -> owner.flow().equals(records.flow()))
                .flatMap(owner -> records.table(owner.table()));
    }

    private static Optional<Hold> renameHold(List<Hold> holds) {
        return holds.stream()
                .filter(hold -> hold.state().isOpen()
                        && hold.finding().changes().stream()
                                .anyMatch(change -> change.kind() == Change.Kind.TABLE_RENAMED))
                .findFirst();
    }

    /** Says that another stream of the Pipeline has the table, and what frees it. It takes that stream's holds. */
    public static Problem taken(TableName table, List<Hold> holds) {
        return renameHold(holds)
                .map(hold -> new Problem(
                        Reason.TABLE_TAKEN,
                        table + " still has the rows of a table that was renamed ("
                                + hold.finding().message().happened() + ")",
                        "Release " + hold.name() + " with apply, which frees the name"))
                .orElse(new Problem(
                        Reason.TABLE_TAKEN,
                        table + " belongs to another stream of this Pipeline",
                        "Give one of them another table"));
    }

    /** Whether the table is one of this flow's, and the source has given it a name that is yet to be accepted. */
    public boolean isLeaving(FlowRecords records, TableName table) {
        return ownedBy(records, records.tx().owner(stored(table)))
                .filter(own -> own.tracked().isRenamedSince(own.state().accepted()))
                .isPresent();
    }

    public boolean owns(FlowRecords records, String id, TableName table) {
        return records.tx()
                .owner(stored(table))
                .filter(owner -> owner.table().equals(id))
                .isPresent();
    }

    /** Gives the stream a table that nobody has. */
    public void claim(FlowRecords records, String id, TableName table) {
        records.tx().claim(stored(table), new StateTransaction.Owner(records.flow(), id));
    }
}
