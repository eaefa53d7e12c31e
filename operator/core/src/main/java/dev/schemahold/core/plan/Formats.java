package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.settings.DestinationSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plans a lake table's format version, write mode and partitioning. It goes after the columns, which those name. */
final class Formats {

    private Formats() {}

    static void plan(PlanBuilder builder) {
        DestinationSettings.Iceberg wanted = builder.destination().iceberg();
        if (wanted == null) {
            return;
        }
        TableFormat had = builder.table.format();
        int version = Math.max(wanted.formatVersion(), had == null ? 0 : had.version());
        if (version > wanted.formatVersion()) {
            builder.warnings.add(
                    "the table stays in format version " + version
                            + ", as Iceberg has no way back. Rows are not affected. Set formatVersion to that to end this warning");
        }
        List<Partition> declared = builder.in.desired().partitions();
        List<Partition> partitions = new ArrayList<>();
        if (declared != null) {
            declared.forEach(part -> placed(builder, part).ifPresent(partitions::add));
        }
        // A declaration that cannot be met takes nothing away.
        if (had != null && (declared == null || partitions.size() < declared.size())) {
            had.partitions().stream().filter(part -> suits(builder, part)).forEach(partitions::add);
        }
        // Their order means nothing, and Iceberg puts one that is made again last.
        boolean same = had != null && Set.copyOf(had.partitions()).equals(Set.copyOf(partitions));
        TableFormat format = new TableFormat(
                version,
                wanted.writeMode(),
                had != null && same
                        ? had.partitions()
                        : partitions.stream().distinct().toList());
        if (!format.equals(had)) {
            builder.table.run(new Step.SetFormat(format));
        }
    }

    /** A column that has become unfit does not stop a table that has rows already. */
    private static Optional<Partition> placed(PlanBuilder builder, Partition part) {
        Optional<Partition> placed = builder.in
                .desired()
                .source()
                .column(part.column())
                .flatMap(column -> builder.mappingOf(column.id()))
                .filter(mapping -> mapping.placed() && mapping.live())
                .map(mapping -> part.of(mapping.place().name()))
                .filter(own -> suits(builder, own));
        if (placed.isEmpty()) {
            Problem why = new Problem(
                    Reason.INVALID_STREAM,
                    "it cannot be partitioned by " + part + ", as it delivers no such column in a type that suits",
                    "Change partitionBy");
            if (builder.in.observed() == null && !builder.in.accepted().established()) {
                throw new Failure(why);
            }
            builder.warnings.add(why.risking("Rows are not affected").message());
        }
        return placed;
    }

    private static boolean suits(PlanBuilder builder, Partition part) {
        return builder.table
                .find(part.column())
                .filter(column -> builder.in.settings().dialect().takesPartition(part, column.type()))
                .isPresent();
    }
}
