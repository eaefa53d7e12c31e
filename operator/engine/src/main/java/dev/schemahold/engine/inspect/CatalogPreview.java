package dev.schemahold.engine.inspect;

import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.engine.catalog.Catalog;
import dev.schemahold.engine.catalog.PendingRenames;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a source's catalog as a sync will understand it, once its log has said what was renamed and what was dropped. */
final class CatalogPreview {
    private CatalogPreview() {}

    /** The log is read only if some table that it follows has changed, or there is a new one. */
    static Catalog read(Source source, SourceSettings settings, StoredFlow stored, Set<TableName> own) {
        Capture capture = stored.flow().capture();
        if (capture.name() != null && capture.position() != null && settings.followsLog()) {
            source.log(capture.name()).requireResumable(capture.position(), stored.followed());
        }
        List<TrackedTable> known = stored.tracked();
        Catalog catalog = new PendingRenames()
                .leaveOut(Catalog.read(source, settings, capture, known, own), source, settings, capture, known);
        Map<String, SourceTable> listed = byId(catalog.tables());
        List<SourceTable> followed = stored.followed();
        if (capture.name() == null
                || capture.position() == null
                || (catalog.renamed().isEmpty()
                        && followed.stream()
                                .allMatch(shape ->
                                        listed.containsKey(shape.id()) && shape.sameShape(listed.get(shape.id()))))) {
            return catalog;
        }
        Map<String, SourceTable> ahead = byId(source.log(capture.name()).foresee(capture.position(), followed));
        List<TrackedTable> later = known.stream()
                .map(tracked -> tracked.isFollowed()
                        ? moved(tracked, ahead.get(tracked.shape().id()), settings)
                        : tracked)
                .toList();
        return (later.equals(known) ? catalog : Catalog.read(source, settings, capture, later, own))
                .explained(ahead.keySet());
    }

    private static TrackedTable moved(TrackedTable tracked, @Nullable SourceTable shape, SourceSettings settings) {
        return shape == null
                ? tracked.withPresence(true, false)
                : tracked.streamIn(settings)
                        .map(stream -> tracked.withShape(shape, stream))
                        .orElse(tracked);
    }

    private static Map<String, SourceTable> byId(List<SourceTable> tables) {
        return tables.stream().collect(Collectors.toMap(SourceTable::id, table -> table));
    }
}
