package dev.schemahold.api.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.core.settings.DestinationSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the manual shows must be admitted. */
class DocumentedManifestsTest {
    private static final Path ROOT = Path.of("../..");
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```ya?ml\\n(.*?)^```|<<'?EOF'?\\n(apiVersion.*?)^EOF");
    private static final Pattern FIRST_BLOCK = Pattern.compile("(?ms)^```.*?^```");
    private static final String CHART_VALUES = "# values.yaml\n";
    /** Resources, which a tutorial writes to a file, or the chart's values. */
    private static final Pattern MANIFEST =
            Pattern.compile("\\A```(yaml\\n(apiVersion: |" + CHART_VALUES + ")|sh\\ncat > \\S+ <<EOF\\napiVersion: )");

    private static final Pattern SETTING = Pattern.compile("`(?:[\\w\\[\\]]+\\.)*(\\w+): ([^`]+)`");
    private static final Pattern DEFAULT = Pattern.compile("Default: (\\w+)\\.");
    private static final String PIPELINE = """
            apiVersion: schemahold.dev/v1alpha1
            kind: Pipeline
            metadata: {name: shop}
            spec:
              source: {connectionRef: {name: shop}, mode: cdc, streams: [{name: public.orders}]}
              destinations: [{name: warehouse, connectionRef: {name: warehouse}}]
            """;

    private final Map<String, List<JsonNode>> fields = new HashMap<>();

    DocumentedManifestsTest() {
        List.of("Connection", "Pipeline", "SchemaHold")
                .forEach(kind -> collect(Definitions.schema(kind).at("/properties/spec")));
    }

    private void collect(JsonNode schema) {
        (schema.has("items") ? schema.path("items") : schema).path("properties").forEachEntry((name, field) -> {
            fields.computeIfAbsent(name, absent -> new ArrayList<>()).add(field);
            collect(field);
        });
    }

    private static List<Path> files(String directory, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT.resolve(directory))) {
            return all.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(Stream.of(ROOT.resolve("README.md")), files("docs", ".md").stream())
                .toList();
    }

    private static List<ManifestProblem> problems(String text) {
        return ManifestReader.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)))
                .problems();
    }

    /** Whether some field of that name takes the value. Rules between fields are left out, as the others are not shown. */
    private boolean takes(String name, JsonNode value) {
        return fields.get(name).stream()
                .anyMatch(field -> OpenApiCheck.check(value, field).stream()
                        .allMatch(violation -> violation.message().equals("is required")
                                || AdmissionRules.ALL.stream()
                                        .anyMatch(rule -> rule.message().equals(violation.message()))));
    }

    private void check(Path file, String text) throws IOException {
        JsonNode tree = YAML.readTree(text);
        if (text.startsWith(CHART_VALUES)) {
            assertChartHas(
                    file,
                    tree,
                    YAML.readTree(ROOT.resolve("charts/schemahold/values.yaml").toFile()));
        } else if (tree.has("spec")
                && (!tree.has("kind")
                        || (tree.path("kind").asText().equals("Pipeline")
                                && !tree.path("spec").has("source")))) {
            JsonNode whole =
                    YAML.readerForUpdating(YAML.readTree(PIPELINE).path("spec")).readValue(tree.path("spec"));
            assertThat(problems(((ObjectNode) YAML.readTree(PIPELINE))
                            .set("spec", whole)
                            .toString()))
                    .as("%s", file)
                    .isEmpty();
        } else if (tree.has("kind")) {
            assertThat(problems(text)).as("%s", file).isEmpty();
        } else {
            (tree.isArray() ? tree.valueStream() : Stream.of(tree))
                    .forEach(part -> part.forEachEntry((name, value) -> assertThat(
                                    name.equals("plugins") || (fields.containsKey(name) && takes(name, value)))
                            .as("%s: %s", file, name)
                            .isTrue()));
        }
    }

    /** A value whose default is empty takes any members. */
    private static void assertChartHas(Path file, JsonNode values, JsonNode defaults) {
        if (defaults.isObject() && !defaults.isEmpty()) {
            values.forEachEntry((name, value) -> {
                assertThat(defaults.has(name)).as("%s: %s", file, name).isTrue();
                assertChartHas(file, value, defaults.get(name));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"get-started", "sources", "destinations", "pipelines", "holds", "git", "operate"})
    void aTaskPageBeginsWithAWholeManifest(String folder) throws IOException {
        assertThat(files("docs/" + folder, ".md"))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(FIRST_BLOCK
                                .matcher(Files.readString(page))
                                .results()
                                .findFirst())
                        .hasValueSatisfying(block ->
                                assertThat(block.group()).as("%s", page).containsPattern(MANIFEST)));
    }

    @Test
    void everyManifestAndFragmentIsAdmitted() throws IOException {
        int blocks = 0;
        for (Path page : pages()) {
            for (MatchResult block :
                    BLOCK.matcher(Files.readString(page)).results().toList()) {
                check(page, requireNonNullElse(block.group(1), block.group(2)));
                blocks++;
            }
        }
        assertThat(blocks).isGreaterThan(4);
        for (Path example : files("examples", ".yaml")) {
            if (Files.readString(example).contains("apiVersion: schemahold.dev")) {
                check(example, Files.readString(example));
            }
        }
    }

    @Test
    void everyValueThatTheTextGivesAFieldIsAdmitted() throws IOException {
        List<String> checked = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult setting :
                    SETTING.matcher(Files.readString(page)).results().toList()) {
                if (fields.containsKey(setting.group(1))) {
                    assertThat(takes(setting.group(1), YAML.readTree(setting.group(2))))
                            .as("%s: %s", page, setting.group())
                            .isTrue();
                    checked.add(setting.group());
                }
            }
        }
        assertThat(checked).contains("`wideDecimals: double`");
    }

    @Test
    void everyDefaultThatADescriptionNamesIsOneOfItsValues() {
        fields.forEach((name, schemas) -> schemas.stream()
                .filter(field -> field.has("enum"))
                .forEach(field -> DEFAULT.matcher(field.path("description").asText())
                        .results()
                        .map(found -> found.group(1))
                        .filter(value -> !value.equals("any"))
                        .forEach(value -> assertThat(
                                        field.path("enum").valueStream().map(JsonNode::asText))
                                .as(name)
                                .contains(value))));
    }

    @Test
    void wideDecimalsIsReadInBothSpellings() {
        for (String spelling : List.of("double", "DOUBLE")) {
            String text = PIPELINE.replace("[{name: warehouse,", "[{wideDecimals: " + spelling + ", name: warehouse,");
            Manifests read = ManifestReader.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)));
            assertThat(read.problems()).isEmpty();
            assertThat(read.all(Pipeline.class)
                            .get(0)
                            .getSpec()
                            .destinations()
                            .get(0)
                            .wideDecimals())
                    .isEqualTo(DestinationSettings.WideDecimals.DOUBLE);
        }
    }
}
