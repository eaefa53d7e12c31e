package dev.schemahold.connectors.sqlite;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.state.StateStore;
import java.util.List;

/** The tables of the store. Their names and columns are part of the stored format. */
final class Schema {
    /** "SHLD", in the file's header. */
    private static final int APPLICATION_ID = 0x53484c44;

    private static final List<String> TABLES = List.of(
            "leases (flow TEXT PRIMARY KEY, epoch INT NOT NULL)",
            "flows (flow TEXT PRIMARY KEY, state TEXT NOT NULL)",
            "statuses (flow TEXT PRIMARY KEY, state TEXT NOT NULL)",
            "sources (flow TEXT, table_id TEXT, state TEXT NOT NULL, PRIMARY KEY (flow, table_id))",
            "tables (flow TEXT, table_id TEXT, state TEXT NOT NULL, PRIMARY KEY (flow, table_id))",
            "intents (table_id TEXT PRIMARY KEY, state TEXT NOT NULL)",
            "requests (flow TEXT, hold TEXT, route TEXT, request TEXT NOT NULL, PRIMARY KEY (flow, hold, route))",
            "orders (flow TEXT, id TEXT, state TEXT NOT NULL, PRIMARY KEY (flow, id))",
            "history (flow TEXT, id TEXT, entry TEXT NOT NULL, PRIMARY KEY (flow, id))",
            "spool (table_id TEXT, seq INT, batch INT NOT NULL, entry BLOB NOT NULL, PRIMARY KEY (table_id, seq))",
            """
            owners (table_schema TEXT, table_name TEXT, flow TEXT NOT NULL, table_id TEXT NOT NULL,
              PRIMARY KEY (table_schema, table_name))""",
            """
            columns (flow TEXT NOT NULL, table_id TEXT, column_id INT, table_schema TEXT NOT NULL, table_name TEXT NOT NULL,
              column_name TEXT NOT NULL, hold TEXT, PRIMARY KEY (table_id, column_id))""",
            """
            stale_columns (flow TEXT, table_id TEXT, column_id INT, table_schema TEXT NOT NULL, table_name TEXT NOT NULL,
              column_name TEXT NOT NULL, hold TEXT, state TEXT NOT NULL, PRIMARY KEY (flow, table_id, column_id))""",
            """
            held_values (table_id TEXT, row_id TEXT, column_id INT, role TEXT NOT NULL, copies INT NOT NULL, size INT NOT NULL,
              discarded INT NOT NULL, whole_row INT NOT NULL, row_key TEXT NOT NULL, source_type TEXT NOT NULL,
              digest TEXT NOT NULL, value BLOB, PRIMARY KEY (table_id, row_id, column_id))""");

    private Schema() {}

    /** False for a file that is missing or empty. It fails for another program's database, and for a later format. */
    static boolean exists(Session session) {
        if (!session.location().exists()) {
            return false;
        }
        record Header(int application, int format, boolean used) {}
        Header header = session.list(
                        "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
                        row -> new Header(row.getInt(1), row.getInt(2), row.getBoolean(3)))
                .get(0);
        if (header.used() && header.application() != APPLICATION_ID) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    session.location() + " has another program's tables",
                    "Name a file of its own");
        }
        if (header.format() > StateStore.FORMAT) {
            throw new Failure(
                    Reason.NEWER_FORMAT,
                    session.location() + " is in format " + header.format() + ", and this release reads up to "
                            + StateStore.FORMAT,
                    "Upgrade Schemahold");
        }
        return header.used();
    }

    /** Makes the tables, unless another process just has. */
    static void create(Session session) {
        // With a write-ahead log, readers and the writer do not wait for each other. A database in memory cannot have
        // one.
        session.list("PRAGMA journal_mode = WAL", row -> row.getString(1));
        session.lock();
        if (!exists(session)) {
            TABLES.forEach(table -> session.write("CREATE TABLE " + table + " STRICT"));
            session.write("PRAGMA application_id = " + APPLICATION_ID);
            session.write("PRAGMA user_version = " + StateStore.FORMAT);
        }
        session.commit();
    }
}
