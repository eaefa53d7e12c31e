package dev.schemahold.engine.runtime;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Schedule;
import java.time.Instant;

/** When a schedule next comes round. */
public final class Schedules {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private Schedules() {}

    /** Fails for an expression that cannot be read or never comes round. */
    public static Instant next(Schedule schedule, Instant after) {
        if (schedule instanceof Schedule.Every every) {
            return after.plus(every.interval());
        }
        Schedule.Cron cron = (Schedule.Cron) schedule;
        try {
            return ExecutionTime.forCron(PARSER.parse(cron.expression()))
                    .nextExecution(after.atZone(cron.zone()))
                    .orElseThrow(() -> invalid(cron, "it never comes round"))
                    .toInstant();
        } catch (IllegalArgumentException e) {
            throw invalid(cron, String.valueOf(e.getMessage()));
        }
    }

    private static Failure invalid(Schedule.Cron cron, String why) {
        return new Failure(
                Reason.INVALID_STREAM,
                "'" + cron.expression() + "' is not a schedule (" + why + ")",
                "Write five cron fields, such as 0 3 * * *");
    }
}
