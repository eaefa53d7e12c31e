package dev.schemahold.engine.ingest;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.connect.Resources;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.source.ChangeConsumer;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeStream;
import dev.schemahold.spi.source.LogReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a log on a thread of its own, a bounded number of bytes ahead of the flow. */
final class LogPrefetcher implements ChangeStream, AutoCloseable {
    private static final long MOST_BYTES = 6 << 20;
    private static final long CHUNK_BYTES = 256 << 10;

    private static final long PAUSE_MILLIS = 100;

    /** Under a backlog that the flow takes in faster than it is read, a batch stays open so long, as each commit has a cost. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    /** What is worth a commit of its own, where changes wait for a batch anyway. Less is taken at the flow's next tick. */
    private static final long GATHERED_BYTES = 3 << 20;

    private final LogReader reader;
    private final long dueBytes;
    private final Resources resources;
    private final Runnable wake;
    private final CountDownLatch ended = new CountDownLatch(1);

    /** The chunk that is being read. Only the reader's thread uses these three. */
    private List<ChangeEvent> events = new ArrayList<>();

    private long weight;
    private int urgentEvents;
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private long bytes;
    private int urgent;
    private @Nullable Problem failure;
    private volatile boolean closed;

    /** Events in order. A commit is always a chunk's last. The urgent ones, such as a check or a new shape, are not about rows. */
    private record Chunk(List<ChangeEvent> events, long bytes, int urgent) {}

    private LogPrefetcher(LogReader reader, Resources resources, boolean gathers, Runnable wake) {
        dueBytes = gathers ? GATHERED_BYTES : 0;
        this.reader = reader;
        this.resources = resources;
        this.wake = wake;
    }

    /** With {@code gathers}, it does not wake the flow for every transaction. */
    static LogPrefetcher start(LogReader reader, Resources resources, boolean gathers, Runnable wake) {
        LogPrefetcher ahead = new LogPrefetcher(reader, resources, gathers, wake);
        resources.scheduler().loop("log", ahead::step);
        return ahead;
    }

    /** See {@link LogReader#check}. */
    void check(long token) {
        reader.check(token);
    }

    @Override
    public void read(ChangeConsumer consumer) {
        boolean inTransaction = false;
        long lingerUntil = System.nanoTime() + LINGER_NANOS;
        long taken = 0;
        while (!consumer.isFull() || inTransaction) {
            long linger = taken >= CHUNK_BYTES && dueBytes == 0 ? lingerUntil - System.nanoTime() : 0;
            Chunk chunk = poll(inTransaction ? TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS) : linger);
            if (chunk != null) {
                taken += chunk.bytes();
                chunk.events().forEach(consumer::accept);
                inTransaction = !(chunk.events().get(chunk.events().size() - 1) instanceof ChangeEvent.Commit);
            } else if (!inTransaction) {
                return;
            }
        }
    }

    @Override
    public void acknowledge(@Nullable String offset) {
        reader.acknowledge(requireNonNull(offset));
    }

    /** Says whether it is to go on. */
    private boolean step() {
        try {
            if (!closed) {
                readChunk();
                return true;
            }
        } catch (InterruptedException | RuntimeException | VirtualMachineError | LinkageError e) {
            if (!closed) {
                fail(Unexpected.problem(e));
                wake.run();
            }
        }
        try {
            reader.close();
        } finally {
            ended.countDown();
        }
        return false;
    }

    private void readChunk() throws InterruptedException {
        for (ChangeEvent event = reader.next(); event != null; event = closed ? null : reader.next()) {
            events.add(event);
            weight += ChangeBatch.weigh(event);
            urgentEvents += event instanceof ChangeEvent.RowChanged
                            || event instanceof ChangeEvent.Begin
                            || event instanceof ChangeEvent.Commit
                    ? 0
                    : 1;
            if (event instanceof ChangeEvent.Commit || weight >= CHUNK_BYTES) {
                Chunk chunk = new Chunk(events, weight, urgentEvents);
                while (!offer(chunk)) {
                    reader.keepAlive();
                }
                if (isDue()) {
                    wake.run();
                }
                events = new ArrayList<>();
                weight = 0;
                urgentEvents = 0;
                return;
            }
        }
    }

    private synchronized void fail(Problem problem) {
        failure = problem;
        notifyAll();
    }

    /** Waits a moment for room. A flow that has nothing buffered always has room, so others cannot starve it. */
    private synchronized boolean offer(Chunk chunk) throws InterruptedException {
        long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS);
        while (!closed
                && !chunks.isEmpty()
                && (bytes >= MOST_BYTES
                        || resources.buffered().get() >= resources.limits().bufferedBytes())) {
            if (System.nanoTime() - until >= 0) {
                return false;
            }
            wait(PAUSE_MILLIS);
        }
        if (!closed) {
            chunks.add(chunk);
            urgent += chunk.urgent();
            count(chunk.bytes());
        }
        return true;
    }

    /** The next chunk, or null if none comes in so long. */
    private synchronized @Nullable Chunk poll(long nanos) {
        long until = System.nanoTime() + nanos;
        try {
            for (long left = nanos; chunks.isEmpty() && failure == null && left > 0; left = until - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Reason.LEASE_LOST, "the flow was interrupted", Problem.RESUMED, e);
        }
        Chunk chunk = chunks.poll();
        if (chunk != null) {
            urgent -= chunk.urgent();
            count(-chunk.bytes());
        } else if (failure != null) {
            throw new SourceFailure(failure);
        }
        return chunk;
    }

    @Override
    public synchronized boolean hasMore() {
        return !chunks.isEmpty() || failure != null;
    }

    /** Whether what it has should be taken at once. */
    synchronized boolean isDue() {
        return failure != null
                || (!chunks.isEmpty()
                        && (bytes >= dueBytes
                                || urgent > 0
                                || resources.buffered().get()
                                        >= resources.limits().bufferedBytes()));
    }

    private synchronized void count(long more) {
        bytes += more;
        resources.buffered().addAndGet(more);
        notifyAll();
    }

    /** Waits briefly for the reader to end, so that its last acknowledgement reaches the source. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            chunks.clear();
            count(-bytes);
        }
        reader.hurry();
        resources.scheduler().await(ended, Duration.ofSeconds(2));
    }
}
