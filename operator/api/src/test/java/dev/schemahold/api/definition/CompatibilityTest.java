package dev.schemahold.api.definition;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.manifest.Definitions;
import dev.schemahold.api.pipeline.Pipeline;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompatibilityTest {
    private static final YAMLMapper YAML = new YAMLMapper();

    private static JsonNode promised(String kind) throws IOException {
        return YAML.readTree(
                Path.of("src/test/promised", Definitions.fileName(kind)).toFile());
    }

    @ParameterizedTest
    @ValueSource(classes = {Connection.class, Pipeline.class, SchemaHold.class})
    void whatWasValidStillIs(Class<? extends HasMetadata> kind) throws IOException {
        assertThat(Compatibility.breaks(promised(kind.getSimpleName()), YAML.readTree(CrdFiles.text(kind))))
                .as("changes that may break a manifest; see CONTRIBUTING.md")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /properties/id           | maxLength: 10                          | .spec.id has another maxLength
            /properties/id           | maxLength: 99                          |
            /properties/id           | minLength: 2                           | .spec.id has another minLength
            /properties/id           | pattern: a                             | .spec.id has another pattern
            /properties/id           | type: integer                          | .spec.id has another type
            /properties/id           | enum: [a]                              | .spec.id has another enum
            /properties/id           | default: a                             | .spec.id has another default
            /properties/id           | description: Another.                  |
            /properties/id           | 'x-kubernetes-validations: [{rule: a}]' | .spec.id has another x-kubernetes-validations
            /properties/deletionPolicy | enum: [Delete]                       | .spec.deletionPolicy has another enum
            /properties/deletionPolicy | enum: [Delete, Retain, Archive]      |
            /properties/releases/items | required: [name, action, by]         | .spec.releases[] has another required
            /properties/releases/items | required: [name]                     |
            /properties              | 'extra: {type: string}'                |
            /properties/source/properties/connectionRef | 'properties: {}'    | .spec.source.connectionRef.name is gone
            """)
    void aStricterDefinitionIsFoundAndALooserOnePasses(String pointer, String change, String expected)
            throws IOException {
        JsonNode now = promised("Pipeline");
        ((ObjectNode) now.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec" + pointer))
                .setAll((ObjectNode) YAML.readTree(change));
        assertThat(Compatibility.breaks(promised("Pipeline"), now))
                .isEqualTo(Stream.ofNullable(expected).toList());
    }
}
