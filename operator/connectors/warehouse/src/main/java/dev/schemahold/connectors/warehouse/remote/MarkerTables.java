package dev.schemahold.connectors.warehouse.remote;

import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.dialect.TextSyntax;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import java.util.List;

/**
 * Each table's marker is the one row of a table of its own, since writers of a shared table would queue or cancel each other. The
 * row is made with its table and only ever updated, so of two writers one finds nothing to update.
 */
record MarkerTables(RemoteDialect dialect, OwnTables own) {
    private static final int LONGEST = 64;

    private TableName of(TableName table) {
        return own.name("marker_" + Digests.of(20, List.of(table.schema(), table.name())));
    }

    /** It is DDL, so it comes before a transaction. */
    void require(Session session, TableName table) {
        TextSyntax syntax = dialect.syntax();
        own.require(
                session,
                of(table),
                () -> dialect.ddl()
                        .createAs(
                                of(table),
                                "SELECT " + syntax.string(table.schema()) + " AS table_schema, "
                                        + syntax.string(table.name()) + " AS table_name, CAST(" + syntax.string("")
                                        + " AS " + dialect.types().text(LONGEST) + ") AS marker"));
    }

    boolean has(Session session, TableName table) {
        return own.has(session, of(table));
    }

    /** In a session with no transaction. Where a query could mislead, it waits for the row's lock first. */
    String read(Session session, TableName table) {
        if (!has(session, table)) {
            return "";
        }
        String name = dialect.syntax().quote(of(table));
        boolean locks = !session.readsLatestCommit();
        if (locks) {
            session.begin();
            session.execute("UPDATE " + name + " SET marker = marker WHERE 1 = 1");
        }
        List<Row> rows = session.rows("SELECT marker FROM " + name);
        if (locks) {
            session.rollback();
        }
        if (rows.size() != 1) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    of(table) + " keeps the marker of " + table + ", and must have exactly one row",
                    "Drop it, and then decide the hold that opens");
        }
        return rows.get(0).required(0);
    }

    /** Within the transaction that wrote the rows. */
    void move(Session session, TableName from, String expected, TableName to, String next) {
        if (set(
                                session,
                                from,
                                from.equals(to) ? next : "",
                                "marker = " + dialect.syntax().string(expected))
                        != 1
                || (!from.equals(to) && set(session, to, next, "1 = 1") != 1)) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED, from + " was written by someone else meanwhile", Problem.RETRIED);
        }
    }

    void drop(Session session, TableName table) {
        if (has(session, table)) {
            session.execute(dialect.ddl().dropIfExists(of(table)));
            own.forget();
        }
    }

    private long set(Session session, TableName table, String marker, String condition) {
        return session.execute("UPDATE " + dialect.syntax().quote(of(table)) + " SET marker = "
                + dialect.syntax().string(marker) + " WHERE " + condition);
    }
}
