package dev.schemahold.testkit.sandbox;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * File systems that a test can fill. With the system property {@code sandbox.ownDisks}, each server's data is on one of its own, in
 * memory. The JVM must then be allowed to mount, as it is in a mount namespace of its own.
 */
public final class Disks {
    public static final boolean MOUNTED = Boolean.getBoolean("sandbox.ownDisks");
    private static final String SIZE = "size=4g";

    /** The server may write meanwhile, and a size below what is in use is refused. */
    private static final String FILL = """
      for attempt in 1 2 3 4 5; do
        used=$(df -k --output=used "$0" | tail -n 1)
        if mount --options-mode ignore -o "remount,size=$((used + 2048))k" "$0"; then
          ! cat /dev/zero >"$0/filler"
          exit
        fi
      done
      exit 1
      """;

    private static final Set<Path> MOUNTS = ConcurrentHashMap.newKeySet();

    private Disks() {}

    static void mount(Path directory) {
        Command.of("mount", "-t", "tmpfs", "-o", SIZE + ",mode=700", "tmpfs", directory.toString())
                .run()
                .orThrow();
        MOUNTS.add(directory);
    }

    /** Leaves no free byte on the file system that has this path. The result frees it again. */
    public static Runnable fill(Path path) {
        String mount = MOUNTS.stream()
                .filter(path::startsWith)
                .findFirst()
                .orElseThrow(() -> new SandboxException(path + " is not on a disk of its own."))
                .toString();
        Command.of("sh", "-c", FILL, mount).run().orThrow();
        return () -> {
            Command.of("mount", "--options-mode", "ignore", "-o", "remount," + SIZE, mount)
                    .run()
                    .orThrow();
            Command.of("rm", mount + "/filler").run().orThrow();
        };
    }
}
