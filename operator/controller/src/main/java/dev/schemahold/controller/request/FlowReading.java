package dev.schemahold.controller.request;

import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.Progress;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a flow stands, as far as its databases said.
 *
 * @param unread why they did not say all
 * @param at by the clock of the one who read it
 */
public record FlowReading(
        FlowReport report,
        @Nullable Progress progress,
        @Nullable String unread,
        Instant at) {
    public static FlowReading unread(String why) {
        return new FlowReading(FlowReport.UNKNOWN, null, why, Instant.now());
    }

    /** Without its holds and history, which may be many and have their own ways to be read. */
    FlowReading brief() {
        return new FlowReading(report.having(List.of(), List.of()), progress, unread, at);
    }
}
