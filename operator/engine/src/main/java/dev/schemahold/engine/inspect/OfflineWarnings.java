package dev.schemahold.engine.inspect;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.report.PlanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a plan that asks no database cannot know, and so leaves out. */
final class OfflineWarnings {
    private static final Set<Change.Kind> NEW = Set.of(Change.Kind.TABLE_ADDED, Change.Kind.COLUMN_ADDED);

    private OfflineWarnings() {}

    static PlanReport addTo(PlanReport plan, FlowSettings settings) {
        List<String> warnings = new ArrayList<>(plan.warnings());
        if (!settings.destination().carry().isEmpty() && settings.source().endpoint() != null) {
            warnings.add(
                    "a snapshot has only tables and their columns, so this plan leaves out all that carry copies. A sync may run more statements and open more holds. To see those, run schemahold plan against the databases");
        }
        // A lake or a warehouse has only comments, which are in nothing's way.
        if (!Connectors.dialect(settings).objects().name().isEmpty()
                && plan.tables().stream().anyMatch(OfflineWarnings::mayDisplace)) {
            warnings.add(
                    "a plan with no database cannot tell which views and expressions read what is changed here. Any that are in the way are dropped and made again, by statements that this plan leaves out. To see those, run schemahold plan against the databases, or read the hold before you release it");
        }
        return new PlanReport(plan.tables(), plan.pipelineHolds(), warnings, plan.problems());
    }

    /** Nothing reads what is new. An added object replaces a column only when it makes that generated, which is always held. */
    private static boolean mayDisplace(PlanReport.TablePlan table) {
        Stream<Change> applied = table.sql().isEmpty()
                ? Stream.empty()
                : table.changes().stream().filter(change -> change.kind() != Change.Kind.OBJECT_ADDED);
        return Stream.concat(applied, table.holds().stream().flatMap(hold -> hold.changes().stream()))
                .anyMatch(change -> !NEW.contains(change.kind()));
    }
}
