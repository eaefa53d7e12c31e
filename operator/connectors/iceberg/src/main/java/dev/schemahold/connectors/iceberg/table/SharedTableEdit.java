package dev.schemahold.connectors.iceberg.table;

import dev.schemahold.connectors.iceberg.catalog.Tables;
import dev.schemahold.connectors.iceberg.files.Spill;
import dev.schemahold.connectors.iceberg.files.TableFiles;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a table of {@code _schemahold}, which every flow shares. They are kept until the commit, so that they can be made again when
 * another flow has committed first. Its files are copied on write, so that any reader has it right.
 */
public final class SharedTableEdit implements AutoCloseable {

    private static final int ATTEMPTS = 20;
    private static final int BATCH_ROWS = 5000;

    private final Tables tables;
    private final TableName name;
    private final List<Consumer<TableRows>> writes = new ArrayList<>();
    private final List<Spill> spills = new ArrayList<>();
    private @Nullable Spill appending;
    private boolean erases;

    public SharedTableEdit(Tables tables, TableName name) {
        this.tables = tables;
        this.name = name;
    }

    /** Creates it at once. Another process may be doing the same. */
    public static void create(Tables tables, Migration migration) {
        try {
            TableEdit.create(
                    tables,
                    migration,
                    Map.of(
                            TableFiles.WRITE_MODE,
                            TableFiles.COPY_ON_WRITE,
                            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                            Integer.toString(4 << 20)));
        } catch (AlreadyExistsException e) {
            if (tables.load(migration.table()) == null) {
                throw e;
            }
        }
    }

    public void delete(Target target, List<Row> rows) {
        appending = null;
        writes.add(table -> table.delete(target, rows));
    }

    /** They are merged, since a commit whose reply was lost may have brought them already. All of a table's appends have one target. */
    public void append(Target target, List<Row> rows) {
        Columns columns = Columns.of(target);
        if (appending == null) {
            Spill spill = new Spill(columns.fields());
            spills.add(spill);
            appending = spill;
            Function<StructLike, Row> text = columns.text(columns.fields());
            writes.add(table -> {
                List<Row> batch = new ArrayList<>();
                spill.forEach((row, number) -> {
                    batch.add(text.apply(row));
                    if (batch.size() == BATCH_ROWS) {
                        table.put(target, batch, true);
                        batch.clear();
                    }
                });
                table.put(target, batch, true);
            });
        }
        for (Row row : rows) {
            appending.add(columns.values(row));
        }
    }

    /** Has the commit remove the table's history. */
    public void erase() {
        erases = true;
    }

    /** Each try is for the table as it was before the fence ran, so none follows what a later writer has listed. */
    public void commit(Runnable fence) {
        for (int attempt = 1; ; attempt++) {
            try (TableEdit edit = TableEdit.load(tables, name)) {
                if (edit == null) {
                    throw new Failure(
                            Reason.STATEMENT_FAILED,
                            name + " is missing",
                            "Restart the operator or the command, which makes it again");
                }
                writes.forEach(write -> write.accept(edit.rows()));
                if (erases) {
                    edit.erase();
                }
                edit.commit(false, fence);
                return;
            } catch (CommitFailedException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() {
        spills.forEach(Spill::close);
    }
}
