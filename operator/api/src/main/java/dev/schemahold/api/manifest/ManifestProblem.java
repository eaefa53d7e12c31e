package dev.schemahold.api.manifest;

/**
 * One thing wrong with a manifest.
 *
 * @param line counted from 1; 0 when the problem is with the file as a whole
 * @param field the path from the top of the resource, or empty
 */
public record ManifestProblem(String file, int line, String field, String message) {
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + ": " + (field.isEmpty() ? "" : field + ": ") + message;
    }
}
