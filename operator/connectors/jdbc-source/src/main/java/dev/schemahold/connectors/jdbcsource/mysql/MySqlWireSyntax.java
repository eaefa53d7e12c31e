package dev.schemahold.connectors.jdbcsource.mysql;

import dev.schemahold.connectors.jdbcsource.dialect.LateCommits;
import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.time.Duration;

/** MySQL's SQL, for the user of this name. */
public record MySqlWireSyntax(String user) implements SourceSyntax {
    /** InnoDB shows uncommitted rows to a session that asks for them. Listing transactions takes a right to the whole server. */
    public static final LateCommits UNCOMMITTED_ROWS = new LateCommits.Uncommitted(
            MySqlWireSyntax::readUncommitted,
            session -> Duration.ofSeconds(
                    Math.min(3600, 1 + Long.parseLong(session.text("SELECT @@GLOBAL.innodb_lock_wait_timeout")))));

    private static void readUncommitted(Session session) {
        LateCommits.requirePrimary(session.text("SELECT @@GLOBAL.read_only").equals("0"));
        session.set(
                "SET SESSION transaction_isolation = 'READ-UNCOMMITTED'",
                "SET SESSION transaction_isolation = 'REPEATABLE-READ'");
        if (!session.text("SELECT @@transaction_isolation").equals("READ-UNCOMMITTED")) {
            throw settingsIgnored();
        }
    }

    /** For a proxy that takes a {@code SET} and does nothing. */
    public static Failure settingsIgnored() {
        return new Failure(
                Reason.SERVER_NOT_PREPARED,
                "The source ignores a session's settings, without which times could be shifted and rows missed",
                "Start VTGate with --enable-system-settings");
    }

    @Override
    public String quote(String name) {
        return MySqlText.quote(name);
    }

    @Override
    public String literal(String text) {
        return MySqlText.literal(text);
    }

    /** A Vitess tablet would answer with the rows of an equal query that is running, whenever that began and whatever it may see. */
    @Override
    public String select() {
        return "SELECT /*vt+ CONSOLIDATOR=disabled */ ";
    }

    @Override
    public String first(int rows, String query) {
        return query + " LIMIT " + rows;
    }

    @Override
    public String utcNow() {
        return "SELECT CAST(UTC_TIMESTAMP(6) AS CHAR)";
    }

    @Override
    public int fetchSize() {
        return 1;
    }

    @Override
    public String grantSelect(TableName table) {
        return "GRANT SELECT ON " + quote(table) + " TO " + literal(user);
    }
}
