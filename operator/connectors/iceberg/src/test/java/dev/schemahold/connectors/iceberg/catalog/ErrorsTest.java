package dev.schemahold.connectors.iceberg.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.io.FileNotFoundException;
import java.net.SocketTimeoutException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.junit.jupiter.api.Test;

class ErrorsTest {
    private final Errors errors = new Errors(new CatalogUrl(new Endpoint(
            "iceberg",
            "sqlite:///lake/catalog.db",
            null,
            null,
            new ObjectStore("file:///lake", null, null, null, false))));

    @Test
    void metadataThatCannotBeReadIsNotCalledMissing() {
        assertThatThrownBy(() -> read(new SocketTimeoutException("Read timed out")))
                .hasMessageContaining("Read timed out. Check that the warehouse");
        assertThatThrownBy(() -> read(new NotFoundException(new FileNotFoundException(), "No v1.metadata.json")))
                .hasMessageContaining("A file of the table is missing");
    }

    private void read(Exception cause) {
        errors.run(() -> {
            throw new NotFoundException(cause, "Cannot read v1.metadata.json");
        });
    }
}
