package dev.schemahold.core.settings;

import org.jspecify.annotations.Nullable;

/**
 * What a Pipeline says about one column. Null means that it says nothing.
 *
 * @param as its name in the destination
 * @param type in the destination's SQL
 * @param defaultValue a literal
 * @param unmasked whether it is delivered though it may have a hidden column's values
 */
public record ColumnSettings(
        String name,
        @Nullable String as,
        @Nullable String type,
        @Nullable Boolean nullable,
        @Nullable String defaultValue,
        @Nullable String previousName,
        @Nullable Mask mask,
        boolean unmasked,
        @Nullable StandIn standIn) {
    public static ColumnSettings named(String name) {
        return new ColumnSettings(name, null, null, null, null, null, null, false, null);
    }
}
