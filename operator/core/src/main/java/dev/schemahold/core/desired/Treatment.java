package dev.schemahold.core.desired;

import dev.schemahold.core.Digests;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.StreamSettings;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is done to a column's values before anything is stored.
 *
 * @param mask null when they are excluded, or pass as they are
 */
public record Treatment(boolean excluded, @Nullable Mask mask) {
    static final String EXCLUDED = "excluded";

    /** One for each of the table's columns. A column that the log does not carry is excluded from a cdc stream. */
    public static List<Treatment> of(StreamSettings stream, SourceTable table, Pins pins) {
        boolean hidesNone = Pins.sensitiveIn(stream).isEmpty();
        return table.columns().stream()
                .map(column -> hidesNone ? new Treatment(isUnlogged(stream, column), null) : of(stream, column, pins))
                .toList();
    }

    private static Treatment of(StreamSettings stream, SourceColumn column, Pins pins) {
        Predicate<String> names = name -> pins.covers(name, column);
        boolean included = stream.includeColumns().isEmpty()
                || stream.includeColumns().stream().anyMatch(names);
        if (!included
                || stream.excludeColumns().stream().anyMatch(names)
                || isUnlogged(stream, column)
                || suspectOf(stream, column, pins) != null) {
            return new Treatment(true, null);
        }
        for (ColumnSettings settings : stream.columns()) {
            if (settings.mask() != null && names.test(settings.name())) {
                return new Treatment(false, settings.mask());
            }
        }
        return new Treatment(false, null);
    }

    /** The hidden column that this one may be under a new name, unless the stream says what to do with this one. */
    static @Nullable String suspectOf(StreamSettings stream, SourceColumn column, Pins pins) {
        if (column.formerly().isEmpty() || !stream.includeColumns().isEmpty()) {
            return null;
        }
        Set<String> hidden = Pins.sensitiveIn(stream);
        return hidden.stream().anyMatch(name -> pins.covers(name, column))
                ? null
                : hidden.stream()
                        .filter(name ->
                                !Collections.disjoint(pins.ids().getOrDefault(name, List.of()), column.formerly()))
                        .findFirst()
                        .orElse(null);
    }

    static boolean isUnlogged(StreamSettings stream, SourceColumn column) {
        return stream.mode() == Mode.CDC && !column.logged();
    }

    public boolean hides() {
        return excluded || mask != null;
    }

    /** Differs when the stored values would. It is too short to confirm a guess at a mask's key. */
    public String label() {
        if (mask == null) {
            return excluded ? EXCLUDED : "";
        }
        return mask.kind().name() + ":" + Digests.of(5, List.of(String.valueOf(mask.key())));
    }
}
