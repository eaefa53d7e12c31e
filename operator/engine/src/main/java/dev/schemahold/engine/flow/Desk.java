package dev.schemahold.engine.flow;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.connector.Destination;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Layout;
import dev.schemahold.engine.records.Records;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.shared.Connectors;
import dev.schemahold.engine.shared.Databases;
import java.util.function.Consumer;
import java.util.function.Function;

/** A flow's records, for someone who need not have its lease. */
public record Desk(FlowSettings settings, Destination destination, Records records) {

    public static Desk of(FlowSettings settings, Databases.Use use) {
        return new Desk(
                settings, use.store().destination(), new Records(new Layout(Connectors.dialect(settings)), settings));
    }

    /** The dialect for users' tables. It may ask the server. */
    public Dialect dialect() {
        return destination.dialect(Connectors.dialect(settings));
    }

    /** The settings, with the defaults that depend on the records. */
    public FlowSettings settledSettings() {
        return DefaultSchema.settle(settings, () -> read(records::load, Stored.NOTHING));
    }

    public Transaction begin() {
        return destination.begin(null, settings.destination().lockTimeout());
    }

    /** Whether any row of a user's table has a value in one of these columns. */
    public boolean hasValues(Target columns) {
        try (Transaction tx = begin()) {
            return tx.countFilled(columns, 1) > 0;
        }
    }

    public boolean hasRecords() {
        return read(tx -> true, false);
    }

    /** Gives {@code otherwise} when the destination has no records at all. */
    public <T> T read(Function<Transaction, T> query, T otherwise) {
        try (Transaction tx = begin()) {
            return records.layout().exists(tx) ? query.apply(tx) : otherwise;
        }
    }

    void write(Consumer<Transaction> change) {
        try (Transaction tx = begin()) {
            change.accept(tx);
            tx.commit();
        }
    }
}
