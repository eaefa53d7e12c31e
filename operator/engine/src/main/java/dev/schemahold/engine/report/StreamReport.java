package dev.schemahold.engine.report;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Mode;
import org.jspecify.annotations.Nullable;

/**
 * One table of a flow.
 *
 * @param table its name in the destination, once it has one
 */
public record StreamReport(
        String name,
        @Nullable String table,
        Mode mode,
        State state,
        @Nullable Problem problem) {
    public StreamReport in(State other) {
        return new StreamReport(name, table, mode, other, null);
    }

    public enum State {
        LOADING,
        FLOWING,
        HELD,
        SUSPENDED,
        STALLED,
        /** Dropped at the source, or left out by the policy. */
        IDLE;

        public String label() {
            return Spelling.upperCamel(this);
        }
    }
}
