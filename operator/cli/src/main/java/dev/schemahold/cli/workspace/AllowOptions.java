package dev.schemahold.cli.workspace;

import dev.schemahold.api.Allowlist;
import dev.schemahold.api.Formats;
import dev.schemahold.cli.text.Stop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** What Connections that other people wrote may use of this machine. */
public final class AllowOptions {
    @Option(
            names = "--allow-path",
            paramLabel = "DIR",
            description =
                    "Let a cluster's Connections name local files under this directory. Repeatable. Default: none.")
    List<Path> directories = new ArrayList<>();

    @Option(
            names = "--allow-cloud-identity",
            paramLabel = "NAMESPACE",
            description =
                    "Let the Connections of this namespace, or of all with *, use this process's cloud identity. Repeatable. Default: none.")
    List<String> namespaces = new ArrayList<>();

    boolean isSet() {
        return !directories.isEmpty() || !namespaces.isEmpty();
    }

    /** The advice ends the message about a path that is refused. */
    public Allowlist allowlist(String advice) {
        for (Path directory : directories) {
            if (directory.toString().isEmpty() || !Files.isDirectory(directory)) {
                throw Stop.usage(
                        "--allow-path " + directory + " is not a directory", "Make it, or mount a volume there");
            }
        }
        for (String namespace : namespaces) {
            if (!namespace.equals(Allowlist.EVERY) && !namespace.matches(Formats.LABEL)) {
                throw Stop.usage(
                        "--allow-cloud-identity takes a namespace's name or *, and " + namespace + " is neither",
                        "Give one of those");
            }
        }
        return new Allowlist(directories.stream().map(Path::toAbsolutePath).toList(), Set.copyOf(namespaces), advice);
    }
}
