package dev.schemahold.api.manifest;

import java.util.List;
import java.util.stream.Collectors;

/** Manifests that cannot be used, with everything that is wrong with them. */
public final class InvalidManifestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<ManifestProblem> problems;

    public InvalidManifestException(List<ManifestProblem> problems) {
        super(problems.stream().map(ManifestProblem::toString).collect(Collectors.joining("\n")));
        this.problems = List.copyOf(problems);
    }

    InvalidManifestException(String file, int line, String message) {
        this(List.of(new ManifestProblem(file, line, "", message)));
    }

    public List<ManifestProblem> problems() {
        return problems;
    }
}
