package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Compares the plan for several decisions with what their holds showed, which is the plan for each by itself. One decision may rename
 * a column that another changes, or free a name that another had to avoid. Any other difference is SQL that nobody approved.
 */
public final class ShownSteps {
    /** Those that no step of the joint plan has used up. */
    private final List<Step> shown = new ArrayList<>();

    /** The joint plan's so far, the latest first. */
    private final List<Step.RenameColumn> renames = new ArrayList<>();

    private final Set<String> freed = new HashSet<>();

    private ShownSteps() {}

    /** Whether the joint plan does nothing but what the separate ones do. */
    public static boolean cover(Collection<PlanRun> separate, PlanRun joint) {
        ShownSteps steps = new ShownSteps();
        Set<String> objectSql = new HashSet<>();
        for (PlanRun run : separate) {
            steps.shown.addAll(steps(run));
            Displacement.statements(run.displacement().drops()).forEach(objectSql::add);
        }
        return Displacement.statements(joint.displacement().drops()).allMatch(objectSql::contains)
                && (!replacesRows(joint) || separate.stream().anyMatch(ShownSteps::replacesRows))
                && steps(joint).stream().allMatch(steps::take);
    }

    private static List<Step> steps(PlanRun run) {
        return run.passes().stream()
                .flatMap(pass -> pass.plan().steps().stream())
                .toList();
    }

    private static boolean replacesRows(PlanRun run) {
        return run.followup().load() == Followup.Load.DIVERGED_AND_APPROVED;
    }

    private boolean take(Step step) {
        boolean found = shown.remove(step)
                || shown.remove(underOldNames(step))
                || (step instanceof Step.AddColumn add && takeUnderSpareName(add));
        if (step instanceof Step.RenameColumn rename) {
            renames.add(0, rename);
            freed.add(rename.from());
        } else if (step instanceof Step.DropColumn drop) {
            freed.add(drop.column());
        }
        return found;
    }

    private boolean takeUnderSpareName(Step.AddColumn add) {
        String name = add.column().name();
        return freed.contains(name)
                && shown.stream()
                        .filter(step -> step instanceof Step.AddColumn other
                                && other.column().name().matches(Pattern.quote(name) + "_[0-9]+")
                                && named(other, name).equals(add))
                        .findFirst()
                        .map(shown::remove)
                        .isPresent();
    }

    private Step underOldNames(Step step) {
        if (step instanceof Step.AddColumn add) {
            return named(add, oldName(add.column().name()));
        } else if (step instanceof Step.RenameColumn rename) {
            return new Step.RenameColumn(oldName(rename.from()), oldName(rename.to()));
        } else if (step instanceof Step.AlterType alter) {
            return new Step.AlterType(oldName(alter.column()), alter.from(), alter.to());
        } else if (step instanceof Step.DropColumn drop) {
            return new Step.DropColumn(oldName(drop.column()));
        } else if (step instanceof Step.SetNullable set) {
            return new Step.SetNullable(oldName(set.column()), set.nullable());
        } else if (step instanceof Step.SetDefault set) {
            return new Step.SetDefault(oldName(set.column()), set.value());
        }
        return step;
    }

    /** A column's versions are named after it. */
    private String oldName(String name) {
        String old = name;
        for (Step.RenameColumn rename : renames) {
            if (old.equals(rename.to()) || old.startsWith(rename.to() + "__")) {
                old = rename.from() + old.substring(rename.to().length());
            }
        }
        return old;
    }

    private static Step named(Step.AddColumn add, String name) {
        Column column = add.column();
        return new Step.AddColumn(
                new Column(name, column.type(), column.nullable(), column.defaultValue()), add.fill());
    }
}
