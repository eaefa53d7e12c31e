package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.StoredNames;
import dev.schemahold.core.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table that is published, or that a flow wants to be.
 *
 * @param filtered whether it is published with a row filter or a column list, which only someone else would add
 * @param ancestors the ids of the tables that it is a partition of, at any depth
 * @param columns names by attnum
 * @param members the table itself, and then its leaf partitions
 */
record Candidate(
        boolean published,
        boolean filtered,
        boolean owned,
        String role,
        List<String> ancestors,
        Map<Integer, String> columns,
        List<Member> members) {

    /**
     * A table or a partition.
     *
     * @param identity the columns of its replica identity, unless that is the whole row
     * @param declared whether those are also its declared key
     * @param unsent its generated columns that the log leaves out
     */
    record Member(
            TableName name,
            boolean logged,
            boolean whole,
            Set<String> identity,
            boolean declared,
            Set<String> primaryKey,
            Set<String> unsent) {}

    private static final String FACTS = "WITH RECURSIVE wanted AS (SELECT unnest(?::oid[]) AS oid"
            + " UNION SELECT prrelid FROM pg_publication_rel WHERE prpubid = ?::oid AND ?), " + SystemCatalog.TREE
            + """
            , above(root, oid) AS (
                SELECT oid, oid FROM wanted
                UNION ALL
                SELECT root, inhparent FROM above JOIN pg_class c ON c.oid = above.oid AND c.relispartition
                JOIN pg_inherits ON inhrelid = c.oid)
            SELECT tree.root, %1$s AS nspname, %2$s AS relname, current_user AS role, pg_has_role(c.relowner, 'USAGE') AS owned,
                   c.relkind = 'p' OR c.relkind = 'r' AND c.relpersistence = 'p' AS logged, c.relreplident = 'f' AS whole,
                   r.oid IS NOT NULL AS published,
                   coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL AS filtered,
                   CASE WHEN c.relispartition AND c.oid = tree.root
                        THEN ARRAY(SELECT oid::text FROM above WHERE root = c.oid AND oid <> root) END AS ancestors, a.*
            FROM tree JOIN pg_class c ON c.oid = tree.oid JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_publication_rel r ON r.prpubid = ?::oid AND r.prrelid = c.oid
            LEFT JOIN pg_index k ON k.indrelid = c.oid AND k.indisprimary AND k.indimmediate
            LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                 AND (c.relreplident = 'd' AND i.indisprimary OR c.relreplident = 'i' AND i.indisreplident),
            LATERAL (
                SELECT array_agg(attnum ORDER BY attnum) AS numbers, array_agg(%3$s ORDER BY attnum) AS names,
                       array_agg(%3$s) FILTER (WHERE attnum = ANY ((i.indkey::smallint[])[0:i.indnkeyatts - 1])) AS identity,
                       array_agg(%3$s) FILTER (WHERE attnum = ANY ((k.indkey::smallint[])[0:k.indnkeyatts - 1])) AS key,
                       array_agg(%3$s) FILTER (WHERE attgenerated::text = ANY (?::text[])) AS unsent
                FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) a
            WHERE c.oid = tree.root OR c.relkind <> 'p'
            ORDER BY c.oid <> tree.root, n.nspname, c.relname
            """.formatted(
                    StoredNames.select("n.nspname"), StoredNames.select("c.relname"), StoredNames.select("attname"));

    /** These tables, and if asked all others that are published, by id, in one query. */
    static Map<String, Candidate> read(Session session, long publication, Collection<String> ids, boolean others) {
        Map<String, Candidate> candidates = new HashMap<>();
        List<String> unsent = session.majorVersion() >= SystemCatalog.LOGS_GENERATED ? List.of("v") : List.of("s");
        session.forEach(
                FACTS,
                row -> {
                    Candidate candidate = candidates.get(row.getString("root"));
                    if (candidate == null) {
                        candidate = root(row, session.names());
                        candidates.put(row.getString("root"), candidate);
                    }
                    candidate.members().add(member(row, session.names()));
                },
                ids,
                publication,
                others,
                publication,
                unsent);
        return candidates;
    }

    TableName name() {
        return members.get(0).name();
    }

    private static Candidate root(ResultSet row, StoredNames stored) throws SQLException {
        List<Integer> numbers = Session.integers(row, "numbers");
        List<String> names = stored.all(row, "names");
        return new Candidate(
                row.getBoolean("published"),
                row.getBoolean("filtered"),
                row.getBoolean("owned"),
                row.getString("role"),
                Session.strings(row, "ancestors"),
                IntStream.range(0, numbers.size()).boxed().collect(Collectors.toMap(numbers::get, names::get)),
                new ArrayList<>());
    }

    private static Member member(ResultSet row, StoredNames stored) throws SQLException {
        Set<String> identity = Set.copyOf(stored.all(row, "identity"));
        Set<String> key = Set.copyOf(stored.all(row, "key"));
        return new Member(
                new TableName(stored.get(row, "nspname"), stored.get(row, "relname")),
                row.getBoolean("logged"),
                row.getBoolean("whole"),
                identity,
                !identity.isEmpty() && (key.isEmpty() || key.equals(identity)),
                key,
                new TreeSet<>(stored.all(row, "unsent")));
    }
}
