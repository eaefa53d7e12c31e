package dev.schemahold.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ways in which one table may rightly differ from its source, because of what people have asked for. The manual gives each. */
final class Allowances {
    /** The statements that requests have approved and that have not run. */
    final List<String> sql = new ArrayList<>();

    /** The values that only the sink has, by the serial number of their row at the source. They may not be lost. */
    final Map<Long, Set<String>> sinkOnly = new HashMap<>();

    /** The rows among those whose keys have changed since. Only a log can tell that from a delete and an insert. */
    final Set<Long> rekeyed = new HashSet<>();

    /** Whether a resync may still be to come. It runs any SQL, and keeps only what the source has. */
    boolean resyncing;

    /** Whether a way out that says it removes data may still be to come. */
    boolean removing;

    /** Whether someone has accepted for good the loss of the sink's own values in rows that cannot be matched. */
    boolean unmatchedRows;

    /** Whether a discard may still be to come. */
    boolean discarding;

    /** Values up to this time may have been discarded. */
    int discardedUntil;

    /** Whether it may have been read whole since it last had no hold after a sync. */
    boolean readAgain = true;

    /** Whether it may have rows that the source has lost. */
    boolean keepsRows;

    /** Whether changes to it may ever have gone by while a column was not taken. */
    boolean missedChanges;

    /** Whether someone chose to keep in the sink what was delivered of a column before it was hidden. */
    boolean keepsClearValues;

    /** Whether the flow has ever had to match its columns by name, so that a renamed one may have been taken for a new one. */
    boolean lostIds;

    /** Whether someone turned the table down. */
    boolean leftOut;

    /** Whether it or its state has been restored from a backup, and the two have not been brought together since. */
    boolean restored;

    /** All that was asked for has been done. */
    void settle(int now) {
        sql.clear();
        resyncing = false;
        restored = false;
        removing = false;
        discardedUntil = discarding ? now : discardedUntil;
        discarding = false;
    }

    /** The sink's own values may go. */
    void remove() {
        removing = true;
        sinkOnly.clear();
    }

    /** The log will not have all that happens from now on. */
    void gap() {
        readAgain = true;
        missedChanges = true;
    }
}
