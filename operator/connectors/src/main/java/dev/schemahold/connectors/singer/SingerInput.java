package dev.schemahold.connectors.singer;

import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.connector.Feed;
import dev.schemahold.engine.connector.Protocol;
import dev.schemahold.engine.table.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Cuts cuts;
    private final Deque<Parcel> sealed = new ArrayDeque<>();
    private final CompletableFuture<Long> end = new CompletableFuture<>();
    private Parcel open = new Parcel();
    private long released;
    private long ahead;
    private long rows;
    private boolean ended;
    private @Nullable Failure failure;

    SingerInput(List<FlowSettings> flows, Consumer<String> checkpoints, Consumer<String> warnings) {
        this.checkpoints = checkpoints;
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
        cuts = new Cuts(flows.get(0).source());
    }

    /** Reads to the end of the input, or to its first fault. */
    void read(InputStream in) {
        Lines lines = new Lines(in, 0);
        MessageReader reader = new MessageReader(Map.of());
        try {
            for (String text = lines.next(); text != null; text = lines.next()) {
                Message message = reader.read(text, lines.number());
                if (message != null && !add(message, text, lines.number(), reader)) {
                    return;
                }
            }
            finish();
        } catch (IOException e) {
            fail(Parcel.failure(e));
        } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
            fail(new Failure(Problems.of(e)));
        }
    }

    /** Returns false once it has been closed. */
    private synchronized boolean add(Message message, String text, long line, MessageReader reader)
            throws IOException, InterruptedException {
        while (ahead >= AHEAD_BYTES && !ended) {
            wait();
        }
        if (!ended && cuts.take(message)) {
            open.add(message, text, line, reader);
            rows += message instanceof Message.Data ? 1 : 0;
            if (cuts.allowed() && (message instanceof Message.State || open.bytes() >= Parcel.MEMORY_BYTES)) {
                seal(false);
            }
        }
        return !ended;
    }

    private synchronized void finish() throws IOException {
        if (!ended) {
            seal(true);
        }
        ended = true;
    }

    private void seal(boolean last) throws IOException {
        open.seal(last);
        sealed.add(open);
        ahead += open.bytes();
        open = new Parcel();
        feeds.forEach(SingerFeed::wake);
    }

    /** What follows the last place where a commit could end is given up: a rerun sends it again. */
    private synchronized void fail(Failure why) {
        failure = why;
        ended = true;
        release();
    }

    /** A batch of the parcels that follow the first so many. */
    synchronized List<Parcel> after(long count) {
        if (!ended
                && count == released + sealed.size()
                && open.bytes() > 0
                && cuts.allowed()
                && open.age().compareTo(LINGER) > 0) {
            try {
                seal(false);
            } catch (IOException e) {
                throw Parcel.failure(e);
            }
        }
        List<Parcel> batch = new ArrayList<>();
        long bytes = 0;
        long number = released;
        for (Parcel parcel : sealed) {
            if (number++ >= count && bytes < BATCH_BYTES) {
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
                Optional.ofNullable(parcel.state()).ifPresent(state -> checkpoints.accept(state.value()));
                if (parcel.last()) {
                    end.complete(rows);
                }
            }
        }
        if (failure != null && sealed.isEmpty()) {
            end.completeExceptionally(failure);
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
