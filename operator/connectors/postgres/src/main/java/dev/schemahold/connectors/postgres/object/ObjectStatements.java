package dev.schemahold.connectors.postgres.object;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.postgres.ddl.PostgresDialect;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the SQL for one step. Where the server can, it builds and validates without blocking writes. */
public final class ObjectStatements {

    private static final Pattern TEMPORARY = Pattern.compile("schemahold_building_[0-9a-z]{16}");

    private final List<String> sql = new ArrayList<>();
    private final ObjectStep step;
    private final ObjectName name;
    private final String table;
    private final String own;
    private final @Nullable Definition from;
    private final @Nullable Definition to;

    private ObjectStatements(ObjectStep step) {
        this.step = step;
        name = step.name();
        table = Sql.quote(name.table());
        own = name.kind() == ObjectName.Kind.ROW ? "" : Sql.quote(name.name());
        from = step.from() == null ? null : step.from().definition();
        to = step.to() == null ? null : step.to().definition();
    }

    public static List<String> of(ObjectStep step) {
        ObjectStatements statements = new ObjectStatements(step);
        statements.write();
        return statements.sql.stream().map(SqlText::stable).toList();
    }

    static boolean isTemporary(ObjectName index) {
        return TEMPORARY.matcher(index.name()).matches();
    }

    /** A partitioned table has no concurrent builds, and a materialized view no writers. */
    static boolean isOnline(ObjectStep step) {
        return step.table() != null && !step.partitioned();
    }

    /** Whether CREATE OR REPLACE can turn one view into the other, which keeps its grants and those that read it. */
    static boolean isReplaceable(Definition.View from, Definition.View to) {
        return !from.materialized()
                && !to.materialized()
                && Collections.indexOfSubList(to.results(), from.results()) == 0;
    }

    private void write() {
        switch (name.kind()) {
            case SEQUENCE -> sequence();
            case SEQUENCE_OWNER ->
                sql.add("ALTER SEQUENCE " + table + " OWNED BY "
                        + (to instanceof Definition.SequenceOwner owner
                                ? Sql.quote(owner.table()) + "." + Sql.quote(owner.column())
                                : "NONE"));
            case GENERATED -> generated();
            case NOT_NULL -> alterColumn(to == null ? "DROP NOT NULL" : "SET NOT NULL");
            case DEFAULT -> alterColumn(to == null ? "DROP DEFAULT" : "SET " + Clauses.fill(name.table(), to));
            case IDENTITY -> identity();
            case KEY_NAME -> {
                if (from instanceof Definition.KeyName was && to instanceof Definition.KeyName now) {
                    alter("RENAME CONSTRAINT " + Sql.quote(was.name()) + " TO " + Sql.quote(now.name()));
                }
            }
            case INDEX -> index();
            case CONSTRAINT, FOREIGN_KEY -> constraint();
            case ROW -> row(requireNonNull(step.table()));
            case VIEW -> view();
            default -> comment();
        }
    }

    private void sequence() {
        if (!(to instanceof Definition.Sequence sequence)) {
            sql.add("DROP SEQUENCE " + table);
        } else if (from == null) {
            sql.add(PostgresDialect.createSchema(name.table().schema()));
            sql.add(("CREATE SEQUENCE " + table + " " + sequence.describe()).strip());
        } else {
            sql.add("ALTER SEQUENCE " + table + " AS " + requireNonNullElse(sequence.type(), "bigint") + " "
                    + String.join(" ", Clauses.options(sequence)));
        }
    }

    /** Only a new column can become generated, and only a stored one can keep its values. A new one needs its grants again. */
    private void generated() {
        if (to == null && from instanceof Definition.Generated was && !was.virtual()) {
            alterColumn("DROP EXPRESSION");
            return;
        }
        ObservedColumn column = requireNonNull(step.table()).column(name.name()).orElseThrow();
        alter("DROP COLUMN " + own + ", ADD COLUMN " + own + " " + column.type().sql()
                + (to == null ? "" : " " + Clauses.fill(name.table(), to)));
        for (String grant : column.clauses()) {
            int privilege = grant.indexOf(' ');
            sql.add("GRANT " + grant.substring(0, privilege) + " (" + own + ") ON " + table
                    + grant.substring(privilege));
        }
    }

    private void identity() {
        if (!(to instanceof Definition.Identity now)) {
            alterColumn("DROP IDENTITY");
        } else if (from instanceof Definition.Identity was) {
            alterColumn(
                    "SET " + Clauses.generation(now) + " SET " + String.join(" SET ", Clauses.options(now.options())));
            if (now.sequence() != null
                    && was.sequence() != null
                    && !now.sequence().equals(was.sequence())) {
                sql.add("ALTER SEQUENCE " + inSchema(was.sequence()) + " RENAME TO " + Sql.quote(now.sequence()));
            }
        } else {
            alterColumn("SET NOT NULL");
            alterColumn("ADD " + Clauses.fill(name.table(), now));
        }
    }

