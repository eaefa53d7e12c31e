package dev.schemahold.connectors.postgres.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.StoredNames;
import dev.schemahold.connectors.postgres.session.StoredText;
import dev.schemahold.connectors.postgres.type.SourceValues;
import dev.schemahold.connectors.postgres.type.TypeCatalog;
import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads source tables in a fixed number of queries, and locks none of them. */
public final class SystemCatalog {
    /** Defines {@code tree}: each table of {@code wanted}, and each partition below it. */
    public static final String TREE = """
            tree(root, oid, attachment) AS (
                SELECT oid, oid, '' FROM wanted
                UNION ALL
                SELECT tree.root, i.inhrelid, tree.attachment || '.' || i.xmin::text
                FROM tree JOIN pg_inherits i ON i.inhparent = tree.oid AND NOT i.inhdetachpending
                JOIN pg_class child ON child.oid = i.inhrelid AND child.relispartition)
            """;

    private static final String MATCHING = """
            SELECT c.oid FROM unnest(?::text[], ?::text[], ?::boolean[]) pattern(schema, name, exact)
            JOIN pg_namespace n ON n.nspname LIKE pattern.schema
            JOIN pg_class c ON c.relnamespace = n.oid AND c.relname LIKE pattern.name
            WHERE c.relkind IN ('r', 'p', 'v', 'm') AND c.relpersistence <> 't' AND (pattern.exact OR NOT (
                c.relkind IN ('v', 'm') OR c.relispartition OR starts_with(n.nspname, 'pg_') OR n.nspname IN ('information_schema', '_schemahold')))
            """;

    /** A deferrable key lets rows share a value within a transaction, so it cannot identify them in the log. */
    private static final String TABLES =
            """
            SELECT c.oid, %s AS nspname, %s AS relname, c.relnatts, c.relkind = 'p' AS partitioned, c.relkind IN ('v', 'm') AS is_view,
                   (SELECT (i.indkey::smallint[])[0:i.indnkeyatts - 1] FROM pg_index i
                    WHERE i.indrelid = c.oid AND i.indimmediate AND (i.indisprimary OR i.indisreplident AND c.relreplident = 'i')
                    ORDER BY i.indisprimary DESC LIMIT 1) AS key
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid = ANY (?::oid[]) AND c.relkind IN ('r', 'p', 'v', 'm')
            ORDER BY n.nspname, c.relname
            """.formatted(StoredNames.select("n.nspname"), StoredNames.select("c.relname"));

    private static final String FILES = "WITH RECURSIVE wanted AS (SELECT unnest(?::oid[]) AS oid), " + TREE
            + """
            SELECT tree.root, tree.oid, tree.attachment, c.relfilenode,
                   ARRAY(SELECT %s FROM pg_attribute WHERE attrelid = c.oid AND atthasmissing) AS filled
            FROM tree JOIN pg_class c ON c.oid = tree.oid WHERE c.relkind <> 'p'
            """.formatted(StoredNames.select("attname"));

    private static final String COLUMNS = """
            SELECT attrelid, attnum, %s AS attname, atttypid, atttypmod, attisdropped, attgenerated, xmin::text AS version
            FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attnum > 0 ORDER BY attrelid, attnum
            """.formatted(StoredNames.select("attname"));

    private static final String SPELLINGS = """
            WITH RECURSIVE walk(root, oid) AS (
                SELECT oid, oid FROM unnest(?::oid[]) oid
                UNION
                SELECT walk.root, part.oid FROM walk JOIN pg_type t ON t.oid = walk.oid, LATERAL (
                    VALUES (t.typbasetype), (t.typelem)
                    UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0
                    UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)) part(oid))
            SELECT walk.root, e.oid, CASE WHEN ? THEN encode(convert_to(e.enumlabel::text, 'SQL_ASCII'), 'escape') ELSE e.enumlabel::text END
            FROM walk JOIN pg_enum e ON e.enumtypid = walk.oid
            UNION ALL
            SELECT walk.root, t.oid, ARRAY(SELECT attnum FROM pg_attribute
                                           WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY 1)::text
            FROM walk JOIN pg_type t ON t.oid = walk.oid AND t.typtype = 'c'
            UNION ALL
            SELECT walk.root, walk.oid, scale(1::money::numeric)::text FROM walk WHERE walk.oid = 'money'::regtype AND ?
            """;

