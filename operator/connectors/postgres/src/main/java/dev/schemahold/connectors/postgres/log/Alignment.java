package dev.schemahold.connectors.postgres.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which attnum each column of a Relation message has.
 *
 * <p>The message lies somewhere between the last known shape and the catalog. Columns keep their order, and a new one comes
 * last, so the message has the known columns and some of the newer ones, less some that the catalog shows as dropped. When
 * only one such sequence has the message's length, it is the answer whatever the names are. Otherwise names choose
 * among them, and every attnum that the choice affects is in doubt.
 *
 * @param guessed those that were chosen though in doubt, have been dropped since, and are not borne out by the order of the
 *     transactions that dropped columns
 */
record Alignment(List<Integer> ids, Set<Integer> doubtful, Set<Integer> guessed) {
    private static final int IMPOSSIBLE = Integer.MIN_VALUE / 2;

    /**
     * Aligns a message.
     *
     * @param types of the message's columns. They choose where the names cannot.
     * @param now null when the table has been dropped
     * @param transaction the low 32 bits of the one that the message came in
     */
    static Alignment of(
            List<String> names, List<DataType> types, SourceTable known, @Nullable CatalogTable now, int transaction) {
        int last = Storage.of(known).lastColumn();
        List<Slot> slots = new ArrayList<>();
        int highest = now == null ? last : now.storage().lastColumn();
        for (int id = 1; id <= highest; id++) {
            String before = known.column(id)
                    .filter(SourceColumn::logged)
                    .map(SourceColumn::name)
                    .orElse(null);
            SourceColumn live = now == null ? null : now.shape().column(id).orElse(null);
            Integer dropper = now == null ? null : now.dropped().get(id);
            if (live != null && live.logged()) {
                slots.add(new Slot(
                        id, before == null && id <= last, id > last, before, live.name(), 0, placesOf(live, types)));
            } else if (live == null && (before != null || id > last)) {
                slots.add(new Slot(
                        id,
                        true,
                        id > last,
                        before,
                        null,
                        dropper == null ? 0 : Integer.signum(dropper - transaction),
                        placesOf(known.column(id).orElse(null), types)));
            }
        }
        Alignment found = solve(names, slots);
        if (found != null && now != null) {
            return new Alignment(found.ids(), found.doubtful(), guesses(names, slots, found));
        }
        // The table is gone, or an earlier choice was wrong. Nothing is certain, and there may be columns that nobody
        // knows.
        List<Slot> loose = new ArrayList<>();
        slots.forEach(slot -> loose.add(new Slot(slot.id(), true, true, slot.before(), slot.after(), 0, slot.typed())));
        int unknown = now == null ? names.size() : Math.max(0, names.size() - slots.size());
        IntStream.rangeClosed(1, unknown)
                .forEach(i -> loose.add(new Slot(highest + i, true, true, null, null, 0, Set.of())));
        List<Integer> ids = requireNonNull(solve(names, loose)).ids();
        Set<Integer> renamed = loose.stream()
                .filter(slot -> slot.after() == null && slot.before() != null && ids.contains(slot.id()))
                .filter(slot -> !names.get(ids.indexOf(slot.id())).equals(slot.before()))
                .map(Slot::id)
                .collect(toSet());
        return new Alignment(ids, loose.stream().map(Slot::id).collect(toSet()), renamed);
    }

    private static Set<Integer> placesOf(@Nullable SourceColumn column, List<DataType> types) {
        return IntStream.range(0, types.size())
                .filter(place -> column != null && types.get(place).sameAs(column.type()))
                .boxed()
                .collect(toSet());
    }

