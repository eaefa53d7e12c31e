package dev.schemahold.connectors.sqlserver.cdc;

import dev.schemahold.connectors.embedded.VendorLog;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Waits for the capture job to pass a moment, and then for a reader to pass the last change that it has captured of the tables. */
final class CaptureHead implements VendorLog.Head<String> {
    /** Whether the job has met a later commit, has since found the log empty, or has not run for five minutes. */
    private static final String PROGRESS = """
            SELECT CASE WHEN sys.fn_cdc_map_lsn_to_time(sys.fn_cdc_get_max_lsn()) > m.asked OR GETDATE() < m.asked OR EXISTS (
                SELECT 1 FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 AND error_count = 0 AND end_time > DATEADD(second, 1, m.asked)
                  AND (empty_scan_count > 0 OR last_commit_time > m.asked)) THEN 'passed'
              WHEN GETDATE() > DATEADD(minute, 5, m.asked) AND NOT EXISTS (
                SELECT 1 FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 AND error_count = 0
                  AND (end_time IS NULL OR end_time > DATEADD(minute, -5, GETDATE()))) THEN 'stopped'
              ELSE 'behind' END
            FROM (SELECT CONVERT(datetime, %s, 121) AS asked) m""";

    private final Supplier<Session> sessions;
    private final CaptureInstances instances;
    private final List<TableName> tables;
    private final String asked;

    /** Both are empty until the job has passed. */
    private String captured = "";

    private String lastChange = "";

    CaptureHead(Supplier<Session> sessions, CaptureInstances instances, List<TableName> tables) {
        this.sessions = sessions;
        this.instances = instances;
        this.tables = tables;
        try (Session session = sessions.get()) {
            asked = session.text("SELECT CONVERT(varchar(23), GETDATE(), 121)");
        }
    }

    /** The position moves to the end of what was captured, so that the cleanup of a quiet database never passes it. */
    @Override
    public Optional<String> reachedAt(String position, int heartbeats) {
        if (captured.isEmpty()) {
            look();
        }
        return captured.isEmpty() || position.compareTo(lastChange) < 0
                ? Optional.empty()
                : Optional.of(SqlServerLog.later(position, captured));
    }

    private void look() {
        try (Session session = sessions.get()) {
            String progress = session.privileged(
                            PROGRESS.formatted(instances.syntax().literal(asked)),
                            "how far the capture job is",
                            "GRANT VIEW DATABASE STATE TO " + instances.syntax().quote(instances.user()))
                    .get(0);
            if (progress.equals("stopped")) {
                throw new Failure(
                        Reason.SERVER_NOT_PREPARED,
                        "The capture job is not running",
                        "Start SQL Server Agent, and on the primary run: EXEC sys.sp_cdc_start_job");
            }
            if (progress.equals("passed")) {
                String end = instances.captured(session);
                lastChange = instances.lastChange(session, tables, end);
                captured = end;
            }
        }
    }
}
