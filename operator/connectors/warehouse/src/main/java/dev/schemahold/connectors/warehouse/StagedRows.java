package dev.schemahold.connectors.warehouse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stage of any size, which lasts as long as its runner. */
record StagedRows(StatementRunner runner, Target target, Writes writes, StagedFile file) implements Stage {
    @Override
    public void add(List<Row> rows) {
        runner.run(target.table(), () -> file.add(rows));
    }

    @Override
    public long replace() {
        if (target.keySize() == 0) {
            return Stage.super.replace();
        }
        requireUniqueKeys();
        return sweep(null, null)
                + runner.update(target, () -> runner.statements(writes.merge(file.relation(), Optional.empty())));
    }

    void requireUniqueKeys() {
        if (target.keySize() > 0 && runner.count(target.table(), () -> writes.repeatedKeys(file.relation())) > 0) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "More than one row has the same "
                            + String.join(", ", target.key().names()) + ", so one would overwrite another",
                    "Give the stream a key that is unique");
        }
    }

    @Override
    public long removeSurplus() {
        return runner.update(target, () -> runner.keyless(target, file).withCopies()::deleteSurplus);
    }

    @Override
    public long addMissing() {
        return runner.update(target, () -> runner.keyless(target, file)::insertShortfall);
    }

    @Override
    public long sweep(@Nullable Bounds within, @Nullable Tombstone instead) {
        List<Column> used = Stream.of(
                        target.key().columns().stream(),
                        Stream.ofNullable(within).map(Bounds::column),
                        Stream.ofNullable(instead).flatMap(mark -> mark.columns().stream()))
                .flatMap(some -> some)
                .toList();
        return runner.update(
                new Target(target.table(), used, target.keySize()),
                () -> runner.statements(List.of(writes.sweep(file.relation(), within, instead))));
    }

    @Override
    public long unlisted(@Nullable Column tombstone) {
        runner.verify(target.table(), target.key().columns());
        return runner.count(target.table(), () -> writes.countUnlisted(file.relation(), tombstone));
    }
}
