package dev.schemahold.connectors.postgres.object;

import dev.schemahold.connectors.postgres.session.Sql;
import dev.schemahold.connectors.postgres.type.TypeNames;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's SQL for schema objects.
 *
 * @param version the server's major version
 */
public record PostgresObjectDialect(int version) implements ObjectDialect {

    private static final int HAS_NULLS_NOT_DISTINCT = 15;
    private static final int HAS_VIRTUAL_COLUMNS = 18;

    @Override
    public String name() {
        return TypeNames.DIALECT;
    }

    @Override
    public @Nullable String objection(SchemaObject object) {
        Definition definition = object.definition();
        if (definition instanceof Definition.Generated generated
                && generated.virtual()
                && version < HAS_VIRTUAL_COLUMNS) {
            return "virtual columns need PostgreSQL " + HAS_VIRTUAL_COLUMNS;
        }
        if (definition instanceof Definition.Index index) {
            if (index.nullsNotDistinct() && version < HAS_NULLS_NOT_DISTINCT) {
                return "NULLS NOT DISTINCT needs PostgreSQL " + HAS_NULLS_NOT_DISTINCT;
            } else if (index.parts().stream().anyMatch(part -> part.length() != null)) {
                return "PostgreSQL has no index on the start of a column";
            }
        }
        return null;
    }

    @Override
    public String expression(String sql) {
        return SqlText.expression(sql);
    }

    @Override
    public String relocated(String sql, Map<TableName, TableName> names) {
        return SqlText.relocated(sql, names);
    }

    @Override
    public String comparable(String sql) {
        return SqlText.comparable(sql);
    }

    @Override
    public boolean namesIndexesBySchema() {
        return true;
    }

    @Override
    public String keyName(TableName table) {
        return table.name() + "_pkey";
    }

    @Override
    public boolean hasUniqueConstraints() {
        return true;
    }

    @Override
    public boolean skipsGeneratedColumns() {
        return true;
    }

    @Override
    public boolean altersInPlace(SchemaObject from, SchemaObject to) {
        return switch (from.kind()) {
            case VIEW ->
                ObjectStatements.isReplaceable((Definition.View) from.definition(), (Definition.View) to.definition());
            case GENERATED, INDEX, CONSTRAINT, FOREIGN_KEY -> false;
            default -> true;
        };
    }

    @Override
    public List<String> statements(ObjectStep step) {
        return ObjectStatements.of(step);
    }

    @Override
    public List<Hazard> hazards(ObjectStep step) {
        ObservedTable table = step.table();
        ObjectName.Kind kind = step.name().kind();
        Definition to = step.to() == null ? null : step.to().definition();
        if (to instanceof Definition.View view && view.materialized()) {
            return List.of(new Hazard(
                    Hazard.Code.SCANS_TABLE, "Runs the view's query once. Later refreshes are yours to run"));
        }
        if (table == null
                || kind.isComment()
                || kind == ObjectName.Kind.ROW
                || (to == null && kind == ObjectName.Kind.INDEX && !step.partitioned())) {
            return List.of();
        }
        String size = Sizes.size(table);
        Hazard brief = new Hazard(Hazard.Code.LOCKS_TABLE, "Takes a brief exclusive lock, and rewrites nothing");
        if (to == null
                || kind == ObjectName.Kind.DEFAULT
                || kind == ObjectName.Kind.KEY_NAME
                || (kind == ObjectName.Kind.IDENTITY && step.from() != null)) {
            return List.of(brief);
        } else if (kind == ObjectName.Kind.GENERATED) {
            return List.of(new Hazard(
                    Hazard.Code.REWRITES_TABLE,
                    "Makes the column again as the table's last, and rewrites " + size + " under an exclusive lock"));
        } else if (step.partitioned()
                || kind == ObjectName.Kind.NOT_NULL
                || kind == ObjectName.Kind.IDENTITY
                || (kind != ObjectName.Kind.INDEX && to instanceof Definition.Verbatim)) {
            return List.of(new Hazard(Hazard.Code.LOCKS_TABLE, "Reads " + size + " under a lock that blocks writes"));
        }
        Hazard work = kind == ObjectName.Kind.INDEX || to instanceof Definition.Index
                ? new Hazard(Hazard.Code.BUILDS_INDEX, "Builds an index on " + size + " without blocking writes")
                : new Hazard(Hazard.Code.SCANS_TABLE, "Checks " + size + " without blocking writes");
        return kind == ObjectName.Kind.INDEX && step.from() == null ? List.of(work) : List.of(work, brief);
    }

    @Override
    public @Nullable String violations(SchemaObject object) {
        Definition definition = object.definition();
        String table = Sql.quote(object.table());
        String rows = "SELECT * FROM " + table;
        if (definition instanceof Definition.NotNull || definition instanceof Definition.Identity) {
            return rows + " WHERE num_nulls(" + Sql.quote(object.name().name()) + ") = 1";
        } else if (definition instanceof Definition.Check check && check.validated()) {
            return rows + " WHERE NOT (" + check.sql() + ")";
        } else if (definition instanceof Definition.ForeignKey key && key.validated()) {
            return rows + " child WHERE " + (key.matchFull() ? "num_nonnulls(" : "num_nulls(")
                    + Sql.quoteAll(key.columns()) + (key.matchFull() ? ") > 0" : ") = 0")
                    + " AND NOT EXISTS (SELECT FROM " + Sql.quote(key.parent()) + " parent WHERE "
                    + Sql.each(
                            key.columns().size(),
                            " AND ",
                            i -> "parent." + Sql.quote(key.parentColumns().get(i)) + " = child."
                                    + Sql.quote(key.columns().get(i)))
                    + ")";
        } else if (definition instanceof Definition.Index index && index.unique()) {
            String values = Sql.list(index.parts(), Clauses::value);
            List<String> indexed = new ArrayList<>();
            if (!index.nullsNotDistinct()) {
                indexed.add("num_nulls(" + values + ") = 0");
            }
            if (index.whereSql() != null) {
                indexed.add("(" + index.whereSql() + ")");
            }
            return "SELECT * FROM (SELECT *, count(*) OVER (PARTITION BY " + values + ") AS schemahold_copies FROM "
                    + table + Sql.where(indexed) + ") counted WHERE schemahold_copies > 1";
        }
        return null;
    }
}
