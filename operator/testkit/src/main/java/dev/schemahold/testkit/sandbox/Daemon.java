package dev.schemahold.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A long-running process that cannot outlive the JVM, even one that is killed. */
public final class Daemon implements AutoCloseable {
    /** The signals that end a process. */
    public enum Signal {
        TERM,
        INT,
        QUIT,
        KILL
    }

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration READY_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int TAIL_LINES = 30;

    private final Process supervisor;
    private final long pid;
    private final Path logFile;
    private final Signal closeSignal;
    private final ExitHook exitHook = new ExitHook(this::close);

    private Daemon(Process supervisor, long pid, Path logFile, Signal closeSignal) {
        this.supervisor = supervisor;
        this.pid = pid;
        this.logFile = logFile;
        this.closeSignal = closeSignal;
    }

    /** Starts the command, appending both of its outputs to the log file. */
    public static Daemon start(Command command, Path logFile) {
        return start(command, logFile, Signal.TERM);
    }

    /** As above, for a process that needs another signal than TERM on {@link #close} and when the JVM ends. */
    public static Daemon start(Command command, Path logFile, Signal closeSignal) {
        Path log = logFile.toAbsolutePath();
        try {
            Files.writeString(log, "", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Process supervisor = command.through(Host.script("supervise.sh", closeSignal.name(), log.toString()))
                    .start();
            String pid = supervisor.inputReader(UTF_8).readLine();
            if (pid == null) {
                throw new SandboxException("The shell could not start " + command + ".");
            }
            Daemon daemon = new Daemon(supervisor, Long.parseLong(pid), log, closeSignal);
            daemon.exitHook.register();
            return daemon;
        } catch (IOException e) {
            throw new SandboxException("Cannot start " + command + " with the log " + log, e);
        }
    }

    /** The pid of the command itself. */
    public long pid() {
        return pid;
    }

    public boolean isAlive() {
        return supervisor.isAlive();
    }

    public Path logFile() {
        return logFile;
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(logFile), UTF_8);
        } catch (IOException e) {
            throw new SandboxException("Cannot read " + logFile, e);
        }
    }

    /** Waits for a condition. Throws with the end of the log if the process exits first, or after two minutes. */
    public void awaitReady(String name, BooleanSupplier ready) {
        long deadline = System.nanoTime() + READY_TIMEOUT.toNanos();
        while (!ready.getAsBoolean()) {
            if (endsWithin(POLL)) {
                throw failure(name + " exited with " + supervisor.exitValue());
            }
            if (System.nanoTime() - deadline > 0) {
                throw failure(name + " was not ready within " + READY_TIMEOUT.toSeconds() + " s");
            }
        }
    }

    /** Waits for the process to end by itself, and returns its exit code. */
    public int awaitExit(Duration timeout) {
        if (!endsWithin(timeout)) {
            throw failure("Process " + pid + " did not end within " + timeout.toSeconds() + " s");
        }
        exitHook.cancel();
        return supervisor.exitValue();
    }

    /** Sends SIGTERM and returns the exit code. A process that is still there after 30 seconds is killed. */
    public int stop() {
        return end(Signal.TERM, Signal.KILL);
    }

    /** Stops the process and its children where they are, as a frozen machine would. The result lets them go on. */
    public Runnable pause() {
        signal("STOP", List.of(pid));
        List<Long> children = ProcessHandle.of(pid).stream()
                .flatMap(ProcessHandle::descendants)
                .map(ProcessHandle::pid)
                .toList();
        signal("STOP", children);
        return () -> {
            signal("CONT", children);
            signal("CONT", List.of(pid));
        };
    }

    /** Any of the processes may have ended meanwhile. */
    private static void signal(String name, List<Long> pids) {
        Command.of("sh", "-c", "for pid; do kill -s \"$0\" \"$pid\"; done", name)
                .with(pids.stream().map(String::valueOf).toList())
                .run();
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    public void kill() {
        end(Signal.KILL);
    }

    @Override
    public void close() {
        end(closeSignal, Signal.KILL);
    }

    /** Tries the signals in turn until one ends the process. */
    int end(Signal... signals) {
        // An interrupted test must still get rid of its processes.
        boolean interrupted = Thread.interrupted();
        try {
            for (Signal signal : signals) {
                send(signal);
                if (endsWithin(STOP_TIMEOUT)) {
                    break;
                }
            }
            return awaitExit(Duration.ZERO);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    SandboxException failure(String what) {
        List<String> lines = log().lines().toList();
        List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        return new SandboxException(what + ". Its log ends:\n" + String.join("\n", tail));
    }

    private void send(Signal signal) {
        try {
            supervisor.getOutputStream().write((signal + "\n").getBytes(UTF_8));
            supervisor.getOutputStream().flush();
        } catch (IOException e) {
            // The pipe closes when the process has ended.
        }
    }

    private boolean endsWithin(Duration timeout) {
        try {
            return supervisor.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw SandboxException.interrupted(e);
        }
    }
}