    private static final String SPARE_TYPES = """
            SELECT t.oid FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace LEFT JOIN pg_class own ON own.oid = t.typrelid
            WHERE n.nspname = ANY (?::text[]) AND (t.typtype IN ('e', 'd', 'r') OR own.relkind = 'c')
              AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = t.oid AND deptype = 'e')
              AND NOT EXISTS (SELECT FROM pg_depend d JOIN pg_class c ON c.oid = d.objid AND c.relkind IN ('r', 'p')
                              WHERE d.classid = 'pg_class'::regclass AND d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray))
            ORDER BY t.oid
            """;

    /** The first version whose log can carry stored generated columns. */
    public static final int LOGS_GENERATED = 18;

    private final TypeCatalog types;

    private final @Nullable String publication;

    /** With a publication that somebody else keeps, each table's storage also says how that has it. */
    public SystemCatalog(TypeCatalog types, @Nullable String publication) {
        this.publication = publication;
        this.types = types;
    }

    /** Begins the kind of transaction in which the other methods see one moment. */
    public static void begin(Session session) {
        session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    }

    /** The ids of the tables that match. */
    public List<String> matching(Session session, List<TablePattern> patterns) {
        return session.query(
                MATCHING,
                row -> row.getString(1),
                patterns.stream().map(pattern -> like(pattern.schema())).toList(),
                patterns.stream().map(pattern -> like(pattern.table())).toList(),
                patterns.stream().map(pattern -> pattern.exact() != null).toList());
    }

    /** Those of the tables that exist, by id, in the order of their names. */
    public Map<String, CatalogTable> read(Session session, Collection<String> ids) {
        Map<String, Parts> parts = new HashMap<>();
        ids.forEach(id -> parts.put(id, new Parts()));
        List<TypeId> used = new ArrayList<>();
        session.forEach(
                Session.repeated(COLUMNS),
                row -> {
                    Parts table = requireNonNull(parts.get(row.getString("attrelid")));
                    if (row.getBoolean("attisdropped")) {
                        table.dropped.put(row.getInt("attnum"), (int) row.getLong("version"));
                    } else {
                        Attribute attribute = attribute(row, session.names());
                        table.attributes.add(attribute);
                        used.add(attribute.type());
                    }
                },
                parts.keySet());
        if (publication != null) {
            Membership.read(session, publication, parts.keySet())
                    .forEach((id, membership) ->
                            requireNonNull(parts.get(id)).published = Storage.PUBLISHED + membership.mark());
        }
        session.forEach(
                Session.repeated(FILES),
                row -> {
                    Parts table = requireNonNull(parts.get(row.getString("root")));
                    table.files.put(
                            row.getLong("oid"),
                            new Storage.File(
                                    row.getLong("relfilenode"), row.getString("attachment") + table.published));
                    table.filled.addAll(session.names().all(row, "filled"));
                },
                parts.keySet());
        Types known =
                new Types(types(session, used), spellings(session, used), session.majorVersion() >= LOGS_GENERATED);
        Map<String, CatalogTable> tables = new LinkedHashMap<>();
        List<String> views = new ArrayList<>();
        session.forEach(
                Session.repeated(TABLES),
                row -> {
                    String id = row.getString("oid");
                    if (row.getBoolean("is_view")) {
                        views.add(id);
                    }
                    tables.put(id, table(row, requireNonNull(parts.get(id)), known, session.names()));
                },
                parts.keySet());
        CatalogView.read(session, views)
                .forEach((id, view) -> tables.computeIfPresent(id, (same, table) -> view.describing(table)));
        return tables;
    }

    /** The {@link Storage.Trace#version} of each of a table's columns, by attnum. */
    public static Map<Integer, Long> columnVersions(Session session, String id) {
        Map<Integer, Long> versions = new HashMap<>();
        session.forEach(
                COLUMNS,
                row -> {
                    if (!row.getBoolean("attisdropped")) {
                        versions.put(row.getInt("attnum"), row.getLong("version"));
                    }
                },
                List.of(id));
        return versions;
    }

