package dev.schemahold.connectors.cockroachdb;

import dev.schemahold.connectors.jdbcsource.JdbcConnector;
import dev.schemahold.connectors.jdbcsource.NoLog;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.Mode;

/** CockroachDB as a source. */
public final class CockroachConnector extends JdbcConnector<CockroachDialect> {
    /** Debezium's connector, a preview, reads a changefeed only back from Kafka before its version 3.7. */
    private static final Problem NO_LOG = new Problem(
            Reason.INVALID_STREAM,
            "mode cdc is not available for CockroachDB, whose changefeeds Schemahold cannot read without Kafka",
            "Use the mode incremental or full");

    public CockroachConnector() {
        super(CockroachTypes.DIALECT, CockroachDialect::new, (dialect, source) -> new NoLog(NO_LOG));
    }

    @Override
    public Capabilities capabilities(Mode mode) {
        if (mode == Mode.CDC) {
            throw new Failure(NO_LOG);
        }
        return super.capabilities(mode);
    }
}
