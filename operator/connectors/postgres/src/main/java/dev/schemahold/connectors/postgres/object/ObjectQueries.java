package dev.schemahold.connectors.postgres.object;

import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;

/** The catalog queries of {@link ObjectCatalog}. Each object has an {@code id}: its catalog's letter and its OID. */
final class ObjectQueries {

    private static final String OF_EXTENSION =
            "EXISTS (SELECT FROM pg_depend x WHERE x.classid = '%s'::regclass AND x.objid = %s AND x.deptype = 'e')";

    /** The named tables, the views that read them, the sequences that they use, and the views and sequences of some schemas. */
    static final String SCOPE = """
            WITH RECURSIVE named AS (
                SELECT c.oid FROM unnest(?::text[], ?::text[]) wanted(schema, name)
                JOIN pg_namespace n ON n.nspname = wanted.schema
                JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name AND c.relkind IN ('r', 'p')),
            readers(oid) AS (
                SELECT oid FROM named
                UNION SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('v', 'm', 'S') AND n.nspname = ANY (?::text[])
                UNION SELECT r.ev_class FROM readers
                JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = readers.oid AND d.classid = 'pg_rewrite'::regclass
                JOIN pg_rewrite r ON r.oid = d.objid AND r.ev_type = '1')
            SELECT c.oid FROM pg_class c
            WHERE c.oid IN (
                    SELECT oid FROM readers
                    UNION SELECT d.refobjid FROM named JOIN pg_attrdef e ON e.adrelid = named.oid
                    JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = e.oid AND d.refclassid = 'pg_class'::regclass
                    JOIN pg_sequence ON seqrelid = d.refobjid)
                AND c.relpersistence <> 't' AND (c.relkind IN ('r', 'p') OR NOT EXISTS (
                    SELECT FROM pg_depend x WHERE x.classid = 'pg_class'::regclass AND x.objid = c.oid AND x.deptype IN ('e', 'i')))
            """;

    private static final String SEQUENCE = """
            format_type(s.seqtypid, NULL) AS sequence_type, s.seqstart, s.seqincrement, s.seqmin, s.seqmax, s.seqcache, s.seqcycle,
            CASE WHEN has_sequence_privilege(s.seqrelid, 'SELECT, USAGE') AND NOT pg_is_in_recovery() THEN pg_sequence_last_value(s.seqrelid) END AS position
            """;

    private static final String COLUMN_NAMES =
            "ARRAY(SELECT a.attname::text FROM unnest(%2$s) WITH ORDINALITY u(attnum, place) JOIN pg_attribute a ON a.attrelid = %1$s AND a.attnum = u.attnum ORDER BY u.place)";

    /** Default privileges would give a view that is made anew grants that it lacked, so its {@code grants} begin by revoking those. */
    static final String RELATIONS = """
            SELECT 'r' || r.oid AS id, n.nspname, c.relname, c.relkind, c.reloptions AS options, obj_description(c.oid, 'pg_class') AS comment,
                CASE WHEN r.oid IS NOT NULL THEN btrim(pg_get_viewdef(c.oid), ' ;') END AS query,
                ARRAY(SELECT concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod), nullif(attcollation, 0)::regcollation)
                    FROM pg_attribute WHERE attrelid = r.ev_class AND attnum > 0 ORDER BY attnum) AS results,
                CASE WHEN r.oid IS NOT NULL AND pg_get_userbyid(c.relowner) <> current_user AND current_setting('is_superuser') = 'off'
                    AND NOT (pg_has_role(c.relowner, 'USAGE') AND has_schema_privilege(c.relowner, c.relnamespace, 'CREATE')
                        AND pg_has_role(c.relowner, CASE WHEN current_setting('server_version_num')::int < 160000 THEN 'MEMBER' ELSE 'SET' END))
                    THEN c.relowner::regrole::text END AS barred_owner,
                ARRAY(SELECT DISTINCT format('REVOKE ALL ON %%s FROM %%s', c.oid::regclass, CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END)
                    FROM pg_default_acl d, aclexplode(d.defaclacl) g
                    WHERE r.oid IS NOT NULL AND pg_get_userbyid(d.defaclrole) = current_user AND d.defaclobjtype = 'r'
                        AND d.defaclnamespace IN (0, c.relnamespace) AND g.grantee <> d.defaclrole ORDER BY 1)
                || ARRAY(SELECT format('ALTER TABLE %%s OWNER TO %%s', c.oid::regclass, c.relowner::regrole)
                    WHERE r.oid IS NOT NULL AND pg_get_userbyid(c.relowner) <> current_user)
                || ARRAY(SELECT format('GRANT %%s%%s ON %%s TO %%s%%s', g.privilege_type, acl.columns, c.oid::regclass,
                        CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END, CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)
                    FROM (SELECT c.relacl, '' UNION ALL SELECT attacl, ' (' || quote_ident(attname) || ')' FROM pg_attribute WHERE attrelid = r.ev_class) acl(items, columns),
                        aclexplode(acl.items) g
                    WHERE r.oid IS NOT NULL AND g.grantee <> c.relowner ORDER BY 1) AS grants,
                owner.*, %s
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_rewrite r ON r.ev_class = c.oid AND r.ev_type = '1'
            LEFT JOIN pg_sequence s ON s.seqrelid = c.oid
            LEFT JOIN LATERAL (
                SELECT tn.nspname AS owner_schema, t.relname AS owner_table, a.attname AS owner_column
                FROM pg_depend d JOIN pg_class t ON t.oid = d.refobjid JOIN pg_namespace tn ON tn.oid = t.relnamespace
                JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = d.refobjsubid
                WHERE d.classid = 'pg_class'::regclass AND d.objid = s.seqrelid AND d.refclassid = d.classid AND d.deptype = 'a') owner ON true
            WHERE c.oid = ANY (?::oid[]) ORDER BY n.nspname, c.relname
            """.formatted(SEQUENCE);

