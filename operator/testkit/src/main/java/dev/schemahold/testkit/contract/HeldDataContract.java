package dev.schemahold.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.spi.state.HeldValue;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.state.SpoolStore;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The part of {@link StateStoreContract} that is about users' data: held values and spools. */
public abstract class HeldDataContract {
    protected static final Duration PATIENT = Duration.ofSeconds(30);
    protected static final Duration BRIEF = Duration.ofSeconds(1);
    protected static final String FLOW = "shop/warehouse";

    /** Longer than a store may be able to keep in one piece. */
    private static final String LONG_VALUE = "é\0".repeat(100_000);

    /** The test's store. */
    protected abstract StateStore store();

    /** The same store, through another client where it can have several. */
    protected abstract StateStore rival();

    protected final void write(Consumer<StateTransaction> writes) {
        store().prepare(PATIENT);
        try (StateTransaction tx = store().begin(null, PATIENT)) {
            writes.accept(tx);
            tx.commit();
        }
    }

    protected final <T> T read(Function<StateTransaction, T> reads) {
        try (StateTransaction tx = rival().begin(null, PATIENT)) {
            return reads.apply(tx);
        }
    }

    @Test
    void aHeldValueComesBackExactlyWhateverItHas() {
        List<HeldValue> values = List.of(
                held("a", 1, ""),
                held("a", 2, null),
                held("a", -1, "nul\0 é 😀 \\x00 'quoted' "),
                held("b", 1, LONG_VALUE),
                held("b", 2, "é".repeat(128 << 10)),
                held("c", 1, "x".repeat(5 << 20)),
                new HeldValue(
                        "d", 1, "discarded", 1L << 33, 160, true, true, "{\"k\":\"é\"}", "kept as text", "0f", null));
        write(tx -> tx.heldValues("t").add(values));

        check(tx -> {
            assertThat(tx.heldValues("t").find(List.of("a", "b", "a", "c", "d", "missing")))
                    .containsExactlyInAnyOrderElementsOf(values);
            assertThat(tx.heldValues("t").find(List.of())).isEmpty();
            assertThat(tx.heldValues("u").find(List.of("a"))).isEmpty();
            List<HeldValueStore.Summary> summaries = new ArrayList<>();
            tx.heldValues("t").forEachSummary(summaries::add);
            assertThat(summaries)
                    .containsExactlyInAnyOrderElementsOf(values.stream()
                            .map(value -> new HeldValueStore.Summary(
                                    value.row(), value.column(), value.role(), value.copies(), value.size()))
                            .toList());
        });
    }

    @Test
    void pagesHaveWholeRowsAndTogetherEveryValueOnce() {
        List<HeldValue> values = IntStream.range(0, 30)
                .mapToObj(i -> held(Integer.toString(i / 3 * 7, 36), i % 3, "v" + i))
                .toList();
        write(tx -> {
            tx.heldValues("t").add(values);
            tx.heldValues("u").add(values);
        });

        List<HeldValue> seen = new ArrayList<>();
        write(tx -> {
            HeldValueStore store = tx.heldValues("t");
            for (String after = "";
                    seen.size() < values.size();
                    after = seen.get(seen.size() - 1).row()) {
                List<HeldValue> page = store.page(after, 4);
                assertThat(page).hasSize(6);
                seen.addAll(page);
                if (seen.size() == 12) {
                    store.removePage(page);
                }
            }
            assertThat(store.page(seen.get(29).row(), 4)).isEmpty();
        });
        assertThat(seen).containsExactlyInAnyOrderElementsOf(values);
        seen.subList(6, 12).clear();
        assertThat(heldIn("t")).containsExactlyInAnyOrderElementsOf(seen);
        assertThat(heldIn("u")).hasSize(30);
    }

