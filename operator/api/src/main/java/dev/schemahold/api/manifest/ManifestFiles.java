package dev.schemahold.api.manifest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns {@code -f} arguments into texts, as kubectl does: files, the files in a directory, and {@code -}. */
final class ManifestFiles {
    private final InputStream standardInput;
    private final Consumer<ManifestProblem> problems;
    private final Set<Path> seen = new HashSet<>();
    private final List<ManifestText> texts = new ArrayList<>();

    private ManifestFiles(InputStream standardInput, Consumer<ManifestProblem> problems) {
        this.standardInput = standardInput;
        this.problems = problems;
    }

    static List<ManifestText> read(
            List<String> arguments, InputStream standardInput, Consumer<ManifestProblem> problems) {
        var files = new ManifestFiles(standardInput, problems);
        arguments.forEach(files::add);
        return files.texts;
    }

    private void add(String name) {
        try {
            Path path = Path.of(name);
            if (name.equals("-")) {
                texts.add(ManifestText.read("<stdin>", standardInput));
            } else if (Files.isDirectory(path)) {
                addDirectory(path);
            } else if (seen.add(path.toAbsolutePath().normalize())) {
                try (InputStream input = Files.newInputStream(path)) {
                    texts.add(ManifestText.read(name, input));
                }
            }
        } catch (NoSuchFileException e) {
            problems.accept(new ManifestProblem(name, 0, "", "there is no such file or directory; check the path"));
        } catch (AccessDeniedException e) {
            problems.accept(new ManifestProblem(name, 0, "", "you may not read it; check its permissions"));
        } catch (IOException e) {
            problems.accept(new ManifestProblem(name, 0, "", "cannot be read: " + e.getMessage()));
        } catch (InvalidManifestException e) {
            e.problems().forEach(problems);
        }
    }

    private void addDirectory(Path directory) throws IOException {
        List<Path> files;
        try (Stream<Path> entries = Files.list(directory)) {
            files = entries.filter(ManifestFiles::isManifest).sorted().toList();
        }
        if (files.isEmpty()) {
            throw new InvalidManifestException(
                    directory.toString(), 0, "has no .yaml, .yml or .json file; subdirectories need a -f of their own");
        }
        files.forEach(file -> add(file.toString()));
    }

    private static boolean isManifest(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        return name.matches("[^.].*\\.(ya?ml|json)") && !name.startsWith("kustomization.") && Files.isRegularFile(file);
    }
}
