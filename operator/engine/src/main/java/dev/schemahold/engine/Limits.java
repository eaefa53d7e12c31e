package dev.schemahold.engine;

/**
 * How much work goes into one step.
 *
 * @param roundRows the rows that a backfill commits at once, where it can resume
 * @param commitBytes the changes from a log after which the next source commit ends a batch
 * @param bufferedBytes how far all log readers together may read ahead
 */
public record Limits(int roundRows, long commitBytes, long bufferedBytes) {
    /** The spooled changes that make a staged sink's batch, however little of its commit interval has passed. */
    public static final long STAGED_BATCH_BYTES = 256 << 20;

    public static final Limits DEFAULT =
            new Limits(500_000, 16 << 20, Runtime.getRuntime().maxMemory() / 8);
}
