package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The renames that a flow's log has yet to deliver. A catalog that knows tables only by name runs ahead of the log, and shows a renamed
 * table as a new one. Each stretch of the log is searched once, so that a flow which is far behind still catches up.
 */
public final class PendingRenames {
    private final List<ChangeLog.Rename> renames = new ArrayList<>();
    private @Nullable String searchedTo;

    /** A catalog that has just been read, without the new tables that are followed ones. Only a new table has the log searched. */
    public Catalog leaveOut(
            Catalog catalog, Source source, SourceSettings settings, Capture capture, List<TrackedTable> known) {
        Set<String> ids = known.stream().map(tracked -> tracked.shape().id()).collect(toSet());
        Predicate<SourceTable> isNew = table ->
                !ids.contains(table.id()) && settings.streamFor(table.name()).isPresent();
        Map<TableName, String> bearers = new HashMap<>();
        known.stream()
                .filter(TrackedTable::isFollowed)
                // A stream that has just changed its mode hears no more from the log.
                .filter(tracked -> tracked.streamIn(settings)
                        .filter(stream -> stream.source().logged())
                        .isPresent())
                .map(TrackedTable::shape)
                .forEach(shape -> bearers.put(shape.name(), shape.id()));
        if (capture.name() == null
                || capture.position() == null
                || bearers.isEmpty()
                || catalog.tables().stream().noneMatch(isNew)) {
            return catalog;
        }
        ChangeLog.Renames more =
                source.log(capture.name()).renames(searchedTo == null ? capture.position() : searchedTo);
        renames.addAll(more.all());
        searchedTo = more.end();

        // A name is never taken back, as the catalog may have been read at any moment in between.
        Set<String> renamed = new HashSet<>();
        for (ChangeLog.Rename rename : renames) {
            String id = bearers.get(rename.from());
            if (id != null) {
                renamed.add(id);
                bearers.put(rename.to(), id);
            }
        }
        // Whether a new table takes over a stream depends on the name that the old one ends with.
        Set<TableName> awaited = new HashSet<>(bearers.keySet());
        known.stream()
                .filter(tracked -> renamed.contains(tracked.shape().id()))
                .forEach(tracked -> awaited.add(tracked.stream()));
        return catalog.awaiting(renamed, isNew.and(table -> awaited.contains(table.name())));
    }
}
