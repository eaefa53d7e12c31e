package dev.schemahold.core.plan;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.schema.ObjectName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a change of a table does to the flow's own schema objects: it drops those that are in its way, and has them made again afterwards. */
public record Displacement(List<Drop> drops, List<Remake> remakes) {

    public static final Displacement NONE = new Displacement(List.of(), List.of());

    /**
     * An object that goes before the table's own statements.
     *
     * @param key that of its record
     * @param sql empty for a comment, which goes with what it is on
     * @param grants the statements that give it its owner and grants again
     * @param objection why it may not be dropped now
     */
    public record Drop(
            String key,
            String stream,
            ObjectName name,
            List<String> sql,
            List<Hazard> hazards,
            List<String> grants,
            @Nullable Problem objection) {}

    /** What makes a dropped object again, once the table has its rows. */
    public record Remake(String key, String stream, ObjectName name, List<String> sql, List<Hazard> hazards) {}

    static Displacement of(List<Drop> drops, PlanInput after) {
        return drops.isEmpty() ? NONE : new Displacement(drops, after.objects().remakes(drops, after));
    }

    static Stream<String> statements(List<Drop> drops) {
        return drops.stream().flatMap(drop -> drop.sql().stream());
    }

    public List<String> remakeSql() {
        return remakes.stream().flatMap(remake -> remake.sql().stream()).toList();
    }

    /** Those of dropping the objects. */
    public List<Hazard> dropHazards() {
        Set<String> remade = remakes.stream().map(Remake::key).collect(toSet());
        return drops.stream()
                .filter(drop -> !drop.sql().isEmpty())
                .flatMap(drop ->
                        Stream.concat(Stream.of(absence(drop, remade.contains(drop.key()))), drop.hazards().stream()))
                .toList();
    }

    /** Those of the change itself, between those of the objects' statements. */
    List<Hazard> around(List<Hazard> own) {
        return drops.isEmpty()
                ? own
                : Stream.concat(
                                Stream.concat(dropHazards().stream(), own.stream()),
                                remakes.stream().flatMap(remake -> remake.hazards().stream()))
                        .distinct()
                        .toList();
    }

    private static Hazard absence(Drop drop, boolean remade) {
        boolean view = drop.name().kind() == ObjectName.Kind.VIEW;
        return new Hazard(
                !view ? Hazard.Code.LOSES_GUARANTEE : remade ? Hazard.Code.REBUILDS_VIEWS : Hazard.Code.BREAKS_VIEWS,
                "First drops " + drop.name()
                        + (remade ? ", and makes it again after the change" : ", and does not make it again"));
    }
}
