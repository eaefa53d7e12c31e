package dev.schemahold.connectors.singer;

import dev.schemahold.connectors.singer.StreamMemory.Versions;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.spi.source.ChangeConsumer;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.Protocol;
import dev.schemahold.spi.source.RowChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one stream's messages into changes to its table, within one batch. */
final class Translator {
    private final TableName name;
    private final String id;
    private final StreamShape shape;
    private final Sightings sightings;
    private final Outlet outlet;
    private final ChangeConsumer consumer;
    private final boolean removes;
    private Versions versions;
    private @Nullable SourceTable told;
    private List<String> keyKinds;
    private Message.@Nullable Schema announced;

    /**
     * Where a batch goes.
     *
     * @param late whether an earlier run was read to its end
     */
    record Outlet(ChangeConsumer consumer, boolean late, Repeats repeats, Consumer<String> warnings) {}

    Translator(
            TableName name, Protocol.Receiver flow, @Nullable SourceTable known, Sightings sightings, Outlet outlet) {
        this.name = name;
        this.sightings = sightings;
        this.outlet = outlet;
        consumer = outlet.consumer();
        id = name.toString();
        told = known;
        StreamMemory memory = known == null ? StreamMemory.NONE : SingerForms.STREAM_MEMORY.read(known.storage());
        StreamSettings settings = flow.settings().source().streamFor(name).orElseThrow();
        shape = new StreamShape(name, settings, Typing.of(settings, flow), memory);
        versions = memory.versions();
        keyKinds = shape.keyKinds();
        removes = flow.settings().destination().truncates() == DestinationSettings.Truncates.APPLY;
        if (versions.pending() != null && consumer.versions(id).takeDecided()) {
            versions = versions.at(versions.pending());
        } else if (versions.pending() != null && !removes) {
            keepAll(versions.pending());
        }
    }

    /** It takes effect with the next record, which may still have a property that it leaves out. */
    void schema(Message.Schema schema) {
        announced = schema;
    }

    void data(Message.Data data, Parcel parcel) {
        announced = null;
        if (parcel.kind() == Parcel.Kind.UNCONFIRMED && !shape.isKeyed(data.schema())) {
            return;
        }
        shape.declare(data.schema());
        Row row = shape.row(data);
        if (!versions.begun()) {
            versions = versions.at(data.version());
        }
        note(data);
        if ((shape.takeChanged() || row.size() == 0) && !tell()) {
            throw Lines.broken(
                    data.line(),
                    "the record has no value, and " + name + " no column yet",
                    "Have the tap give its properties types");
        }
        Long version = data.version();
        sightings.unversioned |= version == null && !versions.promised();
        sightings.sent = version == null ? sightings.sent : version;
        if (shape.deletes(data)) {
            if (shape.needsOtherKey(data)) {
                consumer.versions(id).holdWithoutKey(new RowChange(ChangeEvent.Operation.DELETE, row, null));
            } else if (shape.lacksKey(data)) {
                outlet.warnings()
                        .accept(
                                name
                                        + ": a deleted record has no value for its key, so it is none of the table's rows. No row is removed for it. If one should be, have the tap send its key");
            } else {
                consumer.accept(new ChangeEvent.RowChanged(id, ChangeEvent.Operation.DELETE, row, null));
            }
            return;
        }
        if (version != null && !version.equals(latest())) {
            begin(version);
            if (versions.aside()
                    && !sightings.unversioned
                    && !version.equals(sightings.activated)
                    && parcel.activations().contains(new Message.Activation(name.name(), version))) {
                // Its activation is in this commit, so its rows need not wait for it.
                consumer.accept(new ChangeEvent.Truncate(id));
                versions = versions.at(version);
            }
        }
        if (shape.lacksKey(data)) {
            if (versions.pending() != null && shape.lacksKeyProperty(data)) {
                keepAll(versions.pending(), "its records lack a property that its key names");
            }
            consumer.versions(id).holdWithoutKey(new RowChange(ChangeEvent.Operation.INSERT, null, row));
        } else {
            put(row);
        }
    }