    static final String COLUMNS = """
            SELECT 'd' || e.oid AS id, n.nspname, c.relname, c.relkind, a.attname, a.attnotnull, a.attgenerated, a.attidentity,
                pg_get_expr(e.adbin, e.adrelid) AS expression, col_description(c.oid, a.attnum) AS comment,
                EXISTS (SELECT FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attnum = ANY (k.conkey)) AS in_key,
                q.relname AS sequence_name, %s
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_attrdef e ON e.adrelid = c.oid AND e.adnum = a.attnum
            LEFT JOIN (pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid JOIN pg_class q ON q.oid = d.objid)
                ON a.attidentity <> '' AND d.classid = 'pg_class'::regclass AND d.refclassid = d.classid AND d.refobjid = c.oid AND d.refobjsubid = a.attnum AND d.deptype = 'i'
            WHERE c.oid = ANY (?::oid[]) AND c.relkind <> 'S' ORDER BY n.nspname, c.relname, a.attnum
            """.formatted(SEQUENCE);

    /** A row for each part of each index, those of unique constraints too. Later versions' columns are read through JSON. */
    static final String INDEXES = """
            SELECT 'c' || i.indexrelid AS id, n.nspname, c.relname, c.relkind, x.relname AS name, k.oid IS NOT NULL AS is_constraint,
                k.condeferrable, k.condeferred, i.indisunique, i.indisvalid, nullif(m.amname, 'btree') AS method, x.reloptions AS options,
                pg_get_expr(i.indpred, i.indrelid) AS predicate, (to_jsonb(i) ->> 'indnullsnotdistinct')::boolean AS nulls_not_distinct,
                obj_description(i.indexrelid, 'pg_class') AS comment,
                CASE WHEN EXISTS (SELECT FROM pg_attribute WHERE attrelid = i.indexrelid AND attoptions IS NOT NULL)
                    THEN substr(pg_get_indexdef(i.indexrelid), 1 + length(format('CREATE %%sINDEX %%I ON %%s%%s ',
                        CASE WHEN i.indisunique THEN 'UNIQUE ' END, x.relname, CASE c.relkind WHEN 'p' THEN 'ONLY ' END, c.oid::regclass))) END AS verbatim,
                place >= i.indnkeyatts AS included, a.attname, CASE WHEN a.attname IS NULL THEN pg_get_indexdef(i.indexrelid, place + 1, false) END AS expression,
                i.indoption[place] AS flags, ln.nspname AS collation_schema, l.collname AS collation_name, pn.nspname AS class_schema, p.opcname AS class_name
            FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
            LEFT JOIN pg_constraint k ON k.conindid = i.indexrelid AND k.conrelid = c.oid AND k.contype IN ('p', 'u', 'x')
            CROSS JOIN generate_series(0, i.indnatts - 1) place
            LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[place]
            LEFT JOIN (pg_collation l JOIN pg_namespace ln ON ln.oid = l.collnamespace)
                ON l.oid = i.indcollation[place] AND l.oid <> coalesce(a.attcollation, 'default'::regcollation)
            LEFT JOIN (pg_opclass p JOIN pg_namespace pn ON pn.oid = p.opcnamespace) ON p.oid = i.indclass[place] AND NOT p.opcdefault
            WHERE c.oid = ANY (?::oid[]) AND (k.oid IS NULL OR k.contype = 'u' AND NOT %s)
            ORDER BY n.nspname, c.relname, x.relname, place
            """.replace("'default'::", "'\"default\"'::").formatted(isUnusual());

