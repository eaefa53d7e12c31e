package dev.schemahold.engine.report;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Capabilities;
import java.util.List;

/** Adds to a problem's risk what it stops, and what grows meanwhile. Whoever finds a problem cannot know that. */
public final class Impact {
    /** What a source in mode cdc must do for a flow that does not read it. */
    public static final String WHILE_LOG_IS_KEPT =
            " as long as the source keeps its log, which may fill its disk or expire";

    private static final String WHILE_MESSAGES_ARE_KEPT = " as long as Kafka keeps its messages";
    private static final String ON_OBJECTS = "Meanwhile the destination's schema objects may be out of date";

    private Impact() {}

    public static Problem onFlow(Problem problem, List<Capabilities> streams) {
        String proviso = streams.stream().anyMatch(Capabilities::hasOnlyLog)
                ? WHILE_MESSAGES_ARE_KEPT
                : streams.stream().anyMatch(Capabilities::logged) ? WHILE_LOG_IS_KEPT : "";
        return add("Meanwhile the destination may fall behind", problem, proviso);
    }

    public static Problem onTable(Problem problem, Capabilities stream) {
        String proviso = stream.hasOnlyLog()
                ? WHILE_MESSAGES_ARE_KEPT
                : stream.logged() || stream.pushed()
                        ? ", but any changes that are queued for it count toward maxHeldSize"
                        : "";
        return add("Meanwhile this table may be out of date", problem, proviso);
    }

    public static Problem onObjects(Problem problem) {
        return add(ON_OBJECTS, problem, "");
    }

    /** Whether one of a flow's own problems keeps its rows back. One with its schema objects does not. */
    public static boolean stopsRows(Problem problem) {
        return !problem.text().risk().startsWith(ON_OBJECTS);
    }

    /** The proviso qualifies the usual promise that no data is lost, and no other risk. */
    private static Problem add(String effect, Problem problem, String proviso) {
        String risk = problem.text().risk();
        boolean usual = problem.reason() != Reason.LOG_LOST
                && risk.equals(problem.reason().risk());
        return problem.risking(effect + ". " + risk + (usual ? proviso : ""));
    }
}