    @Test
    void eachRemovalTakesItsOwnHeldValuesAndFreesTheirPlace() {
        HeldValue a1 = held("a", 1, LONG_VALUE);
        HeldValue a2 = held("a", 2, "x");
        HeldValue b1 = held("b", 1, "y");
        HeldValue gone = new HeldValue("c", 2, "discarded", 1, 160, true, false, "{}", "text", "0f", null);
        List<HeldValue> all = List.of(a1, a2, b1, gone);
        write(tx -> tx.heldValues("u").add(all));

        BiConsumer<Consumer<HeldValueStore>, List<HeldValue>> leaves = (removal, left) -> {
            write(tx -> tx.heldValues("t").add(all));
            write(tx -> removal.accept(tx.heldValues("t")));
            assertThat(heldIn("t")).containsExactlyInAnyOrderElementsOf(left);
            write(tx -> tx.heldValues("t").remove(left));
        };
        leaves.accept(store -> store.remove(List.of(a1, a2)), List.of(b1, gone));
        leaves.accept(store -> store.removeColumns(Set.of(1, 9)), List.of(a2, gone));
        leaves.accept(HeldValueStore::removeUndiscarded, List.of(gone));
        leaves.accept(HeldValueStore::clear, List.of());
        leaves.accept(store -> assertThat(keep(store, "b", "b", "missing", "c")).isTrue(), List.of(b1, gone));
        leaves.accept(store -> assertThat(keep(store, "a", "b", "c")).isFalse(), all);
        leaves.accept(store -> assertThat(keep(store)).isTrue(), List.of());
        assertThat(heldIn("u")).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void aSpoolIsReadInOrderOfNumberWhateverTheSizeOfItsEntries() {
        long highest = (1L << 47) - 1;
        List<SpoolStore.Entry> entries = List.of(
                entry(0, 0, 2),
                entry(2, 0, 300 << 10),
                entry(9, 9, 5 << 20),
                entry(10, 9, 3),
                entry(11, 11, 4),
                entry(100, 100, 5),
                entry(highest, highest, 300 << 10));
        write(tx -> {
            assertThat(tx.spool("t").end()).isZero();
            IntStream.of(3, 0, 6, 1, 5, 2, 4).forEach(i -> tx.spool("t").add(entries.get(i)));
            tx.spool("t/roll").add(entry(1, 1, 2));
        });

        assertSpool("t", entries);
        check(tx -> {
            assertThat(tx.spool("t").end()).isEqualTo(highest + 1);
            assertThat(tx.spool("t").read(3).get(0).number()).isEqualTo(9);
            assertThat(tx.spool("t").read(9)).as("a page with a large entry").hasSize(1);
        });
    }

    @Test
    void spoolEntriesAreReplacedAndRemovedByNumber() {
        int large = 5 << 20;
        write(tx -> {
            IntStream.range(0, 6).forEach(i -> tx.spool("t").add(entry(i, 0, i == 2 ? large : 2)));
            tx.spool("t/roll").add(entry(1, 1, 2));
        });
        write(tx -> {
            tx.spool("t").removeHead(0, 1);
            tx.spool("t").replace(entry(2, 7, 3));
            tx.spool("t").replace(entry(3, 8, large));
            tx.spool("t").remove(5, 99);
        });
        assertSpool("t", List.of(entry(2, 7, 3), entry(3, 8, large), entry(4, 0, 2)));

        write(tx -> {
            tx.spool("t").clear();
            assertThat(tx.spool("t").end()).isZero();
            tx.spool("t").add(entry(3, 0, large + 1));
        });
        assertSpool("t", List.of(entry(3, 0, large + 1)));
        assertSpool("t/roll", List.of(entry(1, 1, 2)));
    }

    final void check(Consumer<StateTransaction> assertions) {
        try (StateTransaction tx = rival().begin(null, PATIENT)) {
            assertions.accept(tx);
        }
    }

    private List<HeldValue> heldIn(String table) {
        return read(tx -> tx.heldValues(table).page("", 1000));
    }

    private void assertSpool(String name, List<SpoolStore.Entry> expected) {
        List<SpoolStore.Entry> found = new ArrayList<>();
        check(tx -> {
            List<SpoolStore.Entry> page = tx.spool(name).read(0);
            while (found.addAll(page)) {
                page = tx.spool(name).read(found.get(found.size() - 1).number() + 1);
            }
        });
        assertThat(found)
                .map(HeldDataContract::summary)
                .isEqualTo(expected.stream().map(HeldDataContract::summary).toList());
    }

    private static String summary(SpoolStore.Entry entry) {
        return entry.number() + " " + entry.batch() + " " + entry.bytes().length + " " + Arrays.hashCode(entry.bytes());
    }

    private static boolean keep(HeldValueStore store, String... rows) {
        HeldValueStore.Retention retention = store.retain();
        Stream.of(rows).forEach(row -> retention.keep(List.of(row)));
        return retention.removeOthers();
    }

    static SpoolStore.Entry entry(long number, long batch, int size) {
        byte[] bytes = new byte[size];
        new Random(number + size).nextBytes(bytes);
        return new SpoolStore.Entry(number, batch, bytes);
    }

    protected static HeldValue held(String row, int column, @Nullable String value) {
        long size = value == null ? 0 : value.getBytes(UTF_8).length;
        return new HeldValue(
                row, column, "cause", 1, size + 160, false, false, "{\"id\":\"" + row + "\"}", "text", "", value);
    }
}
