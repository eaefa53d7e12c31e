package dev.schemahold.api.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.manifest.Definitions;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.request.PipelineQuery;
import dev.schemahold.api.request.PipelineResync;
import dev.schemahold.api.request.PipelineValueQuery;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fails when a generated file is stale. {@code make crds} runs it to write them. */
class GeneratedFilesTest {
    private static final List<Class<? extends HasMetadata>> KINDS = List.of(
            Connection.class,
            Pipeline.class,
            SchemaHold.class,
            PipelineQuery.class,
            PipelineValueQuery.class,
            PipelineResync.class);

    private static void assertFresh(String name, String text) throws IOException {
        Path file = Path.of("../..", name);
        if (Boolean.getBoolean("regenerate")) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
        assertThat(file)
                .as("%s is stale; run make crds", name)
                .usingCharset(UTF_8)
                .hasContent(text);
    }

    @Test
    void theDefinitionsAreFresh() throws IOException {
        for (var kind : KINDS) {
            // A packaged chart can read no file outside itself.
            for (String directory : List.of("crds/", "charts/schemahold/files/crds/")) {
                assertFresh(directory + Definitions.fileName(kind.getSimpleName()), CrdFiles.text(kind));
            }
        }
    }

    @Test
    void theFieldReferenceIsFresh() throws IOException {
        var reference = new FieldReference();
        KINDS.forEach(kind -> reference.add(CrdFiles.tree(kind)));
        assertFresh("docs/reference/fields.md", reference.text());
    }

    @Test
    void everyFieldHasADescription() {
        for (var kind : KINDS) {
            JsonNode root = CrdFiles.tree(kind).at("/spec/versions/0/schema/openAPIV3Schema/properties");
            assertDescribed("spec", root.path("spec"));
            assertDescribed("status", root.path("status"));
        }
    }

    private static void assertDescribed(String path, JsonNode schema) {
        assertThat(schema.path("description").asText()).as(path).endsWith(".");
        (schema.has("items") ? schema.path("items") : schema)
                .path("properties")
                .forEachEntry((name, field) -> assertDescribed(path + "." + name, field));
    }
}
