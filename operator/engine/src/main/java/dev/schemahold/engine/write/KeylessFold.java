package dev.schemahold.engine.write;

import dev.schemahold.core.row.Row;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The net effect of changes to a table with no key, following each row from what it was to what it is.
 *
 * @param moves in an order in which no row becomes equal to one that has yet to move, unless they change places
 * @param incomplete whether a change did not say which row it was to
 */
record KeylessFold(List<Row> gone, List<Move> moves, List<Row> added, boolean incomplete) {
    record Move(Row from, Row to) {}

    static KeylessFold of(List<RowChange> changes) {
        // Each present row, and what each of its copies was before. One that is new was nothing.
        Map<Row, Deque<Optional<Row>>> origins = new LinkedHashMap<>();
        List<Row> gone = new ArrayList<>();
        boolean incomplete = false;
        for (RowChange change : changes) {
            Row before = change.before();
            Row after = change.after();
            if (before == null && change.operation() != ChangeEvent.Operation.INSERT) {
                incomplete = true;
                continue;
            }
            Deque<Optional<Row>> known = origins.get(before);
            Optional<Row> origin = known == null || known.isEmpty() ? Optional.ofNullable(before) : known.pop();
            if (after == null) {
                origin.ifPresent(gone::add);
            } else {
                origins.computeIfAbsent(before == null ? after : after.over(before), row -> new ArrayDeque<>(1))
                        .push(origin);
            }
        }
        List<Move> moves = new ArrayList<>();
        List<Row> added = new ArrayList<>();
        origins.forEach((row, copies) -> copies.forEach(origin -> {
            if (origin.isEmpty()) {
                added.add(row);
            } else if (!origin.get().equals(row)) {
                moves.add(new Move(origin.get(), row));
            }
        }));
        return new KeylessFold(gone, ordered(moves), added, incomplete);
    }

    private static List<Move> ordered(List<Move> moves) {
        Map<Row, Integer> leaving = new HashMap<>();
        moves.forEach(move -> leaving.merge(move.from(), 1, Integer::sum));
        List<Move> ordered = new ArrayList<>();
        Map<Row, List<Move>> waiting = new LinkedHashMap<>();
        for (Move move : moves) {
            (leaving.containsKey(move.to()) ? waiting.computeIfAbsent(move.to(), row -> new ArrayList<>()) : ordered)
                    .add(move);
        }
        for (int i = 0; i < ordered.size(); i++) {
            Row left = ordered.get(i).from();
            if (leaving.merge(left, -1, Integer::sum) == 0) {
                Optional.ofNullable(waiting.remove(left)).ifPresent(ordered::addAll);
            }
        }
        waiting.values().forEach(ordered::addAll);
        return ordered;
    }
}
