package dev.schemahold.core.schema;

import dev.schemahold.core.ddl.Step;
import java.util.List;

/** How a table of a lake keeps its files. */
public record TableFormat(int version, WriteMode writeMode, List<Partition> partitions) {

    /** What becomes of a file when one of its rows changes. */
    public enum WriteMode {
        /** It stays, and readers are told to skip the row. */
        MERGE_ON_READ,
        /** It is written again. */
        COPY_ON_WRITE
    }

    public TableFormat partitionedBy(List<Partition> others) {
        return new TableFormat(version, writeMode, others);
    }

    /** The same after a step, which may rename or drop a column that it is partitioned by. */
    public TableFormat after(Step step) {
        if (step instanceof Step.RenameColumn rename) {
            return partitionedBy(partitions.stream()
                    .map(part -> part.column().equals(rename.from()) ? part.of(rename.to()) : part)
                    .toList());
        }
        if (step instanceof Step.DropColumn drop) {
            return partitionedBy(partitions.stream()
                    .filter(part -> !part.column().equals(drop.column()))
                    .toList());
        }
        return step instanceof Step.SetFormat set ? set.format() : this;
    }
}
