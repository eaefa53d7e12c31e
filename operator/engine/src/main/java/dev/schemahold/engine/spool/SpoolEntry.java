package dev.schemahold.engine.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.row.Row;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.format.TableForms;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One piece of a table's queue, and its stored bytes. */
public sealed interface SpoolEntry {
    /**
     * A change of shape, or something else that happened to the table.
     *
     * @param txId of the transaction that it came with, when a snapshot that saw it makes it needless; else empty
     */
    record Schema(SchemaEvent schemaEvent, String txId) implements SpoolEntry {}

    /** Row changes in the shape of the last schema event, each with the id of its transaction. */
    record Changes(List<String> txIds, List<RowChange> changes) implements SpoolEntry {}

    /**
     * Keys of rows that stay. The last of a run of these, which are committed together, removes every other row.
     *
     * @param columns the source's ids of the keys' columns
     */
    record Retained(List<Integer> columns, List<Row> keys, boolean last) implements SpoolEntry {}

    default byte[] encode() {
        // Growing by doubling would take three times the memory of a large row.
        long size = this instanceof Changes all
                ? all.changes().stream().mapToLong(RowChange::size).sum()
                : 0;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(size));
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (this instanceof Changes rows) {
                out.writeByte('R');
                String txId = "";
                for (int i = 0; i < rows.changes().size(); i++) {
                    RowChange change = rows.changes().get(i);
                    // A transaction id is written only where it changes.
                    out.writeUTF(
                            txId.equals(rows.txIds().get(i)) ? "" : rows.txIds().get(i));
                    txId = rows.txIds().get(i);
                    out.writeByte(
                            switch (change.operation()) {
                                case INSERT -> 'I';
                                case UPDATE -> 'U';
                                case DELETE -> 'D';
                            });
                    write(out, change.before());
                    write(out, change.after());
                }
            } else if (this instanceof Retained kept) {
                out.writeByte('K');
                out.writeBoolean(kept.last());
                write(out, Row.of(kept.columns().stream().map(String::valueOf).toList()));
                for (Row key : kept.keys()) {
                    write(out, key);
                }
            } else {
                out.writeByte('N');
                out.write(TableForms.SCHEMA_ENTRY.write((Schema) this).getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static SpoolEntry decode(byte[] bytes) {
        if (bytes[0] == 'N') {
            return TableForms.SCHEMA_ENTRY.read(new String(bytes, 1, bytes.length - 1, UTF_8));
        }
        Changes rows = new Changes(new ArrayList<>(), new ArrayList<>());
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 1, bytes.length - 1))) {
            if (bytes[0] == 'K') {
                return readKept(in, bytes);
            }
            String txId = "";
            while (in.available() > 0) {
                String next = in.readUTF();
                txId = next.isEmpty() ? txId : next;
                ChangeEvent.Operation operation = switch (in.readByte()) {
                    case 'I' -> ChangeEvent.Operation.INSERT;
                    case 'U' -> ChangeEvent.Operation.UPDATE;
                    default -> ChangeEvent.Operation.DELETE;
                };
                rows.txIds().add(txId);
                rows.changes().add(new RowChange(operation, read(in, bytes), read(in, bytes)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private static Retained readKept(DataInputStream in, byte[] bytes) throws IOException {
        boolean last = in.readBoolean();
        Row ids = requireNonNull(read(in, bytes));
        List<Row> keys = new ArrayList<>();
        while (in.available() > 0) {
            keys.add(requireNonNull(read(in, bytes)));
        }
        return new Retained(
                IntStream.range(0, ids.size())
                        .mapToObj(i -> Integer.valueOf(ids.required(i)))
                        .toList(),
                keys,
                last);
    }

    private static void write(DataOutputStream out, @Nullable Row row) throws IOException {
        out.writeInt(row == null ? -1 : row.size());
        for (int i = 0; row != null && i < row.size(); i++) {
            out.writeInt(row.length(i));
            if (row.length(i) > 0) {
                out.write(row.data(), row.offset(i), row.length(i));
            }
        }
    }

    private static @Nullable Row read(DataInputStream in, byte[] bytes) throws IOException {
        int size = in.readInt();
        if (size < 0) {
            return null;
        }
        int[] bounds = new int[2 * size];
        for (int i = 0; i < size; i++) {
            bounds[2 * i + 1] = in.readInt();
            bounds[2 * i] = bytes.length - in.available();
            in.skipNBytes(Math.max(0, bounds[2 * i + 1]));
        }
        return new Row(bytes, bounds);
    }
}
