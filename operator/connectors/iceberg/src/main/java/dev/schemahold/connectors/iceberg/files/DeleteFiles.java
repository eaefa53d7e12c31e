package dev.schemahold.connectors.iceberg.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.parquet.Parquet;

/** Writes which rows of data files are deleted, by position. */
final class DeleteFiles {

    /** A position delete file stays as it is while it has so many times the rows of the next, so a data file has only a few. */
    private static final int GROWTH = 4;

    private DeleteFiles() {}

    static void write(Draft draft, List<LiveFile> files, RowDelta delta) {
        try {
            if (draft.current().formatVersion() < 3) {
                for (LiveFile file : files) {
                    delta.addDeletes(positions(draft, file, absorb(file, delta)));
                }
            } else if (!files.isEmpty()) {
                // A data file may have only one vector.
                files.forEach(file -> file.ownDeleteFiles().forEach(delta::removeDeletes));
                vectors(draft, files).forEach(delta::addDeletes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The new positions, with those of the small files whose place they take. */
    private static PositionDeleteIndex absorb(LiveFile file, RowDelta delta) {
        PositionDeleteIndex positions = file.newlyDeleted();
        for (DeleteFile earlier : file.ownDeleteFiles().stream()
                .sorted(Comparator.comparingLong(DeleteFile::recordCount))
                .toList()) {
            if (earlier.recordCount() <= GROWTH * positions.cardinality()) {
                file.load(earlier, positions::delete);
                delta.removeDeletes(earlier);
            }
        }
        return positions;
    }

    private static List<DeleteFile> vectors(Draft draft, List<LiveFile> files) throws IOException {
        DVFileWriter writer =
                Deletes.writeDVs(EncryptedFiles.plainAsEncryptedOutput(draft.newFile(FileFormat.PUFFIN)), path -> null);
        try (writer) {
            files.forEach(file -> writer.delete(
                    file.file().location(),
                    file.deleted(),
                    spec(draft, file),
                    file.file().partition()));
        }
        return writer.result().deleteFiles();
    }

    private static DeleteFile positions(Draft draft, LiveFile file, PositionDeleteIndex positions) throws IOException {
        PositionDeleteWriter<Void> writer = Parquet.writeDeletes(draft.newFile(FileFormat.PARQUET))
                .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                .metricsConfig(MetricsConfig.forPositionDelete())
                .withSpec(spec(draft, file))
                .withPartition(file.file().partition())
                .overwrite()
                .buildPositionWriter();
        try (writer) {
            PositionDelete<Void> delete = PositionDelete.create();
            CharSequence path = file.file().location();
            positions.forEach(position -> writer.write(delete.set(path, position)));
        }
        return writer.toDeleteFile();
    }

    private static PartitionSpec spec(Draft draft, LiveFile file) {
        return draft.current().spec(file.file().specId());
    }
}