    /** An index that is replaced stays in force until the new one is ready. */
    private void index() {
        boolean replaces = isOnline(step)
                && to != null
                && step.from() != null
                && step.from().usable();
        if (replaces) {
            String built = buildAside();
            sql.add("DROP INDEX " + inSchema(name.name()));
            sql.add("ALTER INDEX " + inSchema(built) + " RENAME TO " + own);
            return;
        }
        if (from != null) {
            sql.add("DROP INDEX " + (isOnline(step) ? "CONCURRENTLY " : "") + inSchema(name.name()));
        }
        if (to != null) {
            build(name.name());
        }
    }

    private String buildAside() {
        String temporary =
                "schemahold_building_" + Digests.of(16, List.of(name.table().name(), name.name()));
        build(temporary);
        return temporary;
    }

    private void build(String as) {
        Definition index = requireNonNull(to);
        sql.add("CREATE " + (index.restrictsRows() ? "UNIQUE " : "") + "INDEX "
                + (isOnline(step) ? "CONCURRENTLY " : "") + Sql.quote(as) + " ON " + table + " "
                + Clauses.index(index));
    }

    private void constraint() {
        String validate = "VALIDATE CONSTRAINT " + own;
        Definition unchecked = to instanceof Definition.Check check
                ? new Definition.Check(check.sql(), false)
                : to instanceof Definition.ForeignKey key ? key.validated(false) : null;
        if (unchecked != null && unchecked.equals(from)) {
            alter(validate);
            return;
        }
        String built = to instanceof Definition.Index && isOnline(step) ? buildAside() : null;
        if (from != null) {
            alter("DROP CONSTRAINT " + own);
        }
        if (built != null && to instanceof Definition.Index index) {
            alter("ADD CONSTRAINT " + own + " UNIQUE USING INDEX " + Sql.quote(built)
                    + index.timing().sql());
        } else if (to != null) {
            boolean validatesLater = unchecked != null && !unchecked.equals(to) && isOnline(step);
            alter("ADD CONSTRAINT " + own + " " + Clauses.constraint(to)
                    + (validatesLater || to.equals(unchecked) ? " NOT VALID" : ""));
            if (validatesLater) {
                alter(validate);
            }
        }
    }

    private void row(ObservedTable of) {
        if (!(to instanceof Definition.Row row)) {
            sql.add("DELETE FROM " + table + " WHERE " + Clauses.key(of, name));
        } else if (from == null) {
            sql.add("INSERT INTO " + table + " (" + Sql.quoteAll(row.columns()) + ") OVERRIDING SYSTEM VALUE VALUES ("
                    + Sql.list(row.values().values(), Clauses::cell) + ")");
        } else {
            String cells = Sql.list(
                    row.values().entrySet().stream()
                            .filter(cell -> !of.key().contains(cell.getKey()))
                            .toList(),
                    cell -> Sql.quote(cell.getKey()) + " = " + Clauses.cell(cell.getValue()));
            if (!cells.isEmpty()) {
                sql.add("UPDATE " + table + " SET " + cells + " WHERE " + Clauses.key(of, name));
            }
        }
    }

    private void view() {
        boolean replaces =
                from instanceof Definition.View was && to instanceof Definition.View now && isReplaceable(was, now);
        if (from instanceof Definition.View was && !replaces) {
            sql.add("DROP " + noun(was) + table);
        }
        if (to instanceof Definition.View view) {
            if (from == null) {
                sql.add(PostgresDialect.createSchema(name.table().schema()));
            }
            sql.add("CREATE " + (replaces ? "OR REPLACE " : "") + noun(view) + table + Clauses.with(view.options())
                    + " AS (" + view.sql() + ")");
            if (!replaces) {
                sql.addAll(requireNonNull(step.to()).grants().sql());
            }
        }
    }

    private static String noun(Definition.View view) {
        return view.materialized() ? "MATERIALIZED VIEW " : "VIEW ";
    }

    private void comment() {
        Definition.Comment comment = (Definition.Comment) requireNonNull(to == null ? from : to);
        String subject = switch (name.kind()) {
            case COLUMN_COMMENT -> "COLUMN " + table + "." + own;
            case INDEX_COMMENT -> "INDEX " + inSchema(name.name());
            case CONSTRAINT_COMMENT -> "CONSTRAINT " + own + " ON " + table;
            default -> comment.on().name().replace('_', ' ') + " " + table;
        };
        sql.add("COMMENT ON " + subject + " IS " + (to == null ? "NULL" : Sql.literal(comment.text())));
    }

    private String inSchema(String relation) {
        return Sql.quote(new TableName(name.table().schema(), relation));
    }

    private void alterColumn(String action) {
        alter("ALTER COLUMN " + own + " " + action);
    }

    private void alter(String action) {
        sql.add("ALTER TABLE " + table + " " + action);
    }
}
