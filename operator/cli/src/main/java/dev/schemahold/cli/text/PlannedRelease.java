package dev.schemahold.cli.text;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.report.PlanReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sync would make of the requests on a hold that is open or would open.
 *
 * @param hold null for one that has yet to open
 * @param route how the request comes, as in a hold's status
 * @param sql the statements that would run; none when it is refused
 * @param refusal why it would not be carried out
 */
public record PlannedRelease(
        @JsonIgnore PlanReport.PlannedHold planned,
        @Nullable String stream,
        @Nullable String hold,
        String route,
        Action action,
        List<String> sql,
        List<Hazard> hazards,
        @Nullable String refusal) {}
