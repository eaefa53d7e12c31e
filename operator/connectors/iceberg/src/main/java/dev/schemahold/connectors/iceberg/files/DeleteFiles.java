package dev.schemahold.connectors.iceberg.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.parquet.Parquet;

/** Writes which rows of data files are deleted, by position. Each data file gets one entry, which takes the place of its earlier one. */
final class DeleteFiles {

    private DeleteFiles() {}

    static List<DeleteFile> write(Draft draft, List<LiveFile> files) {
        try {
            if (draft.current().formatVersion() >= 3) {
                return files.isEmpty() ? List.of() : vectors(draft, files);
            }
            List<DeleteFile> written = new ArrayList<>();
            for (LiveFile file : files) {
                written.add(positions(draft, file));
            }
            return written;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    private static DeleteFile positions(Draft draft, LiveFile file) throws IOException {
        PositionDeleteWriter<Void> writer = Parquet.writeDeletes(draft.newFile(FileFormat.PARQUET))
                .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                .metricsConfig(MetricsConfig.forPositionDelete())
                .withSpec(spec(draft, file))
                .withPartition(file.file().partition())
                .overwrite()
                .buildPositionWriter();
        try (writer) {
            PositionDelete<Void> delete = PositionDelete.create();
            CharSequence path = new org.apache.avro.util.Utf8(file.file().location());
            file.deleted().forEach(position -> writer.write(delete.set(path, position)));
        }
        return writer.toDeleteFile();
    }

    private static PartitionSpec spec(Draft draft, LiveFile file) {
        return draft.current().spec(file.file().specId());
    }
}
