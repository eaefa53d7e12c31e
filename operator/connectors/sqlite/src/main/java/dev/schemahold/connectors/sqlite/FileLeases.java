package dev.schemahold.connectors.sqlite;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Digests;
import dev.schemahold.spi.state.Leases;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Leases as locks on files beside the database, which the operating system frees when their process dies. A frozen process keeps its
 * leases. Those of a database in memory need no file.
 */
final class FileLeases implements Leases {
    /** Only those who want the lease lock this byte, so that looking at a lease never makes taking it fail. */
    private static final long CLAIM = 0;

    /** The holder locks this byte too, and others share it for a moment to see whether anyone does. */
    private static final long PRESENCE = 1;

    /** This process's leases. Their files are not opened again, as closing a second descriptor would end the lock. */
    private static final Map<String, Held> HELD = new HashMap<>();

    private final Location location;
    private final Consumer<String> onEnd;

    /** {@code onEnd} takes the name of a lease just before it is freed. */
    FileLeases(Location location, Consumer<String> onEnd) {
        this.location = location;
        this.onEnd = onEnd;
    }

    @Override
    public @Nullable Lease lease(String name) {
        location.create();
        String path = path(name);
        synchronized (HELD) {
            if (HELD.containsKey(path)) {
                return null;
            }
            FileChannel locked = location.file() == null ? null : lock(Path.of(path));
            if (location.file() != null && locked == null) {
                return null;
            }
            Held held = new Held(name, path, locked);
            HELD.put(path, held);
            return held;
        }
    }

    /** Null when another process has it, or has frozen while looking at it. */
    private @Nullable FileChannel lock(Path path) {
        try {
            Files.createDirectories(requireNonNull(path.getParent()));
            FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            boolean locked = false;
            try {
                boolean claimed = file.tryLock(CLAIM, 1, false) != null;
                for (int tries = 0; claimed && !locked && tries < 1000; tries++) {
                    LockSupport.parkNanos(tries == 0 ? 0 : 1_000_000);
                    locked = file.tryLock(PRESENCE, 1, false) != null;
                }
                return locked ? file : null;
            } finally {
                if (!locked) {
                    file.close();
                }
            }
        } catch (IOException e) {
            throw location.unusable(e);
        }
    }

    @Override
    public boolean isLeased(String name) {
        String path = path(name);
        synchronized (HELD) {
            if (HELD.containsKey(path) || location.file() == null || Files.notExists(Path.of(path))) {
                return HELD.containsKey(path);
            }
            try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.READ)) {
                return file.tryLock(PRESENCE, 1, true) == null;
            } catch (IOException e) {
                throw location.unusable(e);
            }
        }
    }

    private String path(String name) {
        return location.identity() + "-leases/" + Digests.of(32, List.of(name));
    }

    /** Frees the leases that were taken here. */
    void close() {
        List<Held> own;
        synchronized (HELD) {
            own = HELD.values().stream().filter(held -> held.isOf(this)).toList();
        }
        own.forEach(Held::close);
    }

    private final class Held implements Lease {
        private final String name;
        private final String path;
        private final @Nullable FileChannel file;
        private final AtomicBoolean open = new AtomicBoolean(true);

        Held(String name, String path, @Nullable FileChannel file) {
            this.name = name;
            this.path = path;
            this.file = file;
        }

        boolean isOf(FileLeases leases) {
            return FileLeases.this.equals(leases);
        }

        @Override
        public boolean isHeld() {
            return open.get();
        }

        @Override
        public void close() {
            if (!open.getAndSet(false)) {
                return;
            }
            onEnd.accept(name);
            synchronized (HELD) {
                HELD.remove(path);
                try {
                    if (file != null) {
                        file.close();
                    }
                } catch (IOException e) {
                    throw location.unusable(e);
                }
            }
        }
    }
}
