package dev.schemahold.engine.state;

import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A source table as the flow last saw it, which may be well ahead of what has been delivered. Only the flow's own
 * thread writes it, so a backfill that has the {@link TableState} never stands in the log's way.
 *
 * @param id the engine's own, under which everything about the table is kept
 * @param stream the last of its names that a stream matched
 * @param discoveredLater whether a pattern took it after that pattern was first looked at
 * @param doubtful columns whose cells are not trusted until the log has been compared with the catalog
 * @param spooled the end of its spool
 */
public record TrackedTable(
        String id,
        TableName stream,
        boolean discoveredLater,
        SourceTable shape,
        List<String> columnPolicies,
        NameHistory nameHistory,
        Set<Integer> doubtful,
        Link link,
        boolean gone,
        boolean detached,
        SpoolOffset spooled) {

    /** Where its shapes come from. */
    public enum Link {
        /** From the catalog, and none of its rows can have been read yet. */
        NEW,
        /** From the catalog. */
        CATALOG,
        /** From the log, in order with its rows. */
        LOG
    }

    public static TrackedTable of(SourceTable table, StreamSettings stream, boolean discoveredLater) {
        return new TrackedTable(
                        Tokens.random(16),
                        table.name(),
                        discoveredLater,
                        table,
                        List.of(),
                        NameHistory.NONE,
                        Set.of(),
                        Link.NEW,
                        false,
                        false,
                        SpoolOffset.START)
                .withShape(table, stream);
    }

    /** The same table in this shape, under these settings. */
    public TrackedTable withShape(SourceTable table, StreamSettings settings) {
        return withShape(
                table, settings, table.id().equals(shape.id()) ? nameHistory : nameHistory.movedTo(shape, table));
    }

    /** The table of its name on another server, whose ids have nothing to do with those that were known. */
    public TrackedTable withShapeOnNewServer(SourceTable table, StreamSettings settings) {
        return withShape(table, settings, nameHistory.movedTo(shape, table));
    }

    /** As a table that may be this excluded one. */
    public TrackedTable resembling(TableName excluded, StreamSettings settings) {
        return pinning(
                new NameHistory(nameHistory.ids(), nameHistory.suspects(), nameHistory.vanished(), excluded), settings);
    }

    public TrackedTable pinning(NameHistory now, StreamSettings settings) {
        return withShape(shape, settings, now);
    }

    /** With columns that may have a hidden column's values, and why. */
    public TrackedTable suspecting(Map<Integer, String> columns, StreamSettings settings) {
        return withShape(shape, settings, nameHistory.suspecting(columns));
    }

    /** With every column of that shape as a suspect that is computed from a hidden one, directly or not. */
    public TrackedTable deriving(SourceTable table, List<Source.Derivation> derivations, StreamSettings settings) {
        Map<Integer, String> suspects = new TreeMap<>();
        for (Source.Derivation derivation : derivations) {
            if (settings.source().rereadable() && !nameHistory.suspects().containsKey(derivation.column())) {
                table.column(derivation.from())
                        .filter(from -> ColumnPolicy.isSingledOut(settings, from, nameHistory))
                        .ifPresent(from -> suspects.put(
                                derivation.column(),
                                "it may be computed from " + from.name() + ", and would then give that away"));
            }
        }
        return suspects.isEmpty() ? this : suspecting(suspects, settings).deriving(table, derivations, settings);
    }

    private TrackedTable withShape(SourceTable table, StreamSettings settings, NameHistory known) {
        NameHistory now = known.after(settings, table);
        List<String> labels = ColumnPolicy.of(settings, table, now).stream()
                .map(ColumnPolicy::label)
                .toList();
        TableName name = settings.name().matches(table.name()) ? table.name() : stream;
        return new TrackedTable(id, name, discoveredLater, table, labels, now, doubtful, link, gone, detached, spooled);
    }

    public TrackedTable doubting(Set<Integer> columns) {
        return new TrackedTable(
                id,
                stream,
                discoveredLater,
                shape,
                columnPolicies,
                nameHistory,
                columns,
                link,
                gone,
                detached,
                spooled);
    }

    public TrackedTable linked(Link now) {
        return new TrackedTable(
                id,
                stream,
                discoveredLater,
                shape,
                columnPolicies,
                nameHistory,
                doubtful,
                now,
                gone,
                detached,
                spooled);
    }

    public TrackedTable unlinked() {
        return link == Link.LOG ? linked(Link.CATALOG) : this;
    }

    public TrackedTable withPresence(boolean nowGone, boolean nowDetached) {
        return new TrackedTable(
                id,
                stream,
                discoveredLater,
                shape,
                columnPolicies,
                nameHistory,
                doubtful,
                link,
                nowGone,
                nowDetached,
                spooled);
    }

    public TrackedTable spooledTo(SpoolOffset end) {
        return new TrackedTable(
                id, stream, discoveredLater, shape, columnPolicies, nameHistory, doubtful, link, gone, detached, end);
    }

    /** Whether the log has its changes, and says what becomes of it. */
    public boolean isFollowed() {
        return link == Link.LOG && !gone && !detached;
    }

    /** Whether the source has it under another name than the one that was accepted. */
    public boolean isRenamedSince(AcceptedSchema accepted) {
        return !detached
                && accepted.established()
                && !accepted.sourceName().equals(shape.name().toString());
    }

    /** Whether a plan that was made for the other holds for this one too. */
    public boolean plansAs(TrackedTable other) {
        return shape.sameShape(other.shape)
                && gone == other.gone
                && detached == other.detached
                && nameHistory.equals(other.nameHistory)
                && stream.equals(other.stream);
    }

    /** Whatever else it says of a table that is gone, it says that too, or the table would count as being back. */
    public SchemaEvent schemaEvent(SourceChanges sourceChanges) {
        return new SchemaEvent(shape, columnPolicies, gone ? sourceChanges.then(SourceChanges.GONE) : sourceChanges);
    }

    /** The stream that takes it, by its name now or the one that it had. */
    public Optional<StreamSettings> streamIn(SourceSettings settings) {
        return streamAs(shape.name(), settings);
    }

    /** The stream that would take it under this name. It stays with one that hides columns which the other would not. */
    public Optional<StreamSettings> streamAs(TableName name, SourceSettings settings) {
        Optional<StreamSettings> before = settings.streamFor(stream).map(own -> own.of(shape));
        if (name.equals(stream)) {
            return before;
        }
        return settings.streamFor(name)
                .map(own -> own.of(shape))
                .filter(now -> before.isEmpty() || hidesAsMuch(now, before.get()))
                .or(() -> before);
    }

    private boolean hidesAsMuch(StreamSettings now, StreamSettings before) {
        NameHistory pinned = nameHistory.after(now, shape);
        return shape.columns().stream()
                .allMatch(column -> ColumnPolicy.of(now, column, pinned).hides()
                        || !ColumnPolicy.of(before, column, nameHistory).hides());
    }
}
