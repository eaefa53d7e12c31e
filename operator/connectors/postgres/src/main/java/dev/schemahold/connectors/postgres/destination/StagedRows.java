package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.session.Blockers.Wish;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows in a temporary table, which goes with the transaction. */
final class StagedRows implements Stage {
    private final PostgresTransaction transaction;
    private final Session session;
    private final Target target;
    private final String name;
    private final String relation;

    StagedRows(PostgresTransaction transaction, Session session, Target target, String name) {
        this.transaction = transaction;
        this.session = session;
        this.target = target;
        this.name = name;

        List<Column> columns = target.columns();
        // A user's type may be made or altered only after the rows have come, so its values wait as text.
        IntPredicate waits = i -> columns.get(i).type().withoutDomain().hasUserTypes();
        relation = "NOT MATERIALIZED (SELECT "
                + Sql.each(
                        columns.size(),
                        ", ",
                        i -> "c" + i
                                + (waits.test(i) ? "::" + columns.get(i).type().sql() + " AS c" + i : ""))
                + " FROM " + name + ")";
        String definitions = Sql.each(
                columns.size(),
                ", ",
                i -> "c" + i + " "
                        + (waits.test(i) ? "text" : columns.get(i).type().sql()));
        transaction.run(
                target.table(),
                Wish.WRITE,
                () -> session.execute("CREATE TABLE " + name + " (" + definitions + ") ON COMMIT DROP"));
    }

    @Override
    public void add(List<Row> rows) {

        transaction.run(target.table(), Wish.WRITE, () -> session.copyIn("COPY " + name + " FROM STDIN", rows));
    }

    @Override
    public long removeSurplus() {
        return deleted(write(writes -> writes.deleteSurplus(relation)));
    }

    @Override
    public long addMissing() {
        return write(writes -> writes.insertShortfall(relation));
    }

    private long deleted(long count) {
        return transaction.checked(target, CarriedWrites.Effect.DELETED, count);
    }

    private long write(Function<Writes, String> sql) {
        return transaction.on(target.table(), Wish.WRITE, () -> {
            transaction.verify(target.table(), target.columns());
            transaction.noteAll(target);
            return count(sql.apply(transaction.writes(target)));
        });
    }

    @Override
    public long replace() {
        if (target.keySize() == 0) {
            return Stage.super.replace();
        }
        return transaction.on(target.table(), Wish.WRITE, () -> {
            transaction.verify(target.table(), target.columns());
            analyze();
            if (count("SELECT count(*) FROM (SELECT FROM " + name + " GROUP BY " + key()
                            + " HAVING count(*) > 1) twice")
                    > 0) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "Several rows have the same "
                                + String.join(", ", target.key().names()) + ", so one would overwrite another",
                        "Give the stream a key that is unique");
            }
            Writes writes = transaction.writes(target);
            transaction.noteAll(target);
            return deleted(count(writes.sweep(relation, null, null)))
                    + transaction.checked(target, CarriedWrites.Effect.UPDATED, count(writes.merge(relation)));
        });
    }

    @Override
    public long sweep(@Nullable Bounds within, @Nullable Tombstone instead) {
        List<Column> used = new ArrayList<>(target.key().columns());
        List<String> parameters = new ArrayList<>();
        if (instead != null) {
            used.addAll(instead.columns());
            instead.columns().forEach(column -> parameters.add(instead.value()));
        }
        if (within != null) {
            used.add(within.column());
            Stream.of(within.from(), within.to()).filter(Objects::nonNull).forEach(parameters::add);
        }
        return transaction.on(target.table(), Wish.WRITE, () -> {
            transaction.verify(target.table(), used);
            analyze();
            long swept = count(new Writes(target).sweep(relation, within, instead), parameters.toArray());
            return instead == null ? deleted(swept) : swept;
        });
    }

    @Override
    public long unlisted(@Nullable Column tombstone) {
        return transaction.on(target.table(), Wish.WRITE, () -> {
            transaction.verify(target.table(), target.key().columns());
            analyze();
            return count(new Writes(target).unlisted(relation, tombstone));
        });
    }

    /** Autovacuum never analyzes a temporary table. */
    private void analyze() {
        session.execute("ANALYZE " + name + " (" + key() + ")");
    }

    private String key() {
        return Sql.each(target.keySize(), ", ", i -> "c" + i);
    }

    private long count(String sql, Object... parameters) {
        return session.one(sql, Writes::changed, parameters);
    }
}
