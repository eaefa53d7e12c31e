package dev.schemahold.connectors.postgres.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.Grants;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.SinkObjects;
import dev.schemahold.spi.source.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads schema objects in a fixed number of queries. The server prints a definition under a share lock on its table. */
public final class ObjectCatalog {

    private static final Pattern LITERAL = Pattern.compile(
            "'((?:[^']++|'')*+)'::[\\w .\"]+(?:\\([0-9,]+\\)[a-z ]*)?|([0-9]+(?:\\.[0-9]+)?)|(t)rue|(f)alse");

    private static final int ATTEMPTS = 5;

    private final Session session;
    private final boolean atSource;
    private final Map<String, Set<ObjectName>> uses = new HashMap<>();
    private final List<SchemaObject> objects = new ArrayList<>();
    private final Map<ObjectName, IndexRows> indexes = new LinkedHashMap<>();
    private final Map<TableName, ObjectListing.Table> tables = new HashMap<>();

    private ObjectCatalog(Session session, boolean atSource) {
        this.session = session;
        this.atSource = atSource;
    }

    /** See {@link Source#objects} and {@link SinkObjects#inspect}. */
    public static ObjectListing read(Server server, Set<TableName> tables, Set<String> schemas, boolean atSource) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (Session session = server.session()) {
                // It gives up before the server looks for a deadlock, which could otherwise end someone's DDL.
                session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = '500ms'");
                ObjectListing listing = read(session, tables, schemas, atSource);
                if (listing != null) {
                    return listing;
                }
            } catch (Failure failure) {
                if (!Errors.isDroppedWhileRead(failure)) {
                    throw failure;
                }
            }
        }
        throw new Failure(Errors.droppedWhileRead(atSource));
    }

    /** The same for one table of a destination, as this transaction sees it. */
    public static ObjectListing around(Session session, TableName table) {
        return Optional.ofNullable(read(session, Set.of(table), Set.of(), false))
                .orElseThrow(() -> new Failure(Errors.droppedWhileRead(false)));
    }

    /** Null when something was dropped meanwhile. */
    private static @Nullable ObjectListing read(
            Session session, Set<TableName> tables, Set<String> schemas, boolean atSource) {
        List<TableName> names = List.copyOf(tables);
        List<Long> relations = session.query(
                ObjectQueries.SCOPE,
                row -> row.getLong(1),
                names.stream().map(TableName::schema).toList(),
                names.stream().map(TableName::name).toList(),
                schemas);
        ObjectListing listing = new ObjectCatalog(session, atSource).read(relations);
        return session.one(ObjectQueries.ANY_DROPPED, row -> row.getBoolean(1), relations) ? null : listing;
    }

    /** The objects of one relation, as this transaction sees them. */
    static Collection<SchemaObject> of(Session session, TableName relation) {
        return new ObjectCatalog(session, false)
                .read(session.query("SELECT ?::regclass::oid", row -> row.getLong(1), Sql.quote(relation)))
                .objects()
                .values();
    }

    private ObjectListing read(List<Long> relations) {
        session.forEach(
                ObjectQueries.USES,
                row -> uses.computeIfAbsent(row.getString("id"), id -> new LinkedHashSet<>())
                        .add(new ObjectName(
                                ObjectName.Kind.valueOf(row.getString("kind")), table(row), row.getString("name"))),
                relations);
        session.forEach(ObjectQueries.RELATIONS, this::relation, relations);
        session.forEach(ObjectQueries.COLUMNS, this::column, relations);
        session.forEach(ObjectQueries.INDEXES, this::indexPart, relations);
        List<SchemaObject> leftovers = new ArrayList<>();
        indexes.forEach(
                (name, index) -> (ObjectStatements.isTemporary(name) ? leftovers : objects).add(index.object(name)));
        session.forEach(ObjectQueries.CONSTRAINTS, this::constraint, relations, relations);
        List<String> notes =
                atSource ? session.query(ObjectQueries.LEFT_OUT, ObjectCatalog::leftOut, relations) : List.of();
        return ObjectListing.of(TypeNames.DIALECT, tables, objects, leftovers, notes);
    }

    private static String leftOut(ResultSet row) throws SQLException {
        return ObjectListing.neverCarried(row.getString("kind"), Session.strings(row, "names"));
    }

    private void relation(ResultSet row) throws SQLException {
        TableName table = table(row);
        Definition.Comment.Relation on = relationOf(row);
        ObjectName name = holder(row);
        if (on == Definition.Comment.Relation.SEQUENCE) {
            objects.add(new SchemaObject(
                    name, sequence(row, true), Set.of(), true, row.getObject("position", Long.class), Grants.NONE));
            if (row.getString("owner_table") != null) {
                TableName owner = new TableName(row.getString("owner_schema"), row.getString("owner_table"));
                String column = row.getString("owner_column");
                objects.add(new SchemaObject(
                        name.as(ObjectName.Kind.SEQUENCE_OWNER),
                        new Definition.SequenceOwner(owner, column),
                        Set.of(name, ObjectName.column(owner, column))));
            }
        } else if (on != Definition.Comment.Relation.TABLE) {
            Set<ObjectName> read = usesOf(row, "id");
            read.remove(name);
            Definition view = new Definition.View(
                    row.getString("query"),
                    on != Definition.Comment.Relation.VIEW,
                    options(row),
                    Session.strings(row, "results"));
            objects.add(new SchemaObject(name, view, read).granting(grants(row)));
        } else {
            tables.put(
                    table,
                    new ObjectListing.Table(
                            new ArrayList<>(), row.getString("relkind").equals("p")));
        }
        comment(row, ObjectName.of(ObjectName.Kind.COMMENT, table), on, name);
    }

    private static Grants grants(ResultSet row) throws SQLException {
        String owner = row.getString("barred_owner");
        return new Grants(
                Session.strings(row, "grants"),
                owner == null
                        ? null
                        : new Problem(
                                Reason.STATEMENT_FAILED,
                                "the view " + table(row) + " is in the way, and could not be given back to its owner "
                                        + owner + " once it was dropped",
                                "Grant that role to the destination's user, and give the role CREATE on the view's schema. Or drop the view"));
    }

    private void column(ResultSet row) throws SQLException {
        ObjectName column = ObjectName.column(table(row), row.getString("attname"));
        Definition.Comment.Relation on = relationOf(row);
        boolean ofTable = on == Definition.Comment.Relation.TABLE;
        comment(row, column.as(ObjectName.Kind.COLUMN_COMMENT), on, ofTable ? column : holder(row));
        if (!ofTable) {
            return;
        }
        requireNonNull(tables.get(column.table())).columns().add(column.name());
        if (row.getBoolean("attnotnull") && (atSource || !row.getBoolean("in_key"))) {
            objects.add(
                    new SchemaObject(column.as(ObjectName.Kind.NOT_NULL), new Definition.NotNull(), Set.of(column)));
        }
        String expression = row.getString("expression");
        Set<ObjectName> used = usesOf(row, "id");
        used.add(column);
        if (!row.getString("attgenerated").isEmpty()) {
            // Its column's type is nothing that the expression names.
            used.removeIf(other -> other.kind() == ObjectName.Kind.TYPE
                    && !expression.contains(other.table().name()));
            objects.add(new SchemaObject(
                    column.as(ObjectName.Kind.GENERATED),
                    new Definition.Generated(
                            expression, row.getString("attgenerated").equals("v")),
                    used));
        } else if (expression != null) {
            objects.add(new SchemaObject(
                    column.as(ObjectName.Kind.DEFAULT), new Definition.Default(expression, literal(expression)), used));
        } else if (!row.getString("attidentity").isEmpty()) {
            Definition identity = new Definition.Identity(
                    row.getString("attidentity").equals("a"), row.getString("sequence_name"), sequence(row, false));
            objects.add(new SchemaObject(
                    column.as(ObjectName.Kind.IDENTITY),
                    identity,
                    used,
                    true,
                    row.getObject("position", Long.class),
                    Grants.NONE));
        }
    }

    private static @Nullable String literal(String expression) {
        Matcher constant = LITERAL.matcher(expression);
        return constant.matches()
                ? IntStream.rangeClosed(1, constant.groupCount())
                        .mapToObj(constant::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow()
                        .replace("''", "'")
                : null;
    }

    /** Leaves out what the server would choose by itself. */
    private static Definition.Sequence sequence(ResultSet row, boolean hasOwnType) throws SQLException {
        String type = row.getString("sequence_type");
        long most =
                type.equals("bigint") ? Long.MAX_VALUE : type.equals("integer") ? Integer.MAX_VALUE : Short.MAX_VALUE;
        boolean ascends = row.getLong("seqincrement") > 0;
        return new Definition.Sequence(
                hasOwnType && !type.equals("bigint") ? type : null,
                unless(row, "seqstart", row.getLong(ascends ? "seqmin" : "seqmax")),
                unless(row, "seqincrement", 1),
                unless(row, "seqmin", ascends ? 1 : -most - 1),
                unless(row, "seqmax", ascends ? most : -1),
                unless(row, "seqcache", 1),
                row.getBoolean("seqcycle"));
    }

    private static @Nullable Long unless(ResultSet row, String column, long usual) throws SQLException {
        return row.getLong(column) == usual ? null : row.getLong(column);
    }

    private void indexPart(ResultSet row) throws SQLException {
        ObjectName name = new ObjectName(
                row.getBoolean("is_constraint") ? ObjectName.Kind.CONSTRAINT : ObjectName.Kind.INDEX,
                table(row),
                row.getString("name"));
        IndexRows index = indexes.get(name);
        if (index == null) {
            index = new IndexRows(
                    new Definition.Index(
                            List.of(),
                            row.getBoolean("indisunique"),
                            row.getString("method"),
                            List.of(),
                            row.getString("predicate"),
                            row.getBoolean("nulls_not_distinct"),
                            timing(row),
                            options(row)),
                    row.getString("verbatim"),
                    row.getBoolean("indisvalid"),
                    usesOf(row, "id"),
                    new ArrayList<>(),
                    new ArrayList<>());
            indexes.put(name, index);
            comment(row, name.as(ObjectName.Kind.INDEX_COMMENT), relationOf(row), name);
        }
        String column = row.getString("attname");
        index.uses()
                .add(
                        column != null && relationOf(row) == Definition.Comment.Relation.TABLE
                                ? ObjectName.column(name.table(), column)
                                : holder(row));
        if (row.getBoolean("included")) {
            index.include().add(column);
            return;
        }
        boolean descending = (row.getInt("flags") & 1) != 0;
        boolean nullsFirst = (row.getInt("flags") & 2) != 0;
        index.parts()
                .add(new Definition.Index.Part(
                        column,
                        row.getString("expression"),
                        descending,
                        nullsFirst == descending ? null : nullsFirst,
                        qualified(row, "collation"),
                        qualified(row, "class"),
                        null));
    }

    /** An index while its parts are being read. */
    private record IndexRows(
            Definition.Index whole,
            @Nullable String verbatim,
            boolean valid,
            Set<ObjectName> uses,
            List<Definition.Index.Part> parts,
            List<String> include) {

        SchemaObject object(ObjectName name) {
            Definition definition = verbatim != null
                    ? new Definition.Verbatim(verbatim, whole.unique())
                    : new Definition.Index(
                            parts,
                            whole.unique(),
                            whole.method(),
                            include,
                            whole.whereSql(),
                            whole.nullsNotDistinct(),
                            whole.timing(),
                            whole.storage());
            return new SchemaObject(name, definition, uses, valid, null, Grants.NONE);
        }
    }

    private void constraint(ResultSet row) throws SQLException {
        String type = row.getString("contype");
        String verbatim = row.getString("verbatim");
        String own = row.getString("conname");
        ObjectName name = type.equals("p")
                ? ObjectName.of(ObjectName.Kind.KEY_NAME, table(row))
                : new ObjectName(
                        type.equals("f") ? ObjectName.Kind.FOREIGN_KEY : ObjectName.Kind.CONSTRAINT, table(row), own);
        Set<ObjectName> used = usesOf(row, "id");
        if (type.equals("x")) {
            used.addAll(usesOf(row, "index_id"));
        }
        if (type.equals("p")) {
            objects.add(new SchemaObject(name, new Definition.KeyName(own), used));
        } else if (verbatim != null) {
            objects.add(new SchemaObject(name, new Definition.Verbatim(verbatim, true), used));
        } else if (type.equals("c")) {
            objects.add(new SchemaObject(
                    name, new Definition.Check(row.getString("expression"), row.getBoolean("convalidated")), used));
        } else if (type.equals("f")) {
            Definition key = new Definition.ForeignKey(
                    Session.strings(row, "columns"),
                    new TableName(row.getString("parent_schema"), row.getString("parent_table")),
                    Session.strings(row, "parent_columns"),
                    action(row.getString("confupdtype")),
                    action(row.getString("confdeltype")),
                    row.getString("confmatchtype").equals("f"),
                    timing(row),
                    row.getBoolean("convalidated"));
            objects.add(new SchemaObject(name, key, used));
        }
        comment(
                row,
                new ObjectName(ObjectName.Kind.CONSTRAINT_COMMENT, name.table(), own),
                Definition.Comment.Relation.TABLE,
                name);
    }

    private static Definition.ForeignKey.Action action(String code) {
        return switch (code) {
            case "r" -> Definition.ForeignKey.Action.RESTRICT;
            case "c" -> Definition.ForeignKey.Action.CASCADE;
            case "n" -> Definition.ForeignKey.Action.SET_NULL;
            case "d" -> Definition.ForeignKey.Action.SET_DEFAULT;
            default -> Definition.ForeignKey.Action.NO_ACTION;
        };
    }

    private static Definition.Timing timing(ResultSet row) throws SQLException {
        return row.getBoolean("condeferred")
                ? Definition.Timing.DEFERRED
                : row.getBoolean("condeferrable") ? Definition.Timing.IMMEDIATE : Definition.Timing.NOT_DEFERRABLE;
    }

    private void comment(ResultSet row, ObjectName name, Definition.Comment.Relation on, ObjectName subject)
            throws SQLException {
        String text = row.getString("comment");
        if (text != null) {
            objects.add(new SchemaObject(name, new Definition.Comment(text, on), Set.of(subject)));
        }
    }

    private Set<ObjectName> usesOf(ResultSet row, String id) throws SQLException {
        return new LinkedHashSet<>(uses.getOrDefault(row.getString(id), Set.of()));
    }

    private static Map<String, String> options(ResultSet row) throws SQLException {
        return Session.strings(row, "options").stream()
                .map(option -> option.split("=", 2))
                .collect(toMap(option -> option[0], option -> option[1]));
    }

    /** A built-in one has no schema. */
    private static @Nullable TableName qualified(ResultSet row, String prefix) throws SQLException {
        String schema = row.getString(prefix + "_schema");
        return schema == null
                ? null
                : new TableName(schema.equals("pg_catalog") ? "" : schema, row.getString(prefix + "_name"));
    }

    /** The table, view or sequence of a row. */
    private static ObjectName holder(ResultSet row) throws SQLException {
        return ObjectName.of(
                switch (relationOf(row)) {
                    case TABLE -> ObjectName.Kind.TABLE;
                    case SEQUENCE -> ObjectName.Kind.SEQUENCE;
                    case VIEW, MATERIALIZED_VIEW -> ObjectName.Kind.VIEW;
                },
                table(row));
    }

    private static Definition.Comment.Relation relationOf(ResultSet row) throws SQLException {
        return switch (row.getString("relkind")) {
            case "v" -> Definition.Comment.Relation.VIEW;
            case "m" -> Definition.Comment.Relation.MATERIALIZED_VIEW;
            case "S" -> Definition.Comment.Relation.SEQUENCE;
            default -> Definition.Comment.Relation.TABLE;
        };
    }

    private static TableName table(ResultSet row) throws SQLException {
        return new TableName(row.getString("nspname"), row.getString("relname"));
    }
}
