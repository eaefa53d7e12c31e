package dev.schemahold.connectors.singer;

import dev.schemahold.connectors.singer.StreamMemory.Versions;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.connector.Feed;
import dev.schemahold.engine.records.Json;
import java.util.List;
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
    private final Feed.Sink sink;
    private Versions versions;
    private @Nullable SourceTable told;
    private List<String> keyKinds;
    private Message.@Nullable Schema announced;

    /**
     * Where a batch goes.
     *
     * @param late whether an earlier run was read to its end
     */
    record Outlet(Feed.Sink sink, boolean late, Consumer<String> warnings) {}

    Translator(TableName name, FlowSettings flow, @Nullable SourceTable known, Sightings sightings, Outlet outlet) {
        this.name = name;
        this.sightings = sightings;
        this.outlet = outlet;
        sink = outlet.sink();
        id = name.toString();
        told = known;
        StreamMemory memory = known == null ? StreamMemory.NONE : Json.read(known.storage(), StreamMemory.class);
        StreamSettings settings = flow.source().streamFor(name).orElseThrow();
        shape = new StreamShape(name, settings, Typing.of(settings, flow), memory);
        versions = memory.versions();
        keyKinds = shape.keyKinds();
    }

    /** It takes effect with the next record, which may still have a property that it leaves out. */
    void schema(Message.Schema schema) {
        announced = schema;
    }

    /** Takes a record of a parcel that has these activations. */
    void data(Message.Data data, Set<Message.Activation> activations) {
        announced = null;
        shape.declare(data.schema());
        Row row = shape.row(data);
        if (!versions.begun()) {
            versions = Versions.at(data.version());
        }
        note(data);
        if ((shape.takeChanged() || row.size() == 0) && !tell()) {
            throw Lines.broken(
                    data.line(),
                    "the record has no value, and " + name + " no column yet. Have the tap give its properties types");
        }
        Long version = data.version() == null && versions.promised() ? versions.pending() : data.version();
        sightings.unversioned |= version == null;
        if (shape.deletes(data)) {
            sink.delete(id, row);
            return;
        }
        if (version != null && !version.equals(versions.active())) {
            if (!version.equals(versions.pending())) {
                begin(version, activations.contains(new Message.Activation(name.name(), version)));
            }
            if (shape.keyed()) {
                sink.enrol(id, row);
            }
        }
        sink.put(id, row);
    }

    private void note(Message.Data data) {
        sightings.records = true;
        for (String property : data.values().keySet()) {
            if (!data.schema().properties().containsKey(property)) {
                sightings.undeclared.add(property);
            }
        }
    }

    /** Rows with no key cannot be told apart later, so the old ones go now, in the commit that activates the new. */
    private void begin(long version, boolean activated) {
        if (shape.keyed()) {
            sink.clearRoll(id);
        }
        if (!shape.keyed() && activated && !sightings.unversioned) {
            sink.truncate(id);
            versions = Versions.at(version);
        } else {
            versions = versions.towards(version, false);
        }
    }

    void activate(Long version) {

        flush();
        if (version.equals(versions.active())) {
            return;
        }
        boolean sent = version.equals(versions.pending());
        if (!versions.begun()) {
            versions = Versions.at(version);
        } else if (sightings.unversioned || (sent && !shape.keyed())) {
            keepAll(
                    version,
                    sightings.unversioned
                            ? "some of its records have no version"
                            : "its rows have no key, and some of that version came in an earlier run");
        } else if (!shape.keyed()) {
            sink.truncate(id);
            versions = Versions.at(version);
        } else if (sent) {
            sweep();
        } else {
            // Its records follow, and the table need not be empty until they have come.
            sink.clearRoll(id);
            versions = versions.towards(version, true);
        }
    }

    private void sweep() {
        sink.sweep(id);
        versions = Versions.at(versions.pending());
    }

    private void keepAll(long version, String why) {
        outlet.warnings().accept(name + ": version " + version + " removes no earlier row, as " + why);
        sink.clearRoll(id);
        versions = Versions.at(version);
    }

    /**
     * The input has ended cleanly.
     *
     * @param drops whether anything is done about a column that is gone
     */
    void end(boolean drops) {
        if (drops && sightings.records) {
            shape.keepOnly(sightings.undeclared);
        }
        flush();
        if (versions.promised()) {
            sweep();
        }
    }

    List<String> unknownNames() {
        return shape.unknownNames();
    }

    /** Tells the sink all that has been learned. */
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
            sink.shape(table, outlet.late());
            told = table;
        }
        return table != null;
    }
}
