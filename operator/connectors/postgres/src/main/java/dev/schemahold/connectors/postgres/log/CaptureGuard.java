package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import java.util.List;
import java.util.Locale;

/**
 * Looks, in one query, for the ways in which a capture can stop its server's own writes. The server refuses updates and deletes
 * on a published table that has lost its replica identity, so such a table is taken out of the publication at once. The next
 * schema check reports it, or has it loaded again.
 */
final class CaptureGuard {
    private static final String FACTS = "WITH RECURSIVE wanted AS (SELECT prrelid AS oid FROM pg_publication_rel"
            + " WHERE prpubid = (SELECT oid FROM pg_publication WHERE pubname = ?) UNION SELECT ?::oid), "
            + SystemCatalog.TREE + """
            SELECT current_setting('synchronous_standby_names') AS standbys, current_setting('application_name') AS us,
                   ARRAY(SELECT DISTINCT tree.root::text FROM tree JOIN pg_class c ON c.oid = tree.oid AND c.relkind = 'r'
                         WHERE CASE c.relreplident
                             WHEN 'f' THEN EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 'v')
                             ELSE NOT EXISTS (
                                 SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                                 AND (c.relreplident = 'd' AND i.indisprimary OR c.relreplident = 'i' AND i.indisreplident))
                         END) AS unidentified
            """;

    private final Server server;
    private final String name;

    CaptureGuard(Server server, String name) {
        this.server = server;
        this.name = name;
    }

    /**
     * What it found.
     *
     * @param awaitedByCommits whether {@code synchronous_standby_names} may match our reader
     * @param unidentified the ids of published tables whose updates fail
     */
    record Found(boolean awaitedByCommits, List<String> unidentified) {}

    Found run() {
        try (Session session = server.session()) {
            Found found = find(session, "0");
            for (String id : found.unidentified()) {
                // A migration that has the table's lock may be giving it another key.
                new Publication(session, name, 0)
                        .withdrawIf(id, () -> find(session, id).unidentified().contains(id));
            }
            return found;
        }
    }

    /** Among the published tables and one more. */
    private Found find(Session session, String table) {
        return session.one(
                FACTS,
                row -> {
                    String standbys = row.getString("standbys").toLowerCase(Locale.ROOT);
                    String us = row.getString("us").toLowerCase(Locale.ROOT);
                    return new Found(
                            standbys.contains("*") || (!standbys.isEmpty() && standbys.contains(us)),
                            Session.strings(row, "unidentified"));
                },
                name,
                table);
    }
}