    static final String CONSTRAINTS = """
            SELECT 'k' || k.oid AS id, 'c' || k.conindid AS index_id, n.nspname, c.relname, k.conname, k.contype, k.condeferrable, k.condeferred, k.convalidated,
                pg_get_expr(k.conbin, k.conrelid) AS expression, %s AS columns, %s AS parent_columns, fn.nspname AS parent_schema, f.relname AS parent_table,
                k.confupdtype, k.confdeltype, k.confmatchtype, obj_description(k.oid, 'pg_constraint') AS comment,
                CASE WHEN k.contype = 'x' OR %s THEN pg_get_constraintdef(k.oid) END AS verbatim
            FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN (pg_class f JOIN pg_namespace fn ON fn.oid = f.relnamespace) ON f.oid = k.confrelid
            WHERE (k.conrelid = ANY (?::oid[]) OR k.confrelid = ANY (?::oid[])) AND k.contype IN ('p', 'u', 'c', 'x', 'f') AND k.conparentid = 0
            ORDER BY n.nspname, c.relname, k.conname
            """.formatted(
                    COLUMN_NAMES.formatted("k.conrelid", "k.conkey"),
                    COLUMN_NAMES.formatted("k.confrelid", "k.confkey"),
                    isUnusual());

    /** What each object uses, by the stored names of {@link ObjectName.Kind}. Before version 15 a generated column, and not its expression, has the dependencies. */
    static final String USES = """
            WITH scope AS (SELECT unnest(?::oid[]) AS oid),
            object(id, classid, objid, objsubid) AS (
                SELECT 'r' || r.oid, 'pg_rewrite'::regclass, r.oid, 0 FROM scope JOIN pg_rewrite r ON r.ev_class = scope.oid AND r.ev_type = '1'
                UNION ALL SELECT 'd' || e.oid, 'pg_attrdef'::regclass, e.oid, 0 FROM scope JOIN pg_attrdef e ON e.adrelid = scope.oid
                UNION ALL SELECT 'd' || e.oid, 'pg_class'::regclass, e.adrelid, e.adnum FROM scope JOIN pg_attrdef e ON e.adrelid = scope.oid
                    JOIN pg_attribute a ON a.attrelid = e.adrelid AND a.attnum = e.adnum AND a.attgenerated <> ''
                UNION ALL SELECT 'c' || i.indexrelid, 'pg_class'::regclass, i.indexrelid, 0 FROM scope JOIN pg_index i ON i.indrelid = scope.oid
                UNION ALL SELECT 'k' || k.oid, 'pg_constraint'::regclass, k.oid, 0 FROM scope JOIN pg_constraint k ON scope.oid = k.conrelid
                UNION ALL SELECT 'k' || k.oid, 'pg_constraint'::regclass, k.oid, 0 FROM scope JOIN pg_constraint k ON scope.oid = k.confrelid),
            used AS (SELECT o.id, d.refclassid, d.refobjid, d.refobjsubid FROM object o JOIN pg_depend d USING (classid, objid, objsubid))
            SELECT u.id, CASE WHEN i.indisprimary THEN 'KEY_NAME' WHEN k.oid IS NOT NULL THEN 'CONSTRAINT' WHEN i.indrelid IS NOT NULL THEN 'INDEX'
                    WHEN c.relkind IN ('v', 'm') THEN 'VIEW' WHEN c.relkind = 'S' THEN 'SEQUENCE' WHEN a.attname IS NULL THEN 'TABLE' ELSE 'COLUMN' END AS kind,
                n.nspname, c.relname::text, coalesce(CASE WHEN NOT i.indisprimary THEN x.relname END, a.attname, '')::text AS name
            FROM used u JOIN pg_class x ON u.refclassid = 'pg_class'::regclass AND x.oid = u.refobjid
            LEFT JOIN pg_index i ON i.indexrelid = x.oid
            LEFT JOIN pg_constraint k ON k.conindid = x.oid AND k.contype = 'u'
            JOIN pg_class c ON c.oid = coalesce(i.indrelid, x.oid) JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_attribute a ON a.attrelid = x.oid AND a.attnum = u.refobjsubid AND a.attnum > 0 AND c.relkind NOT IN ('v', 'm', 'S')
            WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND c.relkind <> 'c' AND NOT %s
            UNION SELECT u.id, 'TYPE', n.nspname, t.typname, ''
            FROM used u JOIN pg_type given ON u.refclassid = 'pg_type'::regclass AND given.oid = u.refobjid
            JOIN pg_type t ON t.oid = CASE given.typcategory WHEN 'A' THEN coalesce(nullif(given.typelem, 0), given.oid) ELSE given.oid END
            JOIN pg_namespace n ON n.oid = t.typnamespace
            WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND NOT %s
            UNION SELECT u.id, 'FUNCTION', n.nspname, p.proname, '(' || oidvectortypes(p.proargtypes) || ')'
            FROM used u JOIN pg_proc p ON u.refclassid = 'pg_proc'::regclass AND p.oid = u.refobjid JOIN pg_namespace n ON n.oid = p.pronamespace
            WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND NOT %s
            ORDER BY 1, 2, 3, 4, 5
            """.formatted(
                    OF_EXTENSION.formatted("pg_class", "c.oid"),
                    OF_EXTENSION.formatted("pg_type", "t.oid"),
                    OF_EXTENSION.formatted("pg_proc", "p.oid"));

