package dev.schemahold.core.desired;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.StreamSettings;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is done to a column's values before anything is stored.
 *
 * @param mask null when they are excluded, or pass as they are
 */
public record ColumnPolicy(boolean excluded, @Nullable Mask mask) {
    private static final String IF_SO = "If so, ";
    static final String EXCLUDED = "excluded";
    private static final ColumnPolicy NONE = new ColumnPolicy(false, null);
    private static final ColumnPolicy EXCLUDE = new ColumnPolicy(true, null);

    /** One for each of the table's columns. */
    public static List<ColumnPolicy> of(StreamSettings stream, SourceTable table, NameHistory nameHistory) {
        boolean hidesNone = HiddenNames.withIncluded(stream).isEmpty()
                && nameHistory.suspects().isEmpty();
        return table.columns().stream()
                .map(column -> hidesNone ? NONE : of(stream, column, nameHistory))
                .toList();
    }

    /** What keeps this column's values secret, if anything does. */
    public static ColumnPolicy of(StreamSettings stream, SourceColumn column, NameHistory nameHistory) {
        return suspectOf(stream, column, nameHistory) == null ? declared(stream, column, nameHistory) : EXCLUDE;
    }

    /** Whether the column is hidden for another reason than that {@code includeColumns} leaves it out. */
    public static boolean isSingledOut(StreamSettings stream, SourceColumn column, NameHistory nameHistory) {
        return HiddenNames.of(stream).stream().anyMatch(name -> nameHistory.covers(name, column))
                || suspectOf(stream, column, nameHistory) != null;
    }

    /** What the stream itself says of the column, whether or not it is a suspect. */
    public static ColumnPolicy declared(StreamSettings stream, SourceColumn column, NameHistory nameHistory) {
        Predicate<String> names = name -> nameHistory.covers(name, column);
        boolean included = stream.includeColumns().isEmpty()
                || stream.includeColumns().stream().anyMatch(names);
        if (!included || stream.excludeColumns().stream().anyMatch(names)) {
            return EXCLUDE;
        }
        for (ColumnSettings settings : stream.columns()) {
            if (settings.mask() != null && names.test(settings.name())) {
                return new ColumnPolicy(false, settings.mask());
            }
        }
        return NONE;
    }

    /** Why the column may have a hidden one's values, and what to do about it. Null once the stream has said. */
    static @Nullable String suspectOf(StreamSettings stream, SourceColumn column, NameHistory nameHistory) {
        String suspicion = nameHistory.suspects().get(column.id());
        if ((suspicion == null
                        && column.formerly().isEmpty()
                        && nameHistory.vanished().isEmpty())
                || declared(stream, column, nameHistory).hides()
                || stream.columns().stream()
                        .anyMatch(own -> own.unmasked() && nameHistory.covers(own.name(), column))) {
            return null;
        }
        String advice = ". " + IF_SO + "exclude or mask " + column.name() + " too. If not, ";
        String unmask = "give it unmasked: true in the stream's columns";
        if (suspicion != null) {
            return suspicion + advice + unmask;
        }
        for (String name : HiddenNames.of(stream)) {
            String ways = advice + unmask + ", or stop excluding or masking " + name;
            if (stream.includeColumns().isEmpty()
                    && !Collections.disjoint(nameHistory.ids().getOrDefault(name, List.of()), column.formerly())) {
                return "it appeared as " + name + " vanished, and may be that column under a new name" + ways;
            }
            if (nameHistory.vanished().getOrDefault(name, List.of()).contains(column.id())) {
                return name + " vanished, and the source cannot show that it did not take this column's name and place"
                        + ways;
            }
        }
        return null;
    }

    /** Puts what {@link #suspectOf} gave after a lead. That is one text, as it is stored with its column. */
    public static Problem explain(String lead, String suspicion) {
        int end = suspicion.indexOf(". " + IF_SO);
        return end < 0
                ? new Problem(Reason.INVALID_STREAM, lead + suspicion, "Exclude or mask it, or give it unmasked: true")
                : new Problem(Reason.INVALID_STREAM, lead + suspicion.substring(0, end), suspicion.substring(end + 2));
    }

    public boolean hides() {
        return excluded || mask != null;
    }

    /** Differs when the stored values would. It is too short to confirm a guess at a mask's key. */
    public String label() {
        if (mask == null) {
            return excluded ? EXCLUDED : "";
        }
        return mask.kind().storedName() + ":" + Digests.of(5, List.of(String.valueOf(mask.key())));
    }
}
