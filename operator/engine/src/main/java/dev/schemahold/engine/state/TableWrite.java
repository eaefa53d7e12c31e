package dev.schemahold.engine.state;

import dev.schemahold.core.hold.HistoryEntry;
import java.util.List;

/**
 * What a job leaves in the state store once its rows are in the sink.
 *
 * @param drainedFrom where the spool's head was before
 * @param forgotten the holds whose requests go
 * @param endsIntent whether a {@link DdlIntent} is stored, which this makes needless
 */
public record TableWrite(
        String table,
        TableState state,
        SpoolOffset drainedFrom,
        List<String> forgotten,
        List<HistoryEntry> history,
        boolean endsIntent) {}
