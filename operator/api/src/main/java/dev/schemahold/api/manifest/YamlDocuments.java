package dev.schemahold.api.manifest;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;

/** Splits a text into documents. A syntax error is reported without the text around it, which may be a password. */
final class YamlDocuments {
    private YamlDocuments() {}

    static List<Document> parse(ManifestText source, Consumer<ManifestProblem> problems) {
        var options = new LoaderOptions();
        options.setCodePointLimit(ManifestText.MAX_BYTES);
        options.setNestingDepthLimit(YamlTree.MAX_DEPTH);
        // The tree limits what aliases expand to, so their number needs no limit.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        // JSON may be indented with tabs, and has none inside its strings.
        String text =
                source.text().stripLeading().startsWith("{") ? source.text().replace('\t', ' ') : source.text();
        List<Document> documents = new ArrayList<>();
        var trees = new YamlTree(source.name(), problems);
        try {
            for (Node root : new Yaml(options).composeAll(new StringReader(text))) {
                Document document = trees.convert(root);
                if (!document.tree().isNull()) {
                    documents.add(document);
                }
            }
        } catch (MarkedYAMLException e) {
            problems.accept(new ManifestProblem(source.name(), line(e.getProblemMark()), "", describe(e, text)));
        } catch (ReaderException e) {
            int line = ManifestText.lineAt(text, text.indexOf(e.getCodePoint()));
            String message = "has the control character U+%04X; remove it".formatted(e.getCodePoint());
            problems.accept(new ManifestProblem(source.name(), line, "", message));
        } catch (YAMLException e) {
            boolean deep = String.valueOf(e.getMessage()).startsWith("Nesting Depth");
            problems.accept(new ManifestProblem(source.name(), 0, "", deep ? YamlTree.TOO_DEEP : "is not valid YAML"));
        } catch (InvalidManifestException e) {
            e.problems().forEach(problems);
        }
        return documents;
    }

    private static String describe(MarkedYAMLException error, String text) {
        String problem = String.valueOf(error.getProblem());
        if (problem.contains("(TAB)")) {
            return "is not valid YAML: it has a tab; indent with spaces";
        }
        if (problem.contains("undefined alias")
                || String.valueOf(error.getContext()).contains("an alias")) {
            return "is not valid YAML: * refers to an anchor that is not defined; quote a value that starts with *";
        }
        if (problem.contains("tag")) {
            return "is not valid YAML: ! starts a tag; quote a value that starts with !";
        }
        int start = line(error.getContextMark());
        int pasted = text.indexOf('\u00a0');
        if (pasted >= 0 && ManifestText.lineAt(text, pasted) <= line(error.getProblemMark())) {
            return "is not valid YAML: " + problem + "; line " + ManifestText.lineAt(text, pasted)
                    + " has a no-break space, where a plain one may belong";
        }
        String context = start > 0 && start != line(error.getProblemMark())
                ? " (" + error.getContext() + " that starts on line " + start + ")"
                : "";
        return "is not valid YAML: " + problem + context + "; check the indentation and the quotes";
    }

    private static int line(@Nullable Mark mark) {
        return mark == null ? 0 : mark.getLine() + 1;
    }
}
