package dev.schemahold.engine.spool;

import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.spi.state.SpoolStore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Entries that are kept in order beside the tables' spools, and are not delivered from there. */
record SideSpool(Supplier<FlowRecords> records, String name) {

    SpoolStore store() {
        return records.get().tx().spool(name);
    }

    void append(SpoolEntry entry) {
        store().add(new SpoolStore.Entry(store().end(), 0, entry.encode()));
    }

    void forEach(Consumer<SpoolEntry> action) {
        store().forEachFrom(0, stored -> action.accept(SpoolEntry.decode(stored.bytes())));
    }

    /** Puts in each entry's place, in order, what the function makes of it. */
    void replaceAll(UnaryOperator<SpoolEntry> change) {
        store().forEachFrom(
                        0,
                        stored -> store().replace(new SpoolStore.Entry(
                                stored.number(),
                                0,
                                change.apply(SpoolEntry.decode(stored.bytes())).encode())));
    }

    void clear() {
        store().clear();
    }
}
