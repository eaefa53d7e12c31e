package dev.schemahold.testkit.fault;

import static org.awaitility.Awaitility.await;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.Disks;
import dev.schemahold.testkit.sandbox.SandboxException;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A database on a PostgreSQL server of its own. */
final class PostgresSite extends Site {
    private final Database database;

    PostgresSite(PostgresEnd end) {
        this(end, end.database());
    }

    /** Takes the database that has the end's tables, or its state store. */
    PostgresSite(End end, Database database) {
        super(end, database.port());
        this.database = database;
    }

    @Override
    String withoutTls() {
        return "sslmode=disable";
    }

    @Override
    protected void restart(boolean crash) {
        if (crash) {
            database.server().crash();
        }
        database.server().restart();
    }

    @Override
    protected Runnable pause() {
        return database.server().pause();
    }

    @Override
    Runnable backUp() {
        return database.server().backUp();
    }

    @Override
    Runnable prepareFailover() {
        return database.server().prepareFailover();
    }

    /** A server that cannot write its log ends, and does not start again by itself. */
    @Override
    Runnable fillDisk() {
        Runnable free = Disks.fill(database.server().directory());
        return () -> {
            free.run();
            try {
                database.server().maintenance().execute("CHECKPOINT");
            } catch (SandboxException ended) {
                restart(true);
            }
        };
    }

    @Override
    void changePassword() {
        database.changePassword();
    }

    @Override
    void readOnly(boolean on) {
        Database maintenance = database.server().maintenance();
        maintenance.execute("ALTER SYSTEM SET default_transaction_read_only = " + on, "SELECT pg_reload_conf()");
        await().pollDelay(Duration.ZERO)
                .until(() -> (on ? "on" : "off").equals(maintenance.queryOne("SHOW default_transaction_read_only")));
    }

    @Override
    void full(String table, boolean on) {
        database.asSuperuser()
                .execute(
                        on
                                ? "CREATE FUNCTION _schemahold.no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
                                        + " CREATE TRIGGER no_space BEFORE INSERT OR UPDATE ON " + table
                                        + " FOR EACH ROW EXECUTE FUNCTION _schemahold.no_space()"
                                : "DROP FUNCTION _schemahold.no_space CASCADE");
    }

    @Override
    Supplier<List<String>> watchDdl() {
        end().administer("""
        CREATE SCHEMA witness;
        CREATE TABLE witness.ddl (statement text);
        GRANT USAGE ON SCHEMA witness TO public; GRANT SELECT ON witness.ddl TO public;
        CREATE FUNCTION witness.note() RETURNS event_trigger SECURITY DEFINER LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO witness.ddl VALUES (current_query()); END';
        CREATE EVENT TRIGGER witness ON ddl_command_end WHEN TAG IN ('CREATE TABLE', 'ALTER TABLE')
            EXECUTE FUNCTION witness.note()
        """);
        return () -> database.asSuperuser().query("SELECT statement FROM witness.ddl").stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }
}
