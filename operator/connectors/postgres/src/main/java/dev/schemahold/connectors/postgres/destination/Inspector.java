package dev.schemahold.connectors.postgres.destination;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.TypeCatalog;
import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.StateStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Reads destination tables from the catalog. */
final class Inspector {
    /** Measuring a table waits for an exclusive lock on it, so the size of a locked one comes from the statistics. */
    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname, c.relnatts, coalesce(k.conname, '') AS key_name, size.rows, size.bytes,
              EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND classid = 'pg_rewrite'::regclass) AS in_rules,
                   ARRAY(SELECT a.attname::text FROM unnest(k.conkey) WITH ORDINALITY u(attnum, place)
                         JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = u.attnum ORDER BY u.place) AS key
            FROM unnest(?::text[], ?::text[]) wanted(schema, name)
            JOIN pg_namespace n ON n.nspname = wanted.schema
            JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name AND c.relkind IN ('r', 'p', 'v', 'f')
            LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p',
            LATERAL (
                WITH RECURSIVE tree(oid) AS (
                    SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
                SELECT sum(greatest(p.reltuples::bigint, pg_stat_get_live_tuples(p.oid))) AS rows,
                       sum(CASE WHEN p.oid IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock'
                                                    AND pid IS DISTINCT FROM pg_backend_pid())
                                THEN p.relpages * current_setting('block_size')::bigint
                                ELSE pg_table_size(p.oid) END) AS bytes
                FROM tree JOIN pg_class p ON p.oid = tree.oid WHERE p.relkind = 'r') size
            """;

    /** A column's clauses are its grants, each as its privilege and the rest of a GRANT from TO on. */
    private static final String COLUMNS = """
            SELECT attrelid, attnum, attname, atttypid, atttypmod, attnotnull, atthasdef OR attidentity <> '' AS filled,
                   attgenerated <> '' AS generated,
                   CASE WHEN attacl IS NULL THEN '{}' ELSE ARRAY(
                     SELECT format('%%s TO %%s%%s', g.privilege_type, CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END,
                                   CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)
                     FROM aclexplode(attacl) g ORDER BY 1) END AS grants
            FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum
            """;

    private final TypeCatalog types;
    /** The tables of {@code _schemahold} have one shape in each format, and nearly every commit writes some. */
    private final Map<TableName, Locked> records = new ConcurrentHashMap<>();

    Inspector(TypeCatalog types) {
        this.types = types;
    }

    Map<TableName, ObservedType> types(Session session, List<UserType> wanted) {
        return new TypeInspector(session, types).inspect(wanted);
    }

    /** Costs the server a small part of what an inspection does. */
    static boolean has(Session session, TableName table) {
        return !session.query(
                        Session.repeated(
                                "SELECT FROM pg_class WHERE relname = ?::text AND relkind IN ('r', 'p', 'v', 'f')"
                                        + " AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?::text)"),
                        row -> true,
                        table.name(),
                        table.schema())
                .isEmpty();
    }

    Map<TableName, ObservedTable> inspect(Session session, Collection<TableName> names) {
        List<Found> found = session.query(
                Session.repeated(TABLES),
                row -> new Found(
                        row.getLong("oid"),
                        new TableName(row.getString("nspname"), row.getString("relname")),
                        Session.strings(row, "key"),
                        row.getString("key_name"),
                        row.getInt("relnatts"),
                        row.getLong("rows"),
                        row.getLong("bytes"),
                        row.getBoolean("in_rules")),
                names.stream().map(TableName::schema).toList(),
                names.stream().map(TableName::name).toList());
        Map<TableName, ObservedTable> tables = new LinkedHashMap<>();
        if (found.isEmpty()) {
            return tables;
        }
        List<Long> oids = found.stream().map(Found::oid).distinct().toList();
        Map<Long, List<ObservedColumn>> columns = columns(
                session,
                session.query(Session.repeated(COLUMNS.formatted("ANY (?::oid[])")), Inspector::attribute, oids));
        Map<Long, List<DependentView>> views =
                found.stream().anyMatch(Found::inRules) ? DependentViews.of(session, oids) : Map.of();
        for (Found table : found) {
            tables.put(
                    table.name(),
                    new ObservedTable(
                            table.name(),
                            List.copyOf(columns.getOrDefault(table.oid(), List.of())),
                            table.key(),
                            table.keyName(),
                            views.getOrDefault(table.oid(), List.of()),
                            table.slots(),
                            table.rows(),
                            table.bytes()));
        }
        return tables;
    }

    /**
     * A table that nobody else can alter.
     *
     * @param types by column name, as {@code oids} are
     * @param oids all zero if any column's type has no binary form, since a binary COPY then fails though it leaves that column out
     * @param writable the columns that are not generated
     * @param plain whether COPY adds rows to it just as INSERT does: it has no rules, as a view has, and no row security
     */
    record Locked(Map<String, DataType> types, Map<String, Long> oids, List<ObservedColumn> writable, boolean plain) {
        List<Long> oids(Target target) {
            return target.names().stream()
                    .map(name -> oids.getOrDefault(name, 0L))
                    .toList();
        }
    }

    /** Takes one round trip, or none for one of our own tables that has been seen before. */
    Locked lock(Session session, TableName table) {
        Locked known = records.get(table);
        if (known == null) {
            known = lockAndRead(session, table);
            if (table.schema().equals(StateStore.SCHEMA)) {
                records.put(table, known);
            }
        }
        return known;
    }

    /** Has the table read again at its next use. */
    void forget(TableName table) {
        records.remove(table);
    }

    private Locked lockAndRead(Session session, TableName table) {
        String sql = "LOCK TABLE " + Sql.quote(table)
                + " IN ROW EXCLUSIVE MODE; SELECT a.*, NOT (relhasrules OR relrowsecurity) AS plain, (SELECT typreceive::oid <> 0 FROM pg_type WHERE oid = atttypid) AS receives FROM ("
                + COLUMNS.formatted("?::regclass") + ") a JOIN pg_class c ON c.oid = attrelid";
        List<Attribute> attributes = new ArrayList<>();
        AtomicBoolean plain = new AtomicBoolean();
        AtomicBoolean binary = new AtomicBoolean(true);
        session.forEach(
                sql,
                row -> {
                    attributes.add(attribute(row));
                    plain.set(row.getBoolean("plain"));
                    binary.compareAndSet(true, row.getBoolean("receives"));
                },
                Sql.quote(table));
        List<ObservedColumn> columns = columns(session, attributes).values().stream()
                .flatMap(List::stream)
                .toList();
        Set<String> generated = attributes.stream()
                .filter(Attribute::generated)
                .map(Attribute::name)
                .collect(Collectors.toSet());
        return new Locked(
                columns.stream().collect(Collectors.toMap(ObservedColumn::name, ObservedColumn::type)),
                attributes.stream()
                        .collect(Collectors.toMap(
                                Attribute::name,
                                attribute -> binary.get() ? attribute.type().oid() : 0L)),
                columns.stream()
                        .filter(column -> !generated.contains(column.name()))
                        .toList(),
                plain.get());
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getLong("attrelid"),
                row.getInt("attnum"),
                row.getString("attname"),
                new TypeId(row.getLong("atttypid"), row.getInt("atttypmod")),
                !row.getBoolean("attnotnull"),
                row.getBoolean("filled"),
                row.getBoolean("generated"),
                Session.strings(row, "grants"));
    }

    private Map<Long, List<ObservedColumn>> columns(Session session, List<Attribute> attributes) {
        Map<TypeId, DataType> resolved =
                types.resolve(session, attributes.stream().map(Attribute::type).toList());
        Map<Long, List<ObservedColumn>> columns = new HashMap<>();
        for (Attribute column : attributes) {
            columns.computeIfAbsent(column.table(), table -> new ArrayList<>())
                    .add(new ObservedColumn(
                            column.table() + "." + column.number(),
                            column.name(),
                            requireNonNull(resolved.get(column.type())),
                            column.nullable(),
                            column.filled(),
                            column.grants()));
        }
        return columns;
    }

    private record Found(
            long oid,
            TableName name,
            List<String> key,
            String keyName,
            int slots,
            long rows,
            long bytes,
            boolean inRules) {}

    private record Attribute(
            long table,
            int number,
            String name,
            TypeId type,
            boolean nullable,
            boolean filled,
            boolean generated,
            List<String> grants) {}
}
