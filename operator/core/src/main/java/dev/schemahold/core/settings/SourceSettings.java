package dev.schemahold.core.settings;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where rows and shapes come from.
 *
 * @param endpoint null when the tables are declared by their streams' columns and keys, or pushed in
 * @param schedule when incremental and full streams are read
 * @param streams an exact name beats a pattern, and an earlier pattern a later one
 * @param excludeStreams what patterns leave out
 * @param initialLoad whether a new table's existing rows are copied
 * @param parallelism how many backfills may read at once
 * @param maxRetainedLogBytes log pinned at the source past which the flow gives it up
 */
public record SourceSettings(
        @Nullable Endpoint endpoint,
        Schedule schedule,
        List<StreamSettings> streams,
        List<TablePattern> excludeStreams,
        boolean initialLoad,
        int parallelism,
        @Nullable Long maxRetainedLogBytes,
        SourceObjects objects) {
    /** The stream that takes this table, if one does. */
    public Optional<StreamSettings> streamFor(TableName table) {
        Optional<StreamSettings> exact = streams.stream()
                .filter(stream -> table.equals(stream.name().exact()))
                .findFirst();
        if (exact.isPresent() || excludeStreams.stream().anyMatch(pattern -> pattern.matches(table))) {
            return exact;
        }
        return streams.stream().filter(stream -> stream.name().matches(table)).findFirst();
    }

    /** The streams' names and patterns, as a Pipeline spells them. */
    public Set<String> streamNames() {
        return streams.stream().map(stream -> stream.name().toString()).collect(toSet());
    }

    /** What it can do for each of its streams. */
    public List<Capabilities> capabilities() {
        return streams.stream().map(StreamSettings::source).toList();
    }

    /** Whether any of its streams needs the source's log. */
    public boolean followsLog() {
        return streams.stream().anyMatch(stream -> stream.source().logged());
    }

    /** Whether its rows come only through a log, with no database behind it to read. */
    public boolean hasOnlyLog() {
        return streams.stream().anyMatch(stream -> stream.source().hasOnlyLog());
    }

    /** Whether its rows are pushed in, as they are for all of its streams or for none. */
    public boolean pushed() {
        return streams.stream().anyMatch(stream -> stream.source().pushed());
    }
}
