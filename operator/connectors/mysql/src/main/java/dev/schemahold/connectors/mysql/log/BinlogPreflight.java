package dev.schemahold.connectors.mysql.log;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.mysql.catalog.LogEnd;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a server and a user need before the binary log can be followed. */
public final class BinlogPreflight {
    private static final List<Map.Entry<String, String>> NEEDED = List.of(
            Map.entry("binlog_format", "ROW"),
            Map.entry("binlog_row_image", "FULL"),
            Map.entry("binlog_row_metadata", "FULL"),
            Map.entry("binlog_row_value_options", ""),
            Map.entry("binlog_alter_two_phase", "OFF"));

    private BinlogPreflight() {}

    /** Why the log could not be followed, each with its remedy. */
    public static List<Problem> problems(MySqlSession session) {
        List<Problem> problems = new ArrayList<>(settings(session));
        List<String> grants = session.query("SHOW GRANTS", row -> row.getString(1)).stream()
                .filter(grant -> grant.contains(" ON *.* "))
                .map(grant -> grant.substring(0, grant.indexOf(" ON *.* ")))
                .toList();
        List<String> missing = new ArrayList<>();
        if (grants.stream()
                .noneMatch(grant -> grant.matches(".*(ALL PRIVILEGES|REPLICATION (SLAVE|REPLICA)(,|$)).*"))) {
            missing.add("REPLICATION SLAVE");
        }
        if (grants.stream()
                .noneMatch(grant -> grant.matches(".*(ALL PRIVILEGES|REPLICATION CLIENT|BINLOG MONITOR).*"))) {
            missing.add("REPLICATION CLIENT");
        }
        if (!missing.isEmpty()) {
            String account = account(session);
            problems.add(new Problem(
                    Reason.PERMISSION_DENIED,
                    account + " may not read the binary log",
                    "Run: GRANT " + String.join(", ", missing) + " ON *.* TO " + account));
        }
        return problems;
    }

    /** The session's account, as a GRANT names it. */
    public static String account(MySqlSession session) {
        String account = session.one("SELECT CURRENT_USER()", row -> row.getString(1));
        int at = account.lastIndexOf('@');
        return MySqlText.literal(account.substring(0, at)) + "@" + MySqlText.literal(account.substring(at + 1));
    }

    static List<Problem> settings(MySqlSession session) {
        Map<String, String> settings = LogEnd.variables(
                session,
                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'read_only', 'log_slave_updates', 'log_replica_updates', "
                        + NEEDED.stream()
                                .map(needed -> MySqlText.literal(needed.getKey()))
                                .collect(joining(", ")) + ")");
        List<Problem> problems = new ArrayList<>();
        if (!"ON".equals(settings.get("log_bin"))) {
            problems.add(new Problem(Reason.SERVER_NOT_PREPARED, "log_bin is OFF", LogEnd.TURN_ON));
        } else if ("ON".equals(settings.get("read_only"))
                && "OFF".equals(settings.getOrDefault("log_replica_updates", settings.get("log_slave_updates")))) {
            problems.add(new Problem(
                    Reason.SERVER_NOT_PREPARED,
                    "The server is read-only and does not log what it replicates",
                    "Start it with --log-slave-updates, or point the Connection at the primary"));
        }
        for (Map.Entry<String, String> needed : NEEDED) {
            String value = settings.getOrDefault(needed.getKey(), needed.getValue());
            if (!value.equals(needed.getValue())) {
                problems.add(new Problem(
                        Reason.SERVER_NOT_PREPARED,
                        needed.getKey() + " is " + value,
                        "On a managed service, such as Amazon RDS, change it in the server's parameters. Elsewhere "
                                + (session.isMariaDb()
                                        ? "put the same in the server's configuration, and run: SET GLOBAL "
                                        : "run: SET PERSIST ")
                                + needed.getKey() + " = " + MySqlText.literal(needed.getValue())));
            }
        }
        return problems;
    }
}
