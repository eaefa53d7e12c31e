package dev.schemahold.connectors.mysql.object;

import static dev.schemahold.connectors.sql.mysql.MySqlText.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.ddl.MySqlStatements;
import dev.schemahold.connectors.mysql.session.MySqlErrors;
import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.jdbc.LookupRows;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.SinkObjects;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The schema objects of a MySQL destination. AUTO_INCREMENT keeps ahead of the rows by itself, so no position is ever set. */
public final class MySqlObjects implements SinkObjects {

    private static final int[] VIOLATIONS = {1048, 1062, 1138, 1265, 1452, 3819, 4025};
    private static final String SCRATCH = "schemahold_scratch";

    private final MySqlHost host;
    private final BiConsumer<String, MySqlSession> enlist;

    /** The second marks a session as writing under a lease, and fails if its server has lost that. */
    public MySqlObjects(MySqlHost host, BiConsumer<String, MySqlSession> enlist) {
        this.host = host;
        this.enlist = enlist;
    }

    @Override
    public ObjectListing inspect(Set<TableName> tables, Set<String> schemas) {
        return MySqlObjectCatalog.read(host, tables, schemas, false);
    }

    @Override
    public List<SchemaObject> rows(ObservedTable table, List<ObjectName> rows) {
        List<String> columns =
                table.columns().stream().map(ObservedColumn::name).toList();
        String which = IntStream.range(0, rows.size())
                .mapToObj(i -> " WHEN " + MySqlObjectStatements.key(table, rows.get(i)) + " THEN " + i)
                .collect(joining("", "CASE", " END"));
        String where =
                rows.stream().map(row -> MySqlObjectStatements.key(table, row)).collect(joining(" OR "));
        try (MySqlSession session = host.session()) {
            return session.query(
                    "SELECT " + MySqlText.quoteAll(columns) + ", " + which + " FROM " + quote(table.name()) + " WHERE "
                            + where,
                    found -> new SchemaObject(
                            rows.get(found.getInt(columns.size() + 1)), LookupRows.read(found, columns), Set.of()));
        }
    }

    @Override
    public Definition canonical(SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        Definition definition = object.definition();
        if (definition instanceof Definition.ForeignKey key) {
            UnaryOperator<Definition.ForeignKey.Action> alike = action ->
                    action == Definition.ForeignKey.Action.RESTRICT ? Definition.ForeignKey.Action.NO_ACTION : action;
            return new Definition.ForeignKey(
                    key.columns(),
                    key.parent(),
                    key.parentColumns(),
                    alike.apply(key.onUpdate()),
                    alike.apply(key.onDelete()),
                    false,
                    key.timing(),
                    true);
        } else if (definition instanceof Definition.Index index
                ? index.parts().stream().allMatch(part -> part.sql() == null)
                : !definition.isNative()
                        && object.kind() != ObjectName.Kind.DEFAULT
                        && object.kind() != ObjectName.Kind.ROW) {
            return definition;
        }
        try (MySqlSession session = in(object.table().schema())) {
            return definition instanceof Definition.View view
                    ? spelled(session, object.table().schema(), view)
                    : spelled(session, object, requireNonNull(table));
        }
    }

    /** No view is temporary, so one is made under a name of its own and dropped again. */
    private static Definition spelled(MySqlSession session, String schema, Definition.View view) {
        TableName scratch =
                new TableName(schema, SCRATCH + "_" + session.one("SELECT CONNECTION_ID()", row -> row.getString(1)));
        session.execute(MySqlObjectStatements.view(scratch, view, true));
        try {
            return MySqlObjectCatalog.view(session, scratch);
        } finally {
            session.execute("DROP VIEW " + quote(scratch));
        }
    }

    /** The temporary table goes with the session. */
    private static Definition spelled(MySqlSession session, SchemaObject object, ObservedTable table) {
        TableName scratch = new TableName(object.table().schema(), SCRATCH);
        ObservedTable plain = table.withColumns(table.columns().stream()
                .map(column -> new ObservedColumn(
                        "",
                        column.name(),
                        column.type(),
                        true,
                        false,
                        column.clauses().stream()
                                .filter(clause -> clause.startsWith("CHARACTER SET "))
                                .toList()))
                .toList());
        session.execute("CREATE TEMPORARY TABLE " + quote(scratch) + " ("
                + plain.columns().stream().map(MySqlStatements::definition).collect(joining(", ")) + ", "
                + MySqlStatements.ROW_ID_DEFINITION + " PRIMARY KEY) ENGINE = InnoDB ROW_FORMAT = DYNAMIC");
        if (object.definition() instanceof Definition.Row row) {
            session.execute(MySqlObjectStatements.insert(scratch, row));
            return session.<Definition>one(
                    "SELECT " + MySqlText.quoteAll(row.columns()) + " FROM " + quote(scratch),
                    found -> LookupRows.read(found, row.columns()));
        }
        ObjectName name = new ObjectName(
                object.kind(),
                scratch,
                object.kind().isOfColumn() ? object.name().name() : SCRATCH);
        MySqlObjectStatements.of(
                        new ObjectStep(null, new SchemaObject(name, object.definition(), Set.of()), plain, false))
                .forEach(session::execute);
        return MySqlObjectCatalog.show(session, scratch, false).objects.stream()
                .filter(made -> made.name().equals(name))
                .findFirst()
                .map(SchemaObject::definition)
                .orElse(object.definition());
    }

    @Override
    public long count(String query, @Nullable String schema) {
        try (MySqlSession session = host.session()) {
            return session.one("SELECT COUNT(*) FROM (" + query + ") violations", row -> row.getLong(1));
        }
    }

    @Override
    public void run(List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
        try (MySqlSession session = host.session()) {
            session.execute("SET lock_wait_timeout = "
                    + Math.max(
                            1,
                            Math.min(
                                    lockTimeout.toSeconds(),
                                    Duration.ofDays(365).toSeconds())));
            if (lease != null) {
                enlist.accept(lease, session);
            }
            for (String sql : steps.stream()
                    .flatMap(step -> MySqlObjectStatements.of(step).stream())
                    .toList()) {
                if (schema != null && sql.matches("(?s)CREATE [A-Z ]*VIEW .*")) {
                    use(session, schema);
                }
                session.execute(sql);
            }
        } catch (Failure failure) {
            throw MySqlErrors.is(failure, VIOLATIONS)
                    ? new Failure(failure.problem(), new ConstraintConflict(new TableName("", ""), name -> false))
                    : failure;
        }
    }

    private MySqlSession in(String schema) {
        MySqlSession session = host.session();
        try {
            use(session, schema);
            return session;
        } catch (Failure failure) {
            session.close();
            throw MySqlErrors.is(failure, MySqlErrors.UNKNOWN_DATABASE)
                    ? new Failure(
                            Reason.STATEMENT_FAILED,
                            "the database " + schema + " does not exist in the destination yet",
                            "It will be tried again. If this lasts, create it",
                            failure)
                    : failure;
        }
    }

    /** A session cannot leave its database again, so it is not used afterwards. */
    private static void use(MySqlSession session, String schema) {
        session.spoil();
        session.execute("USE " + quote(schema));
    }
}
