package dev.schemahold.connectors.postgres.session;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Has the server keep the plans of one connection's small statements while it runs very many, as for thousands of tables. Planning is most
 * of their cost. A plan is kept for seconds only, since its tables may be growing fast.
 */
final class PlanReuse {
    private static final long PERIOD_NANOS = Duration.ofSeconds(2).toNanos();

    /** So many statements of a period go unprepared, so a connection that has little to do keeps nothing on the server. */
    private static final int WORTH_IT = 50;

    private long period;
    private int statements;

    /** Takes a statement whose result has the same types whatever becomes of users' tables. */
    PreparedStatement prepare(BaseConnection driver, String sql) throws SQLException {
        long now = System.nanoTime() / PERIOD_NANOS;
        statements = now == period ? statements + 1 : 1;
        period = now;
        if (statements <= WORTH_IT || driver.getTransactionState() != TransactionState.OPEN) {
            return driver.prepareStatement(sql);
        }
        // The driver finds a prepared statement by its text, and closes those that it has not needed for longest.
        PreparedStatement statement = driver.prepareStatement("SET LOCAL plan_cache_mode = force_generic_plan; /* "
                + period + " */ " + sql + "; SET LOCAL plan_cache_mode TO DEFAULT");
        statement.unwrap(PGStatement.class).setPrepareThreshold(1);
        return statement;
    }
}
