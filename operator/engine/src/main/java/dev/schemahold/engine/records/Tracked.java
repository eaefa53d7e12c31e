package dev.schemahold.engine.records;

import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.News;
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
 * thread writes it, so a copy that has the {@link TableState} never stands in the log's way.
 *
 * @param id the engine's own, under which everything about the table is kept
 * @param stream the last of its names that a stream matched
 * @param later whether a pattern took it after that pattern was first looked at
 * @param doubtful columns whose cells are not trusted until the log has been compared with the catalog
 * @param spooled the end of its spool
 */
public record Tracked(
        String id,
        TableName stream,
        boolean later,
        SourceTable shape,
        List<String> treatments,
        Pins pins,
        Set<Integer> doubtful,
        Link link,
        boolean gone,
        boolean detached,
        Offset spooled) {

    /** Where its shapes come from. */
    public enum Link {
        /** From the catalog, and none of its rows can have been read yet. */
        NEW,
        /** From the catalog. */
        CATALOG,
        /** From the log, in order with its rows. */
        LOG
    }

    public static Tracked of(SourceTable table, StreamSettings stream, boolean later) {
        return new Tracked(
                        Tokens.random(16),
                        table.name(),
                        later,
                        table,
                        List.of(),
                        Pins.NONE,
                        Set.of(),
                        Link.NEW,
                        false,
                        false,
                        Offset.START)
                .seeing(table, stream);
    }

    /** The same table in this shape, under these settings. */
    public Tracked seeing(SourceTable table, StreamSettings settings) {
        return seeing(table, settings, table.id().equals(shape.id()) ? pins : pins.movedTo(shape, table));
    }

    /** The table of its name on another server, whose ids have nothing to do with those that were known. */
    public Tracked seeingMoved(SourceTable table, StreamSettings settings) {
        return seeing(table, settings, pins.movedTo(shape, table));
    }

    /** As a table that may be this excluded one. */
    public Tracked resembling(TableName excluded, StreamSettings settings) {
        return pinning(new Pins(pins.ids(), pins.suspects(), pins.vanished(), excluded), settings);
    }

    public Tracked pinning(Pins now, StreamSettings settings) {
        return seeing(shape, settings, now);
    }

    /** With columns that may have a hidden column's values, and why. */
    public Tracked suspecting(Map<Integer, String> columns, StreamSettings settings) {
        return seeing(shape, settings, pins.suspecting(columns));
    }

    /** With every column of that shape as a suspect that is computed from a hidden one, directly or not. */
    public Tracked deriving(SourceTable table, List<Source.Derivation> derivations, StreamSettings settings) {
        Map<Integer, String> suspects = new TreeMap<>();
        for (Source.Derivation derivation : derivations) {
            if (settings.source().rereadable() && !pins.suspects().containsKey(derivation.column())) {
                table.column(derivation.from())
                        .filter(from -> Treatment.isSingledOut(settings, from, pins))
                        .ifPresent(from -> suspects.put(
                                derivation.column(),
                                "it is computed from " + from.name() + ", and may give that away"));
            }
        }
        return suspects.isEmpty() ? this : suspecting(suspects, settings).deriving(table, derivations, settings);
    }

    private Tracked seeing(SourceTable table, StreamSettings settings, Pins known) {
        Pins now = known.after(settings, table);
        List<String> labels = Treatment.of(settings, table, now).stream()
                .map(Treatment::label)
                .toList();
        TableName name = settings.name().matches(table.name()) ? table.name() : stream;
        return new Tracked(id, name, later, table, labels, now, doubtful, link, gone, detached, spooled);
    }

    public Tracked doubting(Set<Integer> columns) {
        return new Tracked(id, stream, later, shape, treatments, pins, columns, link, gone, detached, spooled);
    }

    public Tracked linked(Link now) {
        return new Tracked(id, stream, later, shape, treatments, pins, doubtful, now, gone, detached, spooled);
    }

    public Tracked unlinked() {
        return link == Link.LOG ? linked(Link.CATALOG) : this;
    }

    public Tracked standing(boolean nowGone, boolean nowDetached) {
        return new Tracked(id, stream, later, shape, treatments, pins, doubtful, link, nowGone, nowDetached, spooled);
    }

    public Tracked spooledTo(Offset end) {
        return new Tracked(id, stream, later, shape, treatments, pins, doubtful, link, gone, detached, end);
    }

    /** Whether a plan that was made for the other holds for this one too. */
    public boolean plansAs(Tracked other) {
        return shape.sameShape(other.shape)
                && gone == other.gone
                && detached == other.detached
                && pins.equals(other.pins)
                && stream.equals(other.stream);
    }

    public Notice notice(News news) {
        return new Notice(shape, treatments, news);
    }

    /** The stream that takes it, by its name now or the one that it had. */
    public Optional<StreamSettings> streamIn(SourceSettings settings) {
        return streamAs(shape.name(), settings);
    }

    /** The stream that would take it under this name. It stays with one that hides columns which the other would not. */
    public Optional<StreamSettings> streamAs(TableName name, SourceSettings settings) {
        Optional<StreamSettings> before = settings.streamFor(stream);
        if (name.equals(stream)) {
            return before;
        }
        return settings.streamFor(name)
                .filter(now -> before.isEmpty() || hidesAsMuch(now, before.get()))
                .or(() -> before);
    }

    private boolean hidesAsMuch(StreamSettings now, StreamSettings before) {
        Pins pinned = pins.after(now, shape);
        return shape.columns().stream()
                .allMatch(column -> Treatment.of(now, column, pinned).hides()
                        || !Treatment.of(before, column, pins).hides());
    }
}
