package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.CarriedObjects;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Keeps one transaction's writes exact where the tables have the source's own objects; see {@link CarriedObjects}.
 * With the right to do so it writes as a replica, for which no trigger or foreign key acts. Otherwise it disables a table's triggers until
 * the commit, and fails any write that a foreign key may have acted on.
 */
final class CarriedWrites {

    static final String AS_REPLICA = "SET LOCAL session_replication_role = replica";

    private static final String TRIGGERS = """
            SELECT tgrelid::regclass::text, quote_ident(tgname) FROM pg_trigger
            WHERE NOT tgisinternal AND tgenabled = 'O' AND tgrelid IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))
            """;

    private static final String REFERENCES = """
            SELECT n.nspname, c.relname, k.conname, k.confdeltype NOT IN ('a', 'r') AS on_delete, k.confupdtype NOT IN ('a', 'r') AS on_update,
                (SELECT indisprimary FROM pg_index WHERE indexrelid = k.conindid) AS to_key
            FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE k.confrelid = ?::regclass
            """;

    /** What a write has done to the rows that were there. */
    enum Effect {
        UPDATED,
        MOVED,
        DELETED
    }

    private record Reference(ObjectName name, boolean onDelete, boolean onUpdate, boolean toKey) {
        boolean actsOn(Effect effect) {
            return switch (effect) {
                case UPDATED -> onUpdate && !toKey;
                case MOVED -> onUpdate || onDelete;
                case DELETED -> onDelete;
            };
        }
    }

    private record Entered(List<Reference> references, Map<String, Long> sequences) {}

    private final Session session;
    private final BooleanSupplier mayReplicate;
    private final Map<TableName, Entered> tables = new HashMap<>();
    private final List<String> enabling = new ArrayList<>();
    private final Map<Long, Long> highest = new HashMap<>();

    private final Map<Long, String> highestQueries = new HashMap<>();
    private CarriedObjects carried = CarriedObjects.NONE;
    private boolean guards;

    CarriedWrites(Session session, BooleanSupplier mayReplicate) {
        this.session = session;
        this.mayReplicate = mayReplicate;
    }

    void allowFor(CarriedObjects objects) {
        carried = objects;
        guards = carried.replica() && !mayReplicate.getAsBoolean();
        if (carried.replica() && !guards) {
            session.execute(AS_REPLICA);
        }
    }

    /** The columns that are not to be written. */
    Set<String> computed(Inspector.Locked table) {
        if (!carried.generated() || table.writable().size() == table.types().size()) {
            return Set.of();
        }
        Set<String> names = new HashSet<>(table.types().keySet());
        table.writable().forEach(column -> names.remove(column.name()));
        return names;
    }

    /** Comes before each write, once the table is locked. */
    void enter(TableName table) {
        if (!(guards || carried.sequences())
                || tables.containsKey(table)
                || table.schema().equals(StateStore.SCHEMA)) {
            return;
        }
        List<Reference> references = new ArrayList<>();
        if (guards) {
            String name = Sql.quote(table);
            for (String toggle : session.query(
                    TRIGGERS,
                    row -> "ALTER TABLE ONLY " + row.getString(1) + " \0 TRIGGER " + row.getString(2),
                    name,
                    name)) {
                session.execute(toggle.replace("\0", "DISABLE"));
                enabling.add(toggle.replace("\0", "ENABLE"));
            }
            references.addAll(session.query(
                    REFERENCES,
                    row -> new Reference(
                            new ObjectName(
                                    ObjectName.Kind.FOREIGN_KEY,
                                    new TableName(row.getString(1), row.getString(2)),
                                    row.getString(3)),
                            row.getBoolean("on_delete"),
                            row.getBoolean("on_update"),
                            row.getBoolean("to_key")),
                    name));
            references.removeIf(reference -> !carried.foreignKeys().contains(reference.name()));
        }
        tables.put(table, new Entered(references, carried.sequences() ? Sequences.of(session, table) : Map.of()));
    }

    /** Notes the values of rows that are written. Each has the target's cells from this one on. */
    void note(Target target, List<Row> rows, int firstCell) {
        Entered table = tables.get(target.table());
        for (int i = 0; table != null && i < target.columns().size(); i++) {
            Long sequence = table.sequences().get(target.columns().get(i).name());
            int cell = firstCell + i;
            if (sequence != null) {
                rows.stream()
                        .filter(row -> row.length(cell) >= 0)
                        .mapToLong(row -> Long.parseLong(row.required(cell)))
                        .max()
                        .ifPresent(value -> highest.merge(sequence, value, Math::max));
            }
        }
    }

    /** Notes that any row of the table may have a new value. */
    void noteAll(TableName table) {
        Optional.ofNullable(tables.get(table))
                .ifPresent(entered -> entered.sequences()
                        .forEach((column, sequence) ->
                                highestQueries.put(sequence, Sequences.highest(ObjectName.column(table, column)))));
    }

    /** Gives the count of a write back, unless a foreign key may have acted on it. */
    long checked(TableName table, Effect effect, long count) {
        Entered entered = tables.get(table);
        for (Reference reference : entered == null || count == 0 ? List.<Reference>of() : entered.references()) {
            if (reference.actsOn(effect)) {
                throw new Failure(
                        Reason.DESTINATION_CHANGED,
                        reference.name() + " would change rows that the source has changed already",
                        Problem.RETRIED,
                        new ConstraintConflict(reference.name().table(), reference.name()::equals));
            }
        }
        return count;
    }

    /** Comes before a commit, and before any DDL. */
    void leave() {
        if (!enabling.isEmpty()) {
            session.execute("SET CONSTRAINTS ALL IMMEDIATE; " + String.join("; ", enabling));
        }
        highest.forEach((sequence, value) -> Sequences.advancePast(session, sequence, value.toString()));
        highestQueries.forEach((sequence, query) -> Sequences.advancePast(session, sequence, query));
        highestQueries.clear();
        enabling.clear();
        highest.clear();
        tables.clear();
    }
}