    /** The users' types in these schemas that no table's column has. */
    public List<DataType> spareTypes(Session session, Set<String> schemas) {
        List<TypeId> ids = session.query(SPARE_TYPES, row -> new TypeId(row.getLong(1), -1), schemas);
        Map<TypeId, DataType> found = types(session, ids);
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(found.get(id)))
                .filter(DataType::hasUserTypes)
                .toList();
    }

    /** Those of the types that exist. */
    public Map<TypeId, DataType> types(Session session, Collection<TypeId> wanted) {
        Map<TypeId, DataType> found = new HashMap<>(types.resolve(session, wanted));
        found.replaceAll((id, type) -> SourceValues.type(type, session));
        return found;
    }

    private static CatalogTable table(ResultSet row, Parts parts, Types types, StoredNames names) throws SQLException {
        List<SourceColumn> columns = new ArrayList<>();
        Map<Integer, Storage.Trace> traces = new HashMap<>();
        for (Attribute column : parts.attributes) {
            boolean logged = column.generated().isEmpty() || (column.generated().equals("s") && types.logsGenerated());
            columns.add(new SourceColumn(
                    column.number(),
                    column.name(),
                    requireNonNull(types.resolved().get(column.type())),
                    logged));
            Storage.Origin origin = column.generated().equals("v")
                    ? Storage.Origin.COMPUTED
                    : parts.filled.contains(column.name()) ? Storage.Origin.CONSTANT : Storage.Origin.NULL;
            traces.put(
                    column.number(),
                    new Storage.Trace(
                            column.version(),
                            origin,
                            types.spellings().getOrDefault(column.type().oid(), Map.of())));
        }
        Storage storage =
                new Storage(row.getInt("relnatts"), row.getBoolean("partitioned"), parts.files, traces, Set.of());
        TableName name = new TableName(names.get(row, "nspname"), names.get(row, "relname"));
        return new CatalogTable(
                new SourceTable(
                        row.getString("oid"), name, List.copyOf(columns), Session.integers(row, "key"), storage.text()),
                storage,
                parts.dropped);
    }

    private static Attribute attribute(ResultSet row, StoredNames names) throws SQLException {
        return new Attribute(
                row.getInt("attnum"),
                names.get(row, "attname"),
                new TypeId(row.getLong("atttypid"), row.getInt("atttypmod")),
                row.getString("attgenerated"),
                row.getLong("version"));
    }

    private static Map<Long, Map<Long, String>> spellings(Session session, List<TypeId> used) {
        boolean scalesMoney = session.moneyScale() != Session.CENTS;
        Set<Long> own = used.stream()
                .filter(type -> !type.isBuiltIn() || scalesMoney)
                .map(TypeId::oid)
                .collect(toSet());
        Map<Long, Map<Long, String>> spellings = new HashMap<>();
        if (!own.isEmpty()) {
            session.forEach(
                    SPELLINGS,
                    row -> spellings
                            .computeIfAbsent(row.getLong(1), type -> new HashMap<>())
                            .put(row.getLong(2), Storage.Trace.digest(row.getString(3))),
                    own,
                    StoredText.mayBeUndecodable(session),
                    scalesMoney);
        }
        return spellings;
    }

    private static String like(List<String> pieces) {
        return pieces.stream()
                .map(piece -> piece.replaceAll("[\\\\%_]", "\\\\$0"))
                .collect(joining("%"));
    }

    private record Attribute(int number, String name, TypeId type, String generated, long version) {}

    private record Types(
            Map<TypeId, DataType> resolved, Map<Long, Map<Long, String>> spellings, boolean logsGenerated) {}

    /** What the queries have found of one table so far. */
    private static final class Parts {
        private final List<Attribute> attributes = new ArrayList<>();
        private final Map<Integer, Integer> dropped = new HashMap<>();
        private final Map<Long, Storage.File> files = new HashMap<>();
        private final Set<String> filled = new HashSet<>();
        private String published = "";
    }
}
