package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNull;

import dev.schemahold.cli.text.Stop;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.source.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tap that this process starts, so that it can be given its state and its exit code is known. */
final class TapProcess implements Protocol.Sender, AutoCloseable {
    private final List<String> command;
    private final boolean resumes;

    private @Nullable Process process;
    private @Nullable Path state;
    private boolean stopped;

    TapProcess(List<String> command, boolean resumes) {
        if (resumes && command.stream().anyMatch(word -> word.equals("--state") || word.startsWith("--state="))) {
            throw Stop.usage(
                    "The tap is given its stored state as --state", "Leave yours out, or add --no-state before the --");
        }
        this.command = command;
        this.resumes = resumes;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    @Override
    public boolean resumes() {
        return resumes;
    }

    @Override
    public synchronized InputStream start(@Nullable String checkpoint) {
        if (stopped) {
            throw failure("the run was stopped before the tap began", "Run it again");
        }
        List<String> words = new ArrayList<>(command);
        try {
            if (checkpoint != null) {
                state = Files.writeString(Files.createTempFile("schemahold-state", ".json"), checkpoint);
                words.addAll(List.of("--state", state.toString()));
            }
        } catch (IOException e) {
            throw failure(
                    "cannot write the tap's state in " + System.getProperty("java.io.tmpdir"),
                    "Check that the directory is writable and has room");
        }
        try {
            process = new ProcessBuilder(words)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            return process.getInputStream();
        } catch (IOException e) {
            throw failure(
                    "cannot start the tap " + command.get(0),
                    "Check that it is executable, and on PATH or named by its path");
        }
    }

    @Override
    public boolean finished() {
        int code = started().onExit().join().exitValue();
        if (code != 0) {
            throw failure(
                    "the tap exited with " + code + ", so no row was removed for a version that it left unfinished",
                    "See its output above, and run it again");
        }
        return true;
    }

    private synchronized Process started() {
        return requireNonNull(process);
    }

    private static Failure failure(String happened, String next) {
        return new Failure(Reason.INVALID_STREAM, happened, next);
    }

    /** Ends the tap if it is still running, and removes its state's file. */
    @Override
    public synchronized void close() {
        stopped = true;
        if (process != null) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroy();
            children.forEach(ProcessHandle::destroy);
        }
        try {
            if (state != null) {
                Files.deleteIfExists(state);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
