package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.wal.Standby;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a server and a role need before the log can be followed. */
public final class Preflight {
    /** Managed services give the right to replicate through a role of their own. */
    private static final String FACTS = """
            SELECT current_setting('wal_level') AS wal_level, pg_is_in_recovery() AS standby,
                   current_user AS role, current_database() AS database,
                   has_database_privilege(current_database(), 'CREATE') AS creates,
                   EXISTS (SELECT FROM pg_publication WHERE pubname = ?) AS published,
                   EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolreplication OR rolsuper)
                           OR rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')) AS replicates,
                   EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication') AS rds,
                   current_setting('max_replication_slots')::integer AS most_slots,
                   (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?) AS slots,
                   current_setting('max_wal_senders')::integer AS most_senders,
                   (SELECT count(*) FROM pg_stat_replication r
                    WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ? AND active_pid = r.pid)) AS senders
            """;

    private static final int MORE = 10;

    private Preflight() {}

    /** Why one more capture could not be made, each with its remedy. */
    public static List<Problem> problems(Hosts hosts, Session session) {
        return problems(hosts, session, "");
    }

    /** The same for a capture that takes the place of the named one. */
    static List<Problem> problems(Hosts hosts, Session session, String slot) {
        String publication = hosts.publication();
        List<Problem> problems =
                session.one(FACTS, facts -> judge(facts, publication), Objects.toString(publication, ""), slot, slot);
        if (!problems.isEmpty()) {
            return problems;
        }
        try {
            hosts.main().replicationSession().session().close();
            return hosts.standbyUse() == Hosts.StandbyUse.REQUIRED ? StandbySlots.problems(hosts) : List.of();
        } catch (Failure e) {
            return List.of(e.problem());
        }
    }

    private static List<Problem> judge(ResultSet facts, @Nullable String publication) throws SQLException {
        List<Problem> problems = new ArrayList<>();
        String role = Sql.quote(facts.getString("role"));
        boolean rds = facts.getBoolean("rds");
        if (facts.getBoolean("standby")) {
            problems.add(Standby.NO_PRIMARY);
        }
        if (!facts.getString("wal_level").equals("logical")) {
            problems.add(setting(
                    "wal_level is " + facts.getString("wal_level"),
                    rds ? "rds.logical_replication = 1" : "wal_level = logical",
                    rds));
        }
        int slots = facts.getInt("most_slots");
        if (facts.getInt("slots") >= slots) {
            problems.add(setting(
                    "None of the " + slots + " replication slots is free",
                    "max_replication_slots = " + (slots + MORE),
                    rds));
        }
        int senders = facts.getInt("most_senders");
        if (facts.getInt("senders") >= senders) {
            problems.add(setting(
                    "None of the " + senders + " WAL senders is free", "max_wal_senders = " + (senders + MORE), rds));
        }
        if (!facts.getBoolean("replicates")) {
            problems.add(new Problem(
                    Reason.PERMISSION_DENIED,
                    role + " may not read the log",
                    "Run: " + (rds ? "GRANT rds_replication TO " + role : "ALTER ROLE " + role + " REPLICATION")));
        }
        if (publication != null && !facts.getBoolean("published")) {
            problems.add(new Problem(
                    Reason.SERVER_NOT_PREPARED,
                    "The URL's publication " + publication + " does not exist",
                    "Correct its name, or have an administrator run: CREATE PUBLICATION " + Sql.quote(publication)
                            + " WITH (publish_via_partition_root = true)"));
        }
        if (publication == null && !facts.getBoolean("creates")) {
            problems.add(new Problem(
                    Reason.PERMISSION_DENIED,
                    role + " may not create a publication",
                    "Name one in the URL, as publication=NAME, or run: GRANT CREATE ON DATABASE "
                            + Sql.quote(facts.getString("database")) + " TO " + role));
        }
        return List.copyOf(problems);
    }

    private static Problem setting(String cause, String assignment, boolean rds) {
        return new Problem(
                Reason.SERVER_NOT_PREPARED,
                cause,
                (rds
                                ? "Set this in the server's parameter group and reboot it: "
                                : "Run this and restart the server (on a managed service, change that parameter there): ALTER SYSTEM SET ")
                        + assignment);
    }
}