    /**
     * Whether one of the relations, or an index of theirs, has been dropped since the snapshot began. The functions that print a
     * definition then give NULL or a number for it, if they do not fail.
     */
    static final String ANY_DROPPED = """
            WITH scope AS (SELECT unnest(?::oid[]) AS oid)
            SELECT EXISTS (
                SELECT FROM (SELECT oid FROM scope UNION ALL SELECT indexrelid FROM scope JOIN pg_index ON indrelid = scope.oid) relation
                WHERE pg_table_is_visible(oid) IS NULL)
            """;

    /** What is never carried, by kind. */
    static final String LEFT_OUT = """
            WITH scope AS (SELECT c.*, c.oid::regclass::text AS name FROM pg_class c WHERE c.oid = ANY (?::oid[]))
            SELECT kind, array_agg(name ORDER BY name COLLATE "C") AS names FROM (
                SELECT 'functions', p.oid::regprocedure::text FROM pg_proc p WHERE p.pronamespace IN (SELECT relnamespace FROM scope) AND NOT %s
                    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'i')
                UNION ALL SELECT 'triggers', tgname || ' on ' || name FROM scope JOIN pg_trigger ON tgrelid = scope.oid AND NOT tgisinternal
                UNION ALL SELECT 'row security policies', polname || ' on ' || name FROM scope JOIN pg_policy ON polrelid = scope.oid
                UNION ALL SELECT 'grants', 'on ' || name FROM scope WHERE EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee <> relowner)
                UNION ALL SELECT 'partitions and their own indexes and constraints', 'of ' || name FROM scope WHERE relkind = 'p'
                UNION ALL SELECT 'collations', 'of ' || name || '.' || attname FROM scope JOIN pg_attribute ON attrelid = scope.oid AND attnum > 0
                    JOIN pg_type t ON t.oid = atttypid WHERE relkind IN ('r', 'p') AND attcollation <> t.typcollation
                UNION ALL SELECT 'CLUSTER settings', 'of ' || name FROM scope JOIN pg_index ON indrelid = scope.oid AND indisclustered
                UNION ALL SELECT 'storage parameters', 'of ' || name FROM scope WHERE relkind = 'r' AND reloptions IS NOT NULL
                UNION ALL SELECT 'statistics objects', stxname || ' on ' || name FROM scope JOIN pg_statistic_ext ON stxrelid = scope.oid
                UNION ALL SELECT 'rules', rulename || ' on ' || name FROM scope JOIN pg_rewrite ON ev_class = scope.oid AND rulename <> '_RETURN'
                UNION ALL SELECT 'comments on schemas', nspname FROM pg_namespace
                    WHERE oid IN (SELECT relnamespace FROM scope) AND obj_description(oid, 'pg_namespace') <> 'standard public schema'
            ) found(kind, name) GROUP BY kind ORDER BY kind
            """.formatted(OF_EXTENSION.formatted("pg_proc", "p.oid"));

    private ObjectQueries() {}

    /** Whether the constraint {@code k} has a clause that no {@link Definition} but the verbatim one has room for. */
    private static String isUnusual() {
        return "(k.contype = 'c' AND k.connoinherit OR to_jsonb(k) @> '{\"conperiod\": true}' OR to_jsonb(k) @> '{\"conenforced\": false}'"
                + " OR to_jsonb(k) ->> 'confdelsetcols' IS NOT NULL)";
    }
}