    /** Whatever comes while a version is under way counts as part of it, so that its end removes no later row. */
    private void put(Row row) {
        if (shape.keyed()) {
            if (versions.pending() != null) {
                consumer.versions(id).retain(row);
            }
            consumer.accept(new ChangeEvent.RowChanged(id, ChangeEvent.Operation.INSERT, null, row));
        } else if (outlet.repeats().isRepeated(consumer.versions(id).fingerprint(String.valueOf(latest()), row))) {
            consumer.versions(id).holdRepeated(row);
        } else if (versions.aside()) {
            consumer.versions(id).putAside(row);
        } else {
            consumer.accept(new ChangeEvent.RowChanged(id, ChangeEvent.Operation.INSERT, null, row));
        }
    }

    private @Nullable Long latest() {
        return versions.pending() == null ? versions.active() : versions.pending();
    }

    private void note(Message.Data data) {
        sightings.records = true;
        for (String property : data.values().keySet()) {
            if (!data.schema().properties().containsKey(property)) {
                sightings.undeclared.add(property);
            }
        }
    }

    /** The tap has turned to another version. Rows with no key cannot be told apart later, so they stay out of the table until it ends. */
    private void begin(Long version) {
        if (versions.aside() && versions.unactivated()) {
            consumer.versions(id).keepAll();
        }
        if (removes) {
            consumer.versions(id).begin();
        }
        versions = !removes || version.equals(versions.active())
                ? versions.at(version)
                : versions.towards(version, !shape.keyed());
    }

    /**
     * An activation that follows a version's records says that they are complete. One that comes before them says nothing of that, and
     * neither does its repetition: a tap may send one for each parent of a stream.
     */
    void activate(Long version) {
        flush();
        boolean closes = version.equals(sightings.sent) && !version.equals(sightings.activated);
        sightings.activated = version;
        if (!versions.begun() || told == null) {
            versions = versions.at(version);
        } else if (!version.equals(latest())) {
            begin(version);
        }
        versions = versions.activating();
        if (versions.pending() == null) {
            return;
        }
        if (sightings.unversioned) {
            keepAll(version, "some of its records have no version");
        } else if (!shape.keyed() && !versions.aside()) {
            keepAll(version, "its rows have no key, and some of that version were delivered by an earlier release");
        } else if (closes) {
            sweep();
        } else {
            versions = versions.promising();
        }
    }

    private void sweep() {
        consumer.versions(id).sweep();
        versions = versions.at(versions.pending());
    }

    private void keepAll(Long version, String why) {
        outlet.warnings()
                .accept(name + ": version " + version + " removes no earlier row, as " + why
                        + ". The table may keep rows that the source has deleted");
        keepAll(version);
    }

    private void keepAll(Long version) {
        consumer.versions(id).keepAll();
        versions = versions.at(version);
    }

    /**
     * The input has ended with no fault.
     *
     * @param whole whether the tap is known to have sent all that it had
     * @param drops whether a property that no record had counts as dropped
     */
    void end(boolean whole, boolean drops) {
        Long pending = versions.pending();
        if (pending != null && (versions.promised() || versions.aside())) {
            // A run that did not take up the version says nothing of what an earlier one left out.
            boolean complete = whole && (pending.equals(sightings.sent) || pending.equals(sightings.activated));
            if (complete && versions.promised()) {
                sweep();
            } else if (complete || versions.unactivated()) {
                keepAll(pending);
            } else if (!consumer.versions(id).holdSweep()) {
                versions = versions.at(pending);
            }
        }
        if (drops && sightings.records) {
            shape.keepOnly(sightings.undeclared);
        }
        flush();
    }

    /** The shape that the consumer was last told. */
    Optional<SourceTable> table() {
        return Optional.ofNullable(told);
    }

    List<String> unknownNames() {
        return shape.unknownNames();
    }

    /** Tells the consumer all that has been learned. */
    void flush() {
        if (announced != null) {
            shape.declare(announced);
        }
        announced = null;
        tell();
    }

    /** Returns whether the stream has a shape. */
    private boolean tell() {
        Long pending = versions.pending();
        if (pending != null && !keyKinds.equals(shape.keyKinds())) {
            keepAll(pending, "its key changed meanwhile");
        }
        keyKinds = shape.keyKinds();
        SourceTable table = shape.table(versions);
        if (table != null && !table.equals(told)) {
            consumer.accept(
                    told == null
                            ? new ChangeEvent.Created(table, outlet.late())
                            : new ChangeEvent.Shape(table, Set.of(), Set.of(), false));
            told = table;
        }
        return table != null;
    }
}
