package dev.schemahold.simulation;

import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.DestinationSettings.Deletes;
import dev.schemahold.core.settings.DestinationSettings.DroppedColumns;
import dev.schemahold.core.settings.DestinationSettings.Truncates;
import dev.schemahold.core.settings.DestinationSettings.Versioning;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Schedule;
import dev.schemahold.core.settings.SourceObjects;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The Pipeline as it stands. */
final class Spec {
    static final String SOURCE_SCHEMA = "shop";
    static final String SINK_SCHEMA = "warehouse";

    final Limits limits;
    final Versioning versioning;
    final DroppedColumns droppedColumns;
    DestinationSettings.DroppedTables droppedTables;
    final DestinationSettings.RenamedTables renamedTables;
    final Truncates truncates;
    final Deletes deletes;
    final List<StreamSpec> streams = new ArrayList<>();
    boolean suspend;
    String id = "shop";

    /** Null unless the sink is staged. */
    Duration commitInterval;

    Spec(Dice dice) {
        limits = new Limits(dice.of(1, 2, 2, 3), dice.of(1, 1, 2000), Long.MAX_VALUE);
        versioning = dice.of(Versioning.values());
        droppedColumns = dice.of(DroppedColumns.KEEP, DroppedColumns.KEEP, DroppedColumns.HOLD, DroppedColumns.DROP);
        truncates = dice.of(Truncates.APPLY, Truncates.APPLY, Truncates.HOLD, Truncates.IGNORE);
        deletes = dice.oneIn(6) ? Deletes.SOFT : Deletes.HARD;
        droppedTables = dice.of(DestinationSettings.DroppedTables.values());
        renamedTables = dice.of(DestinationSettings.RenamedTables.values());
    }

    FlowSettings settings(Endpoint source, Endpoint sink, Endpoint state) {
        Schedule often = new Schedule.Every(Duration.ofSeconds(10));
        return new FlowSettings(
                id,
                id,
                suspend,
                often,
                Duration.ZERO,
                Long.MAX_VALUE,
                new SourceSettings(
                        source,
                        often,
                        streams.stream()
                                .filter(stream -> !stream.removed)
                                .map(StreamSpec::settings)
                                .toList(),
                        List.of(),
                        true,
                        2,
                        null,
                        SourceObjects.NONE),
                new DestinationSettings(
                        "sink",
                        sink,
                        SINK_SCHEMA,
                        DestinationSettings.ExistingTables.HOLD,
                        versioning,
                        droppedColumns,
                        droppedTables,
                        renamedTables,
                        Set.of(),
                        Duration.ZERO,
                        true,
                        deletes,
                        false,
                        truncates,
                        Duration.ofSeconds(1),
                        DestinationSettings.WideDecimals.TEXT,
                        false,
                        commitInterval == null ? null : new DestinationSettings.Staging(state, commitInterval),
                        null));
    }

    @Override
    public String toString() {
        return "roundRows=" + limits.roundRows() + " commitBytes=" + limits.commitBytes() + " versioning=" + versioning
                + " droppedColumns=" + droppedColumns + " droppedTables=" + droppedTables + " renamedTables="
                + renamedTables + " truncates=" + truncates + " deletes=" + deletes
                + (commitInterval == null ? "" : " staged, commitInterval=" + commitInterval.toSeconds() + "s");
    }
}
