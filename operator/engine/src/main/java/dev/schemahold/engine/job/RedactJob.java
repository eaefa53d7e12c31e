package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Digests;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.engine.records.Notice;
import dev.schemahold.engine.records.Offset;
import dev.schemahold.engine.rows.BagIds;
import dev.schemahold.engine.rows.Screen;
import dev.schemahold.engine.rows.Spool;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.WaitingRows;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings what was stored in clear under a mask or an exclusion that came later. */
final class RedactJob {
    private static final int PAGE_ROWS = 1000;

    private final TableTransaction tx;
    private final StreamSettings stream;
    /** What the cells of the entries that are being redacted still need. */
    private List<Treatment> needed = List.of();

    private Notice incoming;
    private long growth;

    private RedactJob(TableTransaction tx) {
        this.tx = tx;
        stream = tx.stream();
        incoming = tx.state().incoming();
    }

    static boolean isDue(Table table) {
        return !Objects.equals(masks(table), table.state().redacted());
    }

    /** Redacts queued changes and drops held values, though the table is held or stopped. Says whether that wrote anything. */
    static boolean run(TableTransaction tx) {
        if (!isDue(tx.table())) {
            return false;
        }
        RedactJob job = new RedactJob(tx);
        String masks = masks(tx.table());
        Set<Integer> purged = masks == null ? Set.of() : job.held();
        if (masks != null) {
            job.queued();
            job.waiting();
        }
        tx.apply(new TableEvent.Redacted(masks, job.incoming, job.growth, purged));
        return !tx.flow().isEmpty();
    }

    /** Differs whenever there may be more to do. */
    private static @Nullable String masks(Table table) {
        Set<String> names = Pins.sensitiveIn(requireNonNull(table.stream()));
        return names.isEmpty()
                ? null
                : Digests.of(
                        8,
                        List.of(
                                names.toString(),
                                table.tracked().treatments().toString(),
                                Boolean.toString(awaitsPlan(table))));
    }

    /** Whether it may be long until a plan takes up the mask, and drops the held values itself. */
    private static boolean awaitsPlan(Table table) {
        return table.state().tableHold().isPresent() || table.phase() instanceof Phase.Stopped;
    }

    /** A suspect is left alone: what is stored of it was read before there was any doubt. */
    private Treatment treatment(SourceColumn column) {
        return Treatment.declared(stream, column, tx.table().tracked().pins());
    }

    /** The columns whose held values are to go. */
    private Set<Integer> held() {
        if (tx.ledger().isEmpty() || !awaitsPlan(tx.table())) {
            return Set.of();
        }
        List<Binding> hidden = tx.state().contract().bindings().stream()
                .filter(binding -> binding.seen().treatment().isEmpty())
                .filter(binding -> incoming.shape()
                        .column(binding.sourceId())
                        .map(this::treatment)
                        .filter(Treatment::hides)
                        .isPresent())
                .toList();
        incoming = rewritten(incoming, hidden.stream().map(Binding::sourceId).collect(toSet()));
        return hidden.stream().map(Binding::id).collect(toSet());
    }

    /** Removes all that is held of these columns, also in rows that were taken out of the table. */
    static void purgeHeld(TableTransaction tx, Set<Integer> columns) {
        if (columns.isEmpty() || tx.ledger().isEmpty()) {
            return;
        }
        Contract contract = tx.state().contract();
        tx.flow().writing();
        tx.ledger().purge(columns);
        tx.ledger()
                .purgeExtras(contract.bindings().stream()
                        .filter(binding -> columns.contains(binding.id())
                                && (binding.status() == Binding.Status.EXCLUDED
                                        || binding.seen().masked()))
                        .flatMap(binding -> binding.columns().stream())
                        .toList());
        if (contract.key().isEmpty()) {
            BagIds.renew(tx.ledger());
        }
    }

    private void queued() {
        if (tx.table().tracked().spooled().changes() == tx.state().drained().changes()) {
            return;
        }
        needed = lacking(incoming);
        incoming = under(incoming, needed);
        Offset at = tx.state().drained();

        while (at.entries() < tx.table().tracked().spooled().entries()) {
            tx.term().requireAlive();
            for (Spool.Item item : tx.queued(at)) {
                SpoolEntry entry = redact(item.entry());
                if (needed.stream().anyMatch(Treatment::hides)) {
                    growth += Spool.of(tx.flow().writing(), tx.table().tracked().id())
                                    .replace(item, entry)
                            - item.end().minus(at).bytes();
                }
                at = item.end();
            }
        }
    }

