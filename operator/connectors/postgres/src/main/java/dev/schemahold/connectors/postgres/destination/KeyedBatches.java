package dev.schemahold.connectors.postgres.destination;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.row.Row;
import dev.schemahold.spi.sink.Target;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Merges, patches and deletes batches in a table that is locked and has the target's columns. */
final class KeyedBatches {
    /** Up to so many rows, round trips cost more than the rows do. */
    private static final int FEW = 64;

    private final Session session;
    private final Target target;
    private final boolean copies;
    private final List<Long> types;
    private final Writes writes;

    KeyedBatches(Session session, Target target, Inspector.Locked table, Set<String> computed) {
        copies = table.plain() && computed.isEmpty();
        types = table.oids(target);
        this.session = session;
        this.target = target;
        writes = new Writes(target, computed);
    }

    static String copy(Target target) {
        String columns = target.columns().isEmpty() ? "" : " (" + Sql.quoteAll(target.names()) + ")";
        return "COPY " + Sql.quote(target.table()) + columns + " FROM STDIN";
    }

    /** COPY adds rows in half the time of an INSERT, which pays for asking which are new. It cannot write through a view, and is left open. */
    long merge(List<Row> rows) {
        if (rows.size() <= FEW || !copies) {
            return count(Selects.repeatedOnState(target, writes.merge(Batch.relation(target.columns()))), cells(rows));
        }
        BitSet present = present(rows);
        List<Row> known = new ArrayList<>();
        List<Row> fresh = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            (present.get(i + 1) ? known : fresh).add(rows.get(i));
        }
        long changed = known.isEmpty() ? 0 : patch(known);
        if (!fresh.isEmpty()) {
            session.copyIn(copy(target), types, fresh);
        }
        return changed + fresh.size();
    }

    long patch(List<Row> rows) {
        Object[] cells = cells(rows);
        Narrowing narrowing = narrowing(target.key(), rows, cells);
        String sql = writes.patch(Batch.relation(target.columns()), narrowing);
        return sql == null ? 0 : count(narrowing.steer(sql), narrowing.after(cells));
    }

    long delete(List<Row> rows) {
        Object[] cells = cells(rows);
        Narrowing narrowing = narrowing(target, rows, cells);
        return narrowing.exists()
                ? count(
                        narrowing.steer(writes.delete(narrowing)),
                        narrowing.parameters().toArray())
                : count(writes.delete(Batch.relation(target.columns())), cells);
    }

    long deleteBetween(Row first, Row last) {
        Narrowing narrowing = Narrowing.between(target.columns(), first, last);
        return count(
                narrowing.steer(writes.delete(narrowing)),
                narrowing.parameters().toArray());
    }

    private BitSet present(List<Row> rows) {
        Object[] keys = Batch.parameters(rows, types.subList(0, target.keySize()));
        Narrowing narrowing = narrowing(target.key(), rows, keys);
        BitSet places = new BitSet();
        session.forEach(
                narrowing.steer(writes.present(Batch.numbered(target.key().columns()), narrowing)),
                row -> {
                    IntBuffer found = ByteBuffer.wrap(requireNonNullElse(row.getBytes(1), new byte[0]))
                            .asIntBuffer();
                    while (found.hasRemaining()) {
                        places.set(found.get());
                    }
                },
                narrowing.after(keys));
        return places;
    }

    private static Narrowing narrowing(Target by, List<Row> rows, Object[] cells) {
        return rows.size() <= FEW ? Narrowing.NONE : Narrowing.of(by.columns(), rows, cells);
    }

    private Object[] cells(List<Row> rows) {
        return Batch.parameters(rows, types);
    }

    private long count(String sql, Object[] parameters) {
        return session.one(sql, row -> row.getLong(1), parameters);
    }
}
