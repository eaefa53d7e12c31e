package dev.schemahold.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.BiConsumer;

/** A private temporary directory and the daemons that work in it. All go on close, or when the JVM ends. */
public final class Scratch implements AutoCloseable {
    private static final Path MEMORY = Path.of("/dev/shm");
    private static final long ROOM_BYTES = 6L << 30;

    private final Path directory;
    private final Process sweeper;
    private final Deque<Daemon> daemons = new ArrayDeque<>();
    private final ExitHook exitHook = new ExitHook(this::close);
    private boolean closed;

    private Scratch(Path directory) {
        this.directory = directory;
        this.sweeper = new Command(Host.script("sweep.sh", directory.toString()), Map.of(), Path.of("/")).start();
    }

    public static Scratch create(String name) {
        return in(Path.of(System.getProperty("java.io.tmpdir")), name);
    }

    /** For a server's data. With the system property {@code sandbox.inMemory}, it is kept in memory where there is room. */
    public static Scratch forData(String name) {
        boolean fits = Files.isWritable(MEMORY) && MEMORY.toFile().getUsableSpace() > ROOM_BYTES;
        Scratch scratch = Boolean.getBoolean("sandbox.inMemory") && fits ? in(MEMORY, name) : create(name);
        if (Disks.MOUNTED) {
            Disks.mount(scratch.directory);
        }
        return scratch;
    }

    private static Scratch in(Path parent, String name) {
        try {
            Scratch scratch = new Scratch(Files.createTempDirectory(parent, "schemahold-" + name + "-")
                    .toAbsolutePath());
            scratch.exitHook.register();
            return scratch;
        } catch (IOException e) {
            throw new SandboxException("Cannot make a temporary directory", e);
        }
    }

    public Path directory() {
        return directory;
    }

    public Path write(String name, String text) {
        try {
            return Files.writeString(directory.resolve(name), text);
        } catch (IOException e) {
            throw new SandboxException("Cannot write " + name + " in " + directory, e);
        }
    }

    /** Stops a server to copy its directory {@code data}, and starts it again. Running the result puts that copy back in the same way. */
    Runnable backUp(Runnable stop, Runnable start) {
        BiConsumer<String, String> replace = (from, to) -> {
            stop.run();
            copy(directory.resolve(from), directory.resolve(to));
            start.run();
        };
        replace.accept("data", "backup");
        return () -> replace.accept("backup", "data");
    }

    static void copy(Path from, Path to) {
        Command.of("rm", "-rf", to.toString()).run().orThrow();
        Command.of("cp", "-a", from.toString(), to.toString()).run().orThrow();
    }

    /** The file to which the daemons of this name append. */
    public Path logFile(String name) {
        return directory.resolve(name + ".log");
    }

    public Daemon start(String name, Command command) {
        return start(name, command, Daemon.Signal.TERM);
    }

    public synchronized Daemon start(String name, Command command, Daemon.Signal closeSignal) {
        if (closed) {
            throw new SandboxException("Cannot start " + name + ": its sandbox is closed.");
        }
        Daemon daemon = Daemon.start(command, logFile(name), closeSignal);
        daemons.push(daemon);
        try {
            tellSweeper(Long.toString(daemon.pid()));
        } catch (IOException e) {
            throw new SandboxException("The process that cleans up " + directory + " has gone", e);
        }
        return daemon;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        daemons.forEach(Daemon::close);
        try {
            tellSweeper("stopped");
            sweeper.getOutputStream().close();
        } catch (IOException e) {
            throw new SandboxException("Cannot remove " + directory, e);
        }
        if (sweeper.onExit().join().exitValue() != 0) {
            throw new SandboxException("Cannot remove " + directory + ".");
        }
        exitHook.cancel();
    }

    private void tellSweeper(String line) throws IOException {
        sweeper.getOutputStream().write((line + "\n").getBytes(UTF_8));
        sweeper.getOutputStream().flush();
    }
}