    private void waiting() {
        if (stream.source().pushed()) {

            WaitingRows.ofVersion(tx.flow()::writing, tx.table().tracked().id()).replaceAll(this::redact);
            WaitingRows.ofRepeats(tx.flow()::writing, tx.table().tracked().id()).replaceAll(this::redact);
        }
    }

    /** Takes entries in order. */
    private SpoolEntry redact(SpoolEntry entry) {
        if (entry instanceof SpoolEntry.Told told) {
            needed = lacking(told.notice());
            return new SpoolEntry.Told(under(told.notice(), needed), told.stamp());
        }
        if (entry instanceof SpoolEntry.Changes rows) {
            Screen screen = new Screen(needed);
            return new SpoolEntry.Changes(
                    rows.stamps(),
                    rows.changes().stream().map(change -> change.map(screen)).toList());
        }
        return entry;
    }

    /** For each column, what its cells still need. */
    private List<Treatment> lacking(Notice notice) {
        List<SourceColumn> columns = notice.shape().columns();
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        notice.treatments().get(i).isEmpty() ? treatment(columns.get(i)) : new Treatment(false, null))
                .toList();
    }

    /** The columns count as rewritten, so that they are read again even if the Pipeline changes back. */
    private static Notice under(Notice notice, List<Treatment> lacking) {
        List<String> labels = new ArrayList<>(notice.treatments());
        Set<Integer> columns = new TreeSet<>();
        for (int i = 0; i < lacking.size(); i++) {
            if (lacking.get(i).hides()) {
                labels.set(i, lacking.get(i).label());
                columns.add(notice.shape().columns().get(i).id());
            }
        }
        return rewritten(new Notice(notice.shape(), labels, notice.news()), columns);
    }

    private static Notice rewritten(Notice notice, Set<Integer> columns) {
        News news = notice.news();
        return notice.with(
                news.then(new News(columns, Set.of(), List.of(), News.Removal.NONE, false, false, news.gone())));
    }

    /**
     * Masks in place what a keyed table has in those of these columns that are masked. Reading them again would not reach
     * a row that the source no longer has.
     */
    static void maskRows(TableTransaction tx, Situation after, Set<Integer> bindings) {
        if (bindings.isEmpty()
                || after.observed() == null
                || after.contract().key().isEmpty()) {
            return;
        }
        Routes routes = Routes.of(after, Set.of());
        for (Route route : routes.routes()) {
            after.desired()
                    .source()
                    .column(route.sourceId())
                    .filter(column -> bindings.contains(route.id()))
                    .map(column -> Treatment.of(
                            tx.stream(), column, tx.table().tracked().pins()))
                    .filter(treatment -> treatment.mask() != null)
                    .ifPresent(treatment -> mask(tx, routes, route, new Screen(List.of(treatment))));
        }
    }

    private static void mask(TableTransaction tx, Routes routes, Route route, Screen screen) {
        List<Column> key = routes.key().stream().map(Route::column).toList();
        int cell = key.size();
        Target target = new Target(
                routes.table(),
                Stream.concat(key.stream(), Stream.of(route.column())).toList(),
                cell);
        ValueFit fit = route.fit(tx.term().dialect(), route.from());
        SinkTransaction sink = tx.flow().writingSink();
        List<Row> page = sink.read(target, Query.all().page(key, List.of(), PAGE_ROWS));
        while (!page.isEmpty()) {
            tx.term().requireAlive();
            sink.patch(
                    target,
                    page.stream()
                            .filter(row -> !row.isNull(cell))
                            .map(row -> new RowBuilder(cell + 1)
                                    .addAll(row.first(cell))
                                    .add(fit.fit(screen.apply(row.select(new int[] {cell}))
                                            .required(0)))
                                    .build())
                            .toList());
            List<String> last = IntStream.range(0, cell)
                    .mapToObj(page.get(page.size() - 1)::required)
                    .toList();
            page = sink.read(target, Query.all().page(key, last, PAGE_ROWS));
        }
        tx.flow().changed();
    }
}
