package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Database;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** From a commit at the source until a query sees its rows in the destination, at 2,000 changes a second. */
final class RowLatency {
    private static final int PER_SECOND = 200;
    private static final int ROWS_EACH = 10;
    private static final int WARM_UP = 3 * PER_SECOND;
    private static final int COMMITS = WARM_UP + 10 * PER_SECOND;

    private RowLatency() {}

    static void run(Lab lab) {
        Database source = lab.source();
        Database copy = lab.destination();
        source.execute("CREATE TABLE events (id bigint PRIMARY KEY, note text, at timestamptz DEFAULT now())");
        String manifests = PipelineFiles.file(lab, source.url(), copy, "{name: public.events}");
        Program.sync(lab, manifests);
        lab.start(Program.command(lab, "sync", "--follow", "-f", manifests));
        source.execute("INSERT INTO events VALUES (-1)");

        long[] seen = new long[COMMITS];
        long[] sent;
        try (SqlClient reader = new SqlClient(copy)) {
            Timing.await(
                    "the first row", Duration.ofMillis(20), () -> reader.number("SELECT count(*) FROM events") > 0);
            CompletableFuture<long[]> writer = CompletableFuture.supplyAsync(() -> write(source));
            AtomicInteger arrived = new AtomicInteger();
            Timing.await("the rows", Duration.ofMillis(2), () -> {
                int now = (int) reader.number("SELECT max(id) + 1 FROM events") / ROWS_EACH;
                Arrays.fill(seen, arrived.getAndSet(now), now, System.nanoTime());
                return now == COMMITS || writer.isCompletedExceptionally();
            });
            sent = writer.join();
        }
        Require.sameRows("events", source, copy);
        List<Double> millis = IntStream.range(WARM_UP, COMMITS)
                .mapToObj(i -> (seen[i] - sent[i]) / 1e6)
                .toList();
        lab.figures.note("Commit to visible row, p50", Figures.percentile(millis, 0.5), "ms");
        lab.figures.note("Commit to visible row, p99", Figures.percentile(millis, 0.99), "ms");
    }

    /** Gives the times at which the commits were due, so that a writer which falls behind hides no delay. */
    private static long[] write(Database source) {
        long[] due = new long[COMMITS];
        try (SqlClient writer = new SqlClient(source)) {
            long start = System.nanoTime();
            for (int i = 0; i < COMMITS; i++) {
                due[i] = start + i * Duration.ofSeconds(1).toNanos() / PER_SECOND;
                Timing.pause(Duration.ofNanos(due[i] - System.nanoTime()));
                writer.execute("INSERT INTO events SELECT g, md5(g::text) FROM generate_series(%d, %d) g"
                        .formatted(i * ROWS_EACH, (i + 1) * ROWS_EACH - 1));
            }
        }
        return due;
    }
}
