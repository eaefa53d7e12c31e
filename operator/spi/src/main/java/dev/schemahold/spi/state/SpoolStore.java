package dev.schemahold.spi.state;

import java.util.List;
import java.util.function.Consumer;

/** Numbered entries of any size, within a transaction. A number has up to 47 bits. */
public interface SpoolStore {

    /** Adds an entry under a number that is not in use. */
    void add(Entry entry);

    /** Puts an entry in the place of the one that has its number. */
    void replace(Entry entry);

    /** The next few entries from this number on, in order: at least one if there is any, and a few megabytes beyond that. */
    List<Entry> read(long from);

    default void forEachFrom(long from, Consumer<Entry> action) {
        for (List<Entry> page = read(from);
                !page.isEmpty();
                page = read(page.get(page.size() - 1).number() + 1)) {
            page.forEach(action);
        }
    }

    /** One more than the highest number in use, or zero. */
    long end();

    /** Removes the entries with these two numbers and those between them, which need not all be in use. */
    void remove(long first, long last);

    /** The same where every number is in use. A store with several writers does not make one wait that adds later entries. */
    default void removeHead(long first, long last) {
        remove(first, last);
    }

    void clear();

    /** An entry. Those with an equal {@code batch} were committed together, and its bytes are never fewer than two. */
    @SuppressWarnings("ArrayRecordComponent")
    record Entry(long number, long batch, byte[] bytes) {}
}
