package dev.schemahold.engine.catalog;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Option;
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

    private SourceGap() {}
}
