package dev.schemahold.cli.workspace;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.schemahold.api.ApiJson;
import dev.schemahold.api.Typos;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON file that a Singer runner hands to its target. Its settings stand for options. */
public record SingerConfig(
        List<String> files,
        List<String> pipelines,
        @Nullable String namespace,
        @Nullable Path secrets) {
    public static final List<Setting> SETTINGS = List.of(
            new Setting(
                    "filename",
                    true,
                    "The manifests' files or directories. With none, they are read from the cluster."),
            new Setting("pipeline", false, "The Pipeline, by default the only one in mode singer."),
            new Setting("namespace", false, "The Pipeline's namespace."),
            new Setting("secrets_dir", false, "A directory with the Secrets that the manifests name."));
    private static final List<String> NAMES =
            SETTINGS.stream().map(Setting::name).toList();
    private static final int MOST_BYTES = 1 << 20;

    /** One member of the file. It is a string, or if it repeats also a list of them. */
    public record Setting(String name, boolean repeats, String description) {
        /** As JSON Schema names them. */
        public List<String> types() {
            return repeats ? List.of("array", "string") : List.of("string");
        }
    }

    /** A runner may add settings of its own, so unknown ones only get a warning. */
    public static SingerConfig read(Path file, Terminal terminal) {
        JsonNode config = parse(file);
        config.fieldNames().forEachRemaining(name -> {
            if (!NAMES.contains(name)) {
                terminal.note("warning: " + file + ": " + name + " is not a setting, so the load runs without it; "
                        + Typos.advice(name, NAMES));
            }
        });
        return new SingerConfig(
                texts(file, config, "filename"),
                texts(file, config, "pipeline"),
                texts(file, config, "namespace").stream().findFirst().orElse(null),
                texts(file, config, "secrets_dir").stream()
                        .findFirst()
                        .map(Path::of)
                        .orElse(null));
    }

    private static JsonNode parse(Path file) {
        String advice = "Write an object such as {\"filename\": \"pipeline.yaml\"}, and give manifests with -f";
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode config = ApiJson.mapper().readTree(in.readNBytes(MOST_BYTES));
            if (!config.isObject() || config.has("kind")) {
                throw Stop.usage(file + " has no settings", advice);
            }
            return config;
        } catch (JsonProcessingException e) {
            throw Stop.usage(file + " is not JSON", advice);
        } catch (IOException e) {
            throw Stop.usage("Cannot read " + file, "Check the path after --config");
        }
    }

    private static List<String> texts(Path file, JsonNode config, String name) {
        JsonNode value = config.path(name);
        List<JsonNode> items = !config.hasNonNull(name)
                ? List.of()
                : value.isArray() && SETTINGS.get(NAMES.indexOf(name)).repeats()
                        ? value.valueStream().toList()
                        : List.of(value);
        if (!items.stream().allMatch(JsonNode::isTextual)) {
            throw Stop.usage(file + ": " + name + " is not text", "Put it in quotes");
        }
        return items.stream().map(JsonNode::asText).toList();
    }
}
