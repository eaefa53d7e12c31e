package dev.schemahold.connectors.singer;

import static java.util.Objects.requireNonNull;

import dev.schemahold.spi.source.Fingerprints;
import java.util.BitSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows with no key that a tap sends a second time. It does so when it goes on from an earlier state than a flow has: another
 * destination was behind, its runner missed a STATE, or a run ended with records that no STATE followed. So a flow keeps the fingerprints
 * of such rows until the STATE after them has been handed out.
 */
final class Repeats {
    private long @Nullable [] earlier;
    private Progress committed = new Progress(new BitSet(), 0, 0, false);
    private Progress offered = committed;
    private LongStream.Builder prints = LongStream.builder();

    /**
     * How far this run has come.
     *
     * @param matched which of the earlier runs' rows it has sent again
     * @param remembered the last parcel whose fingerprints are stored, and {@code forgotten} the last whose are not any more
     * @param fresh whether it has sent a row that no earlier run did
     */
    private record Progress(BitSet matched, long remembered, long forgotten, boolean fresh) {}

    /**
     * Begins a batch, which counts only once it is {@link #commit}ted.
     *
     * @param resent the first parcel of earlier runs that the tap may send again
     * @param first this run's first parcel
     * @param confirmed the last parcel whose STATE has been handed out
     */
    void begin(Fingerprints store, long resent, long first, long confirmed) {
        if (earlier == null) {
            earlier = LongStream.of(store.recall(resent)).sorted().toArray();
        }
        boolean forgets = committed.forgotten() < Math.min(confirmed, committed.remembered());
        if (forgets) {
            store.forget(first, confirmed);
        }
        offered = new Progress(
                (BitSet) committed.matched().clone(),
                committed.remembered(),
                forgets ? confirmed : committed.forgotten(),
                committed.fresh());
        prints = LongStream.builder();
    }

    /** Takes a row's fingerprint, and says whether an earlier run delivered it more often than this one has sent it. */
    boolean isRepeated(long print) {
        prints.add(print);
        long[] known = requireNonNull(earlier);
        int at = offered.matched().nextClearBit(firstAtLeast(known, print));
        boolean repeated = at < known.length && known[at] == print;
        if (repeated) {
            offered.matched().set(at);
        } else if (!offered.fresh()) {
            offered = new Progress(offered.matched(), offered.remembered(), offered.forgotten(), true);
        }
        return repeated;
    }

    private static int firstAtLeast(long[] sorted, long value) {
        int low = 0;
        for (int high = sorted.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    void endParcel(Fingerprints store, long serial) {
        long[] taken = prints.build().toArray();
        prints = LongStream.builder();
        if (taken.length > 0) {
            store.remember(serial, taken);
            offered = new Progress(offered.matched(), serial, offered.forgotten(), offered.fresh());
        }
    }

    /** Whether the run has sent something new, and so has passed what it had to repeat. */
    boolean movedOn() {
        return offered.fresh();
    }

    void commit() {
        committed = offered;
    }
}
