package dev.schemahold.engine.state;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a flow knows of its source as a whole.
 *
 * @param server the identity of the database that it has been reading
 * @param moved whether a person has accepted another one, and tables are yet to be matched by name
 * @param name of its capture of the log. It is recorded before the capture is made, so that none is ever left behind.
 * @param position the last that was delivered; null until the capture is made. A feed has one, and no name.
 * @param patterns the streams that have been looked at, so that a table which appears later can be told
 * @param excluded the tables that the Pipeline leaves out by their exact names
 */
public record Capture(
        @Nullable String server,
        boolean moved,
        @Nullable String name,
        @Nullable String position,
        Set<String> patterns,
        List<ExcludedTable> excluded) {
    public static final Capture NONE = new Capture(null, false, null, null, Set.of(), List.of());

    public Capture at(@Nullable String now) {
        return new Capture(server, moved, name, now, patterns, excluded);
    }

    public Capture named(@Nullable String now) {
        return new Capture(server, moved, now, null, patterns, excluded);
    }
}
