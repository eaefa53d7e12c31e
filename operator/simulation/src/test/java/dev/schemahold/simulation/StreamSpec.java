package dev.schemahold.simulation;

import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.settings.TypeChanges;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The stream of the tables that begin with one letter. Columns go by the names that they had when they were named here. */
final class StreamSpec {
    final char letter;
    final Map<String, Mask> masks = new TreeMap<>();
    final Set<String> excluded = new TreeSet<>();
    final Map<String, String> types = new TreeMap<>();
    Mode mode;
    SchemaPolicy policy;
    TypeChanges typeChanges;
    boolean namesKey;
    boolean unmasksId;
    boolean holdsRows;
    boolean showsLast;
    boolean suspend;
    boolean removed;

    StreamSpec(char letter) {
        this.letter = letter;
    }

    /** Whether the policy makes changes without a person. */
    boolean carries() {
        return policy == SchemaPolicy.ACCEPT || policy == SchemaPolicy.VERSION;
    }

    StreamSettings settings() {
        List<ColumnSettings> columns = Stream.of(
                        masks.keySet(), types.keySet(), unmasksId ? Set.of(Subject.ID) : Set.<String>of())
                .flatMap(Set::stream)
                .distinct()
                .map(name -> new ColumnSettings(
                        name, null, types.get(name), null, null, null, masks.get(name), name.equals(Subject.ID), null))
                .toList();
        return new StreamSettings(
                TablePattern.parse(Spec.SOURCE_SCHEMA + "." + letter + "*"),
                mode,
                false,
                policy,
                typeChanges,
                suspend,
                null,
                null,
                namesKey ? List.of(Subject.ID) : List.of(),
                mode == Mode.INCREMENTAL ? Subject.CURSOR : null,
                Duration.ZERO,
                holdsRows ? StreamSettings.Quarantine.ROW : null,
                List.of(),
                List.copyOf(excluded),
                showsLast ? new StandIn(StandIn.Kind.LAST, null) : StandIn.NULL,
                List.of(),
                columns,
                DeclaredTypes.NONE,
                List.of(),
                null,
                mode.capabilities());
    }

    @Override
    public String toString() {
        return letter + " " + mode + " " + policy + " typeChanges=" + typeChanges + (namesKey ? " key=id" : "")
                + (unmasksId ? " unmasked=id" : "") + (holdsRows ? " quarantine=row" : "")
                + (showsLast ? " held=last" : "")
                + (types.isEmpty() ? "" : " types=" + types)
                + (masks.isEmpty() ? "" : " masks=" + masks) + (excluded.isEmpty() ? "" : " excluded=" + excluded)
                + (suspend ? " suspended" : "") + (removed ? " removed" : "");
    }
}
