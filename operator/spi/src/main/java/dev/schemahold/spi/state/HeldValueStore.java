package dev.schemahold.spi.state;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One table's held values, within a transaction. Rows are ordered by their ids, in an order that is the store's own. */
public interface HeldValueStore {

    /** Every value of these rows. */
    List<HeldValue> find(Collection<String> rows);

    /** Every value of the rows after this one, in order, up to the row that reaches so many values. No row has the empty id. */
    List<HeldValue> page(String after, int values);

    default void forEachPage(int values, Consumer<List<HeldValue>> action) {
        for (List<HeldValue> page = page("", values);
                !page.isEmpty();
                page = page(page.get(page.size() - 1).row(), values)) {
            action.accept(page);
        }
    }

    /** Adds the values of rows that have none. */
    void add(List<HeldValue> values);

    /** Removes rows, given all their values. */
    void remove(List<HeldValue> values);

    /** The same for a whole {@link #page}, in its order, which a store may do faster. */
    default void removePage(List<HeldValue> values) {
        remove(values);
    }

    void removeColumns(Set<Integer> columns);

    /** Removes all but the values that are marked as discarded. */
    void removeUndiscarded();

    void clear();

    /** Begins a list, of any length, of the rows that are to stay. */
    Retention retain();

    /** Goes through every value, without reading its text. */
    void forEachSummary(Consumer<Summary> action);

    /** The rows that are to stay. */
    interface Retention {

        /** A row may come twice, and need not have values. */
        void keep(List<String> rows);

        /** Removes every other row, and says whether there was one. */
        boolean removeOthers();
    }

    record Summary(String row, int column, String role, long copies, long size) {}
}
