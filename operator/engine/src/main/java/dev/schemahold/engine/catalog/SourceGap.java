package dev.schemahold.engine.catalog;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import java.util.List;

/** The way out when a source's changes cannot be followed on from where the flow stands. */
public final class SourceGap {
    public static final List<Option> OPTIONS = List.of(
            new Option(
                    Action.RESYNC,
                    "Goes on from what the source has now, and reads every table again. Tables, their columns and their holds stay.",
                    List.of(),
                    List.of(
                            new Hazard(Hazard.Code.READS_SOURCE, "Reads every row of every table"),
                            new Hazard(
                                    Hazard.Code.REMOVES_DATA,
                                    "In cdc and full streams, removes the rows and held values that the source no longer has"))));

    public static final String SUBJECT = "source";

    private SourceGap() {}

    /** Takes {@code LOG_LOST} or {@code SERVER_CHANGED}. */
    public static Finding finding(Change.Kind kind, String detail) {
        return Finding.of(SUBJECT, Scope.PIPELINE, Change.ofTable(kind, null, null), detail, List.of(Action.RESYNC));
    }
}
