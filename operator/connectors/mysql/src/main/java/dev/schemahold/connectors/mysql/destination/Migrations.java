package dev.schemahold.connectors.mysql.destination;

import static dev.schemahold.connectors.sql.mysql.MySqlText.literal;
import static dev.schemahold.connectors.sql.mysql.MySqlText.quote;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.mysql.ddl.MySqlDialect;
import dev.schemahold.connectors.mysql.ddl.MySqlStatements;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.MySqlValues;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a migration, once it is known to lose nothing that the server would lose without a word. */
final class Migrations {
    private Migrations() {}

    /** Calls {@code fill} with the table that will have the rows, before readers see it if it takes another's place. */
    static void run(MySqlSession session, Migration migration, Consumer<TableName> fill) {
        boolean swaps = migration.sql().stream().anyMatch(MySqlStatements::isSwap);
        if (swaps) {
            requireNothingAttached(session, migration.table());
        } else {
            proveConversions(session, migration);
        }
        for (String statement : migration.sql()) {
            if (MySqlStatements.isSwap(statement)) {
                fill.accept(MySqlStatements.successor(migration.table()));
            }
            try {
                session.execute(statement);
            } catch (Failure failure) {
                throw TableFailures.ofDdl(failure, migration.table());
            }
        }
        if (!swaps) {
            fill.accept(migration.table());
        }
    }

    /** Even in strict mode, ALTER TABLE rounds numbers and times and drops trailing spaces. */
    private static void proveConversions(MySqlSession session, Migration migration) {
        Map<String, String> original = new HashMap<>();
        for (Step step : migration.steps()) {
            if (step instanceof Step.RenameColumn rename) {
                original.put(rename.to(), requireNonNullElse(original.remove(rename.from()), rename.from()));
            } else if (step instanceof Step.AlterType alter && !Widening.covers(alter.to(), alter.from())) {
                Values stored = alter.from().values();
                // The server would keep the bytes as they are, and not spell them.
                boolean binary = (stored instanceof Values.Bytes || stored instanceof Values.Bits)
                        && alter.to().values() instanceof Values.Characters;
                ValueFit fit = binary ? ValueFit.NEVER : new MySqlDialect().fit(alter.from(), alter.to());
                String column = quote(original.getOrDefault(alter.column(), alter.column()));
                if (fit != ValueFit.ALWAYS) {
                    session.stream(
                            "SELECT " + MySqlValues.select(column, alter.from()) + " FROM " + quote(migration.table())
                                    + " WHERE " + column + " IS NOT NULL",
                            row -> MySqlValues.row(row, List.of(alter.from())),
                            row -> {
                                if (fit.fit(row.required(0)) == null) {
                                    throw new Failure(
                                            Reason.STATEMENT_FAILED,
                                            "a stored value of " + alter.column() + " is not exactly a value of "
                                                    + alter.to(),
                                            "Release the hold with newVersion or resync");
                                }
                            });
                }
            }
        }
    }

    private static void requireNothingAttached(MySqlSession session, TableName table) {
        String schema = literal(table.schema());
        String name = literal(table.name());
        List<String> attached = session.query(
                "SELECT CONCAT('trigger ', trigger_name) FROM information_schema.triggers WHERE event_object_schema = "
                        + schema + " AND event_object_table = " + name
                        + " UNION SELECT CONCAT('foreign key ', constraint_name) FROM information_schema.referential_constraints WHERE (constraint_schema = "
                        + schema + " AND table_name = " + name
                        + ") OR (unique_constraint_schema = " + schema + " AND referenced_table_name = " + name + ")",
                row -> row.getString(1));
        if (!attached.isEmpty()) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "a new table would take the place of " + table + ", without its " + String.join(", ", attached),
                    "Drop that first, or alter the table yourself");
        }
    }
}
