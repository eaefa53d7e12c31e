package dev.schemahold.testkit.fault;

import dev.schemahold.testkit.sandbox.Disks;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.SandboxException;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database on a MySQL or MariaDB server of its own. */
final class MySqlSite extends Site {
    private static final int INFO = 5;

    private final MySqlEnd database;
    private final MySqlServer server;

    MySqlSite(End end, MySqlEnd database) {
        super(end, database.server().port());
        this.database = database;
        server = database.server();
    }

    @Override
    String withoutTls() {
        return "ssl-mode=DISABLED&allowPublicKeyRetrieval=true";
    }

    @Override
    protected void restart(boolean crash) {
        if (crash) {
            server.crash();
        }
        server.stop();
        server.start();
    }

    @Override
    protected Runnable pause() {
        return server.pause();
    }

    @Override
    Runnable backUp() {
        return server.backUp();
    }

    @Override
    Runnable prepareFailover() {
        return server.prepareFailover();
    }

    /** A session that cannot write the binary log sleeps for a minute, so the server is restarted. */
    @Override
    Runnable fillDisk() {
        Runnable free = Disks.fill(server.file(""));
        return () -> {
            server.crash();
            free.run();
            server.start();
        };
    }

    @Override
    void changePassword() {
        database.changePassword();
    }

    @Override
    void readOnly(boolean on) {
        server.administer("SET GLOBAL read_only = " + on);
    }

    @Override
    void full(String table, boolean on) {
        for (String event : List.of("INSERT", "UPDATE")) {
            server.administer("SET sql_log_bin = 0; "
                    + (on
                            ? "CREATE TRIGGER _schemahold.no_space_" + event + " BEFORE " + event + " ON " + table
                                    + " FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'The table is full'"
                            : "DROP TRIGGER _schemahold.no_space_" + event));
        }
    }

    @Override
    Supplier<List<String>> watchDdl() {
        server.administer("FLUSH BINARY LOGS");
        int earlier = server.administer("SHOW BINARY LOGS").size() - 1;
        return () -> server.administer("SHOW BINARY LOGS").stream()
                .skip(earlier)
                .flatMap(file -> events(String.valueOf(file.get(0))))
                .map(event -> String.valueOf(event.get(INFO)).replaceFirst("^use `\\w+`; ", ""))
                .toList();
    }

    /** A file that a full disk cut short within an event can be listed only up to that one. */
    private Stream<List<@Nullable String>> events(String file) {
        String show = "SHOW BINLOG EVENTS IN '" + file + "'";
        try {
            return server.administer(show).stream();
        } catch (SandboxException cutShort) {
            List<List<@Nullable String>> events = List.of();
            for (int step = 1 << 16; step > 0; step /= 2) {
                try {
                    events = server.administer(show + " LIMIT " + (events.size() + step));
                } catch (SandboxException beyondTheEnd) {
                    // A shorter list is tried next.
                }
            }
            return events.stream();
        }
    }
}
