package dev.schemahold.engine.records;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which stream each destination table belongs to. */
public final class Owners {
    private Owners() {}

    /**
     * Fails when the table belongs to another stream.
     *
     * @return whether it belongs to this one
     */
    public static boolean check(Transaction tx, Records records, String id, TableName table) {
        Target owners = records.layout().owners;
        List<Row> rows = tx.read(owners, Layout.under(owners, table.schema(), table.name()));
        if (rows.isEmpty() || rows.get(0).required(3).equals(id)) {
            return !rows.isEmpty();
        }
        String flow = rows.get(0).required(2);
        throw new Failure(
                Reason.TABLE_TAKEN,
                flow.equals(records.flow())
                        ? takenMessage(table, holdsOf(tx, records, rows.get(0).required(3)))
                        : table + " belongs to " + flow
                                + " (a Pipeline's id and its destination). Remove the stream there, or "
                                + "choose another table. If that Pipeline is gone, delete the table's row from "
                                + owners.table());
    }

    private static List<Hold> holdsOf(Transaction tx, Records records, String id) {
        Target tables = records.layout().tables;
        return tx.read(tables, Layout.under(tables, records.flow(), id)).stream()
                .flatMap(row -> Json.read(row.required(2), TableState.class).holds().stream())
                .toList();
    }

    /** Says that another stream of the Pipeline has the table, and what frees it. It takes that stream's holds. */
    public static String takenMessage(TableName table, List<Hold> holds) {
        return holds.stream()
                .filter(hold -> hold.state().isOpen()
                        && hold.finding().changes().stream()
                                .anyMatch(change -> change.kind() == Change.Kind.TABLE_RENAMED))
                .findFirst()
                .map(hold -> table + " still has the rows of a table that was renamed ("
                        + hold.finding().message() + "). Release " + hold.name() + " with apply, which frees the name")
                .orElse(table + " belongs to another stream of this Pipeline. Give one of them another table");
    }

    public static boolean owns(Transaction tx, Records records, String id, TableName table) {
        Target owners = records.layout().owners;
        return tx.read(owners, Layout.under(owners, table.schema(), table.name())).stream()
                .anyMatch(row -> row.required(3).equals(id));
    }

    /** Makes this the stream's one table; null for none. */
    public static void claim(Transaction tx, Records records, String id, @Nullable TableName table) {
        Target owners = records.layout().owners;
        if (table != null && check(tx, records, id, table)) {
            return;
        }
        tx.delete(new Target(owners.table(), owners.columns().subList(3, 4), 1), List.of(Row.of(id)));
        if (table != null) {
            tx.append(owners, List.of(Row.of(table.schema(), table.name(), records.flow(), id)));
        }
    }
}
