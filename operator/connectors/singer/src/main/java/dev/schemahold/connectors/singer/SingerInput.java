package dev.schemahold.connectors.singer;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.source.Feed;
import dev.schemahold.spi.source.Protocol;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a tap's output into parcels, and keeps each until every flow has acknowledged it. */
final class SingerInput implements Protocol.Input {
    private static final long BATCH_BYTES = 2 * Parcel.MEMORY_BYTES;
    private static final long AHEAD_BYTES = 2 * BATCH_BYTES;

    /** How long records wait for a STATE, when they need not. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private final List<SingerFeed> feeds;
    private final Consumer<String> checkpoints;
    private final Consumer<String> warnings;
    private final Cuts cuts;
    private final Deque<Parcel> sealed = new ArrayDeque<>();
    private final CompletableFuture<Long> end = new CompletableFuture<>();
    private Parcel open = new Parcel();
    private long released;
    private long confirmed;
    private long ahead;
    private long rows;
    private boolean ended;
    private @Nullable Failure failure;
    private @Nullable RunPosition resumed;

    SingerInput(List<Protocol.Receiver> flows, Consumer<String> checkpoints, Consumer<String> warnings) {
        this.checkpoints = checkpoints;
        this.warnings = warnings;
        long began = System.currentTimeMillis();
        Set<String> said = ConcurrentHashMap.newKeySet();
        Consumer<String> once = warning -> {
            if (said.add(warning)) {
                warnings.accept(warning);
            }
        };
        feeds = flows.stream()
                .map(flow -> new SingerFeed(this, flow, began, once))
                .toList();
        cuts = new Cuts(flows.get(0).settings().source());
    }

    /** Reads to the end of the input, or to the first fault that is not one stream's alone. */
    void read(Protocol.Sender sender) {
        try {
            Lines lines = new Lines(sender.start(sender.resumes() ? checkpoint() : null));
            MessageReader reader = new MessageReader(Map.of());
            for (String text = next(lines); text != null; text = next(lines)) {
                if (!take(text, lines.number(), reader)) {
                    return;
                }
            }
            finish(sender.finished() ? Parcel.Kind.WHOLE_END : Parcel.Kind.UNPROVEN_END);
        } catch (IOException e) {
            fail(Parcel.failure(e));
        } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
            fail(new Failure(Unexpected.problem(e)));
        }
    }

    /** A record that is too long to read keeps no other from being loaded. */
    private @Nullable String next(Lines lines) throws IOException {
        while (true) {
            try {
                return lines.next();
            } catch (Failure fault) {
                if (!lines.skipIf(MessageReader::endsWithinRecord)) {
                    throw fault;
                }
                passOver(fault);
            }
        }
    }

    /** Waits until every flow has its lease, after which no other run can move its state. */
    private synchronized String checkpoint() throws InterruptedException {
        while (feeds.stream().anyMatch(feed -> feed.start() == null)) {
            if (ended) {
                throw new InterruptedException();
            }
            wait();
        }
        resumed = RunPosition.earliest(feeds.stream().map(SingerFeed::start));
        return resumed.checkpoint();
    }

    /** Whether the tap is known to go on from this position's STATE. */
    synchronized boolean resumedFrom(RunPosition position) {
        return resumed != null && RunPosition.BY_STATE.compare(resumed, position) == 0;
    }

    /** Returns false once it has been closed. */
    private boolean take(String text, long line, MessageReader reader) throws IOException, InterruptedException {
        try {
            Message message = reader.read(text, line);
            if (message instanceof Message.Batch batch) {
                return !wants(batch) || addFiles(batch, reader);
            }
            return message == null || add(message, text, line, reader);
        } catch (Failure fault) {
            String stream = reader.lastStream();
            if (stream == null) {
                throw fault;
            }
            passOver(stream, fault);
            return true;
        }
    }

    private synchronized boolean wants(Message.Batch batch) {
        return cuts.take(batch);
    }

    /** Takes each record as if a RECORD had carried it. */
    private boolean addFiles(Message.Batch batch, MessageReader reader) throws IOException, InterruptedException {
        for (String url : batch.manifest()) {
            try (BatchFile file = new BatchFile(batch, url)) {
                for (BatchFile.Entry entry = file.next(); entry != null; entry = file.next()) {
                    if (!add(entry.data(), entry.text(), batch.line(), reader)) {
                        return false;
                    }
                }
            } catch (Failure fault) {
                passOver(batch.schema().stream(), fault);
            }
        }
        return true;
    }

    private synchronized void passOver(String stream, Failure fault) throws IOException {
        if (!cuts.excludes(stream)) {
            passOver(fault);
        }
    }

    /** The state stays before a message that cannot be taken, so nothing is lost. Records with a key go on, as a rerun only writes them again. */
    private synchronized void passOver(Failure fault) throws IOException {
        if (failure == null && !ended) {
            seal();
            failure = fault;
            warnings.accept(fault.problem()
                    .risking("From here on only records with a key are loaded, and the run will fail")
                    .message());
        }
    }

    private synchronized boolean add(Message message, String text, long line, MessageReader reader)
            throws IOException, InterruptedException {
        while (ahead >= AHEAD_BYTES && !ended) {
            wait();
        }
        if (!ended && cuts.take(message)) {
            open.add(message, text, line, reader);
            rows += message instanceof Message.Data ? 1 : 0;
            if (mayCut() && (message instanceof Message.State || open.bytes() >= Parcel.MEMORY_BYTES)) {
                seal();
            }
        }
        return !ended;
    }

    private boolean mayCut() {
        return failure != null || cuts.allowed();
    }

    private synchronized void finish(Parcel.Kind end) throws IOException {
        if (!ended) {
            seal(failure == null ? Parcel.Kind.MESSAGES : Parcel.Kind.UNCONFIRMED);
            seal(failure == null ? end : Parcel.Kind.FAILED_END);
        }
        ended = true;
    }

    /** Ends the open parcel. Where no commit may end, a rerun will send it again. */
    private void seal() throws IOException {
        seal(failure == null && cuts.allowed() ? Parcel.Kind.MESSAGES : Parcel.Kind.UNCONFIRMED);
    }

    private void seal(Parcel.Kind kind) throws IOException {
        if (open.bytes() == 0 && !kind.last()) {
            return;
        }
        open.seal(kind);
        sealed.add(open);
        ahead += open.bytes();
        open = new Parcel();
        feeds.forEach(SingerFeed::wake);
    }

    private synchronized void fail(Failure why) {
        failure = requireNonNullElse(failure, why);
        try {
            finish(Parcel.Kind.FAILED_END);
        } catch (IOException e) {
            ended = true;
            end.completeExceptionally(failure);
        }
    }

    /** How many of the parcels are followed by a STATE that has been handed out, or end with one. */
    synchronized long confirmed() {
        return confirmed;
    }

    /** A batch of the parcels that follow the first so many. The end comes alone, once every flow has all the others. */
    synchronized List<Parcel> after(long count) {
        if (!ended
                && count == released + sealed.size()
                && mayCut()
                && open.age().compareTo(LINGER) > 0) {
            try {
                seal();
            } catch (IOException e) {
                throw Parcel.failure(e);
            }
        }
        List<Parcel> batch = new ArrayList<>();
        long bytes = 0;
        long number = released;
        for (Parcel parcel : sealed) {
            if (number++ >= count && bytes < BATCH_BYTES && (!parcel.kind().last() || sealed.size() == 1)) {
                batch.add(parcel);
                bytes += parcel.bytes();
            }
        }
        return batch;
    }

    /** Lets go of the parcels that every flow has, and passes on their STATE. */
    synchronized void release() {
        long done = feeds.stream().mapToLong(SingerFeed::done).min().orElseThrow();
        for (; released < done && !sealed.isEmpty(); released++) {
            try (Parcel parcel = sealed.remove()) {
                ahead -= parcel.bytes();
                Message.State state = parcel.state();
                if (state != null) {
                    checkpoints.accept(state.value());
                    confirmed = released + 1;
                }
                if (parcel.kind().last() && failure != null) {
                    end.completeExceptionally(failure);
                } else if (parcel.kind().last()) {
                    end.complete(rows);
                }
            }
        }
        if (ended) {
            feeds.forEach(SingerFeed::wake);
        }
        notifyAll();
    }

    @Override
    public List<Feed> feeds() {
        return List.copyOf(feeds);
    }

    @Override
    public CompletableFuture<Long> end() {
        return end;
    }

    @Override
    public synchronized void close() {
        ended = true;
        open.close();
        sealed.forEach(Parcel::close);
        notifyAll();
    }
}
