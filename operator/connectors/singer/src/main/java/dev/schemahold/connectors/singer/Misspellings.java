package dev.schemahold.connectors.singer;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.StreamSettings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Finds a masked or excluded name that is probably mistyped. Under a pattern, or with an empty schema, a name that has not been seen may
 * yet come, so only a property that is spelled almost like it shows the mistake before its values are delivered.
 */
final class Misspellings {
    private Misspellings() {}

    /** Fails if one of the stream's tables would deliver such a property, and none of them ever had the hidden name. */
    static void check(StreamSettings stream, List<SourceTable> tables) {
        Set<String> unseen = HiddenNames.of(stream);
        unseen.remove(StreamShape.DELETED_AT);
        tables.forEach(table -> table.columns().forEach(column -> unseen.remove(column.name())));
        for (int i = 0; i < tables.size() && !unseen.isEmpty(); i++) {
            SingerForms.STREAM_MEMORY
                    .read(tables.get(i).storage())
                    .properties()
                    .forEach(property -> unseen.remove(property.name()));
        }
        for (String name : unseen) {
            tables.forEach(table -> check(name, stream, table));
        }
    }

    private static void check(String name, StreamSettings stream, SourceTable table) {
        Set<String> spellings = spellings(name);
        for (SourceColumn column : table.columns()) {
            if (!Collections.disjoint(spellings, spellings(column.name()))
                    && !table.key().contains(column.id())
                    && !HiddenNames.hides(stream, column.name())
                    && stream.columns().stream()
                            .noneMatch(own -> own.unmasked() && own.name().equals(column.name()))) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "the stream " + stream.name() + " excludes or masks " + name + ", which the tap never had, and "
                                + table.name() + " has " + column.name(),
                        "Correct the name or, if that is another property, give it unmasked: true in the stream's columns");
            }
        }
    }

    /** Its letters and digits, whole and with any one left out. Names share one when a letter is added, missing, wrong or out of place. */
    private static Set<String> spellings(String name) {
        String bare = name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
        Set<String> spellings = new HashSet<>(Set.of(bare));
        for (int i = 0; i < bare.length() && bare.length() > 2; i++) {
            spellings.add(bare.substring(0, i) + bare.substring(i + 1));
        }
        return spellings;
    }
}
