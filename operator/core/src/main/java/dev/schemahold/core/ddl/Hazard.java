package dev.schemahold.core.ddl;

import dev.schemahold.core.Spelling;

/** Something that a reviewer should know before a statement runs. */
public record Hazard(Code code, String message) {
    public enum Code {
        REWRITES_TABLE,
        LOCKS_TABLE,
        REMOVES_DATA,
        CONVERTS_VALUES,
        REBUILDS_VIEWS,
        BREAKS_VIEWS,
        COLUMN_LIMIT,
        READS_SOURCE,
        BUILDS_INDEX,
        SCANS_TABLE,
        LOSES_GUARANTEE;

        public String label() {
            return Spelling.upperCamel(this);
        }
    }
}