    /** Transaction ids are in the order of first writes, so they may differ from the log's, and only ever confirm a choice. */
    private static Set<Integer> guesses(List<String> names, List<Slot> slots, Alignment found) {
        // Where every known column is in its place under its name, a wrong choice could only be among new ones.
        List<Slot> known = slots.stream().filter(slot -> slot.before() != null).toList();
        if (known.size() <= names.size()
                && IntStream.range(0, known.size())
                        .allMatch(i -> known.get(i).leaning() >= 0
                                && found.ids().get(i) == known.get(i).id()
                                && names.get(i).equals(known.get(i).before()))) {
            return Set.of();
        }
        Alignment inOrder = solve(
                names,
                slots.stream()
                        .filter(slot -> slot.leaning() >= 0)
                        .map(slot -> slot.leaning() == 0
                                ? slot
                                : new Slot(
                                        slot.id(), false, slot.newer(), slot.before(), slot.after(), 1, slot.typed()))
                        .toList());
        return slots.stream()
                .filter(slot -> slot.after() == null)
                .map(Slot::id)
                .filter(id -> found.ids().contains(id) && found.doubtful().contains(id))
                .filter(id -> inOrder == null
                        || inOrder.doubtful().contains(id)
                        || inOrder.ids().indexOf(id) != found.ids().indexOf(id))
                .collect(toSet());
    }

    private static @Nullable Alignment solve(List<String> names, List<Slot> slots) {
        int[][] best = scores(names, slots);
        if (best[0][0] == IMPOSSIBLE) {
            return null;
        }
        List<Integer> ids = new ArrayList<>();
        for (int at = 0; ids.size() < names.size(); at++) {
            int place = ids.size();
            Slot slot = slots.get(at);
            boolean canTake = best[at + 1][place + 1] + slot.score(names, place) == best[at][place];
            boolean canSkip = slot.optional() && best[at + 1][place] == best[at][place];
            // Where a known column and a newer one suit equally, as within one transaction, the DDL usually came first.
            if (canTake && (!canSkip || slot.isNameless())) {
                ids.add(slots.get(at).id());
            }
        }
        return new Alignment(ids, disputed(names.size(), slots, best), Set.of());
    }

    /** For each slot and each place in the message, the best score of putting the rest of one into the rest of the other. */
    private static int[][] scores(List<String> names, List<Slot> slots) {
        int width = names.size();
        int[][] best = new int[slots.size() + 1][width + 1];
        Arrays.fill(best[slots.size()], 0, width, IMPOSSIBLE);
        for (int at = slots.size() - 1; at >= 0; at--) {
            Slot slot = slots.get(at);
            best[at][width] = slot.optional() || slot.newer() ? best[at + 1][width] : IMPOSSIBLE;
            for (int place = 0; place < width; place++) {
                int rest = best[at + 1][place + 1];
                int taken = rest == IMPOSSIBLE ? IMPOSSIBLE : rest + slot.score(names, place);
                best[at][place] = Math.max(taken, slot.optional() ? best[at + 1][place] : IMPOSSIBLE);
            }
        }
        return best;
    }

    /** The attnums that could stand at a place where another could too. */
    private static Set<Integer> disputed(int width, List<Slot> slots, int[][] best) {
        Map<Integer, Set<Integer>> claims = new HashMap<>();
        BitSet reached = new BitSet();
        reached.set(0);
        for (int at = 0; at < slots.size(); at++) {
            BitSet next = new BitSet();
            for (int place = reached.nextSetBit(0);
                    place >= 0 && place < width;
                    place = reached.nextSetBit(place + 1)) {
                if (best[at + 1][place + 1] != IMPOSSIBLE) {
                    claims.computeIfAbsent(place, key -> new HashSet<>())
                            .add(slots.get(at).id());
                    next.set(place + 1);
                }
                if (slots.get(at).optional()) {
                    next.set(place);
                }
            }
            reached = next;
        }
        return claims.values().stream()
                .filter(ids -> ids.size() > 1)
                .flatMap(Set::stream)
                .collect(toSet());
    }

    /**
     * An attnum that the message may have.
     *
     * @param optional whether it may be absent though a later one is there
     * @param newer whether it may not have been added yet
     * @param leaning by transaction ids: 1 if its drop comes after the message, -1 if before, and else 0
     * @param typed the places in the message that have its type
     */
    private record Slot(
            int id,
            boolean optional,
            boolean newer,
            @Nullable String before,
            @Nullable String after,
            int leaning,
            Set<Integer> typed) {
        boolean isNameless() {
            return before == null && after == null;
        }

        int score(List<String> names, int place) {
            String name = names.get(place);
            return (typed.contains(place) || isNameless() ? 3 : 0)
                    + (after != null ? 0 : leaning > 0 ? 2 : -2)
                    + (name.equals(before) || name.equals(after) ? 8 : isNameless() ? 4 : 0);
        }
    }
}
