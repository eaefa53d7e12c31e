package dev.schemahold.connectors.postgres.type;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.StoredNames;
import dev.schemahold.connectors.postgres.session.StoredText;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Looks types up, in one query at most. A domain is taken as its base type. */
public final class TypeCatalog {
    /** Labels that may be no text are not asked for, and their enum is then known by its name alone. */
    private static final String WALK = """
            WITH RECURSIVE walk(oid, modifier) AS (
                SELECT * FROM unnest(?::oid[], ?::integer[])
                UNION
                SELECT CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
                       CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE w.modifier END
                FROM walk w JOIN pg_type t ON t.oid = w.oid
                WHERE t.typtype = 'd' OR t.typelem <> 0)
            SELECT w.oid, w.modifier, %s AS name, t.typtype, t.typbasetype, t.typtypmod,
                   (SELECT e.oid FROM pg_type e WHERE e.oid = t.typelem AND e.typarray = t.oid AND e.typdelim = ',') AS element,
                   CASE WHEN NOT (? AND EXISTS (SELECT FROM pg_enum WHERE enumtypid = t.oid
                                                AND encode(convert_to(enumlabel::text, 'SQL_ASCII'), 'escape') <> enumlabel::text))
                        THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) END AS labels
            FROM walk w JOIN pg_type t ON t.oid = w.oid
            """.formatted(StoredNames.select("format_type(w.oid, w.modifier)"));

    private final Map<TypeId, DataType> builtIn = new ConcurrentHashMap<>();

    /** Those of the types that exist. */
    public Map<TypeId, DataType> resolve(Session session, Collection<TypeId> wanted) {
        Map<TypeId, DataType> types = new HashMap<>();
        List<TypeId> unknown = new ArrayList<>();
        for (TypeId id : new HashSet<>(wanted)) {
            DataType known = builtIn.get(id);
            if (known == null) {
                unknown.add(id);
            } else {
                types.put(id, known);
            }
        }
        if (unknown.isEmpty()) {
            return types;
        }
        Map<TypeId, Entry> entries = new HashMap<>();
        session.forEach(
                WALK,
                row -> entries.put(new TypeId(row.getLong("oid"), row.getInt("modifier")), entry(row, session.names())),
                unknown.stream().map(TypeId::oid).toList(),
                unknown.stream().map(TypeId::modifier).toList(),
                StoredText.mayBeUndecodable(session));
        for (TypeId id : unknown) {
            if (entries.containsKey(id)) {
                DataType type = type(id, entries);
                types.put(id, type);
                if (id.isBuiltIn()) {
                    builtIn.put(id, type);
                }
            }
        }
        return types;
    }

    /** A type of which nothing is known but its name. */
    public static DataType opaque(String name) {
        return TypeNames.type(name, new Values.Named(name));
    }

    private static Entry entry(ResultSet row, StoredNames names) throws SQLException {
        String kind = row.getString("typtype");
        long element = row.getLong("element");
        return new Entry(
                names.get(row, "name"),
                kind.equals("d") ? new TypeId(row.getLong("typbasetype"), row.getInt("typtypmod")) : null,
                element == 0 ? null : new TypeId(element, row.getInt("modifier")),
                kind.equals("e") && row.getArray("labels") != null ? Session.strings(row, "labels") : null);
    }

    private static DataType type(TypeId id, Map<TypeId, Entry> entries) {
        Entry entry = requireNonNull(entries.get(id));
        if (entry.base() != null) {
            return type(entry.base(), entries);
        }
        if (entry.element() != null) {
            DataType element = type(entry.element(), entries);
            // An array of a domain over an array is not an array of more dimensions, so it keeps its own name.
            return element.sql().endsWith("[]")
                    ? TypeNames.type(entry.name(), new Values.ArrayOf(element))
                    : TypeNames.arrayOf(element);
        }
        if (entry.labels() != null) {
            return TypeNames.type(entry.name(), new Values.Enumeration(entry.labels()));
        }
        return Objects.requireNonNullElse(TypeNames.read(entry.name()), opaque(entry.name()));
    }

    private record Entry(
            String name,
            @Nullable TypeId base,
            @Nullable TypeId element,
            @Nullable List<String> labels) {}
}
