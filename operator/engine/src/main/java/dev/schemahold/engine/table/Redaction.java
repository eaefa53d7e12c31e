package dev.schemahold.engine.table;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Digests;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.plan.Binding;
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
import dev.schemahold.engine.rows.Screen;
import dev.schemahold.engine.rows.Spool;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.WaitingRows;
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
final class Redaction {
    private static final int PAGE_ROWS = 1000;

    private final TableWork work;
    private final StreamSettings stream;
    /** What the cells of the entries that are being redacted still need. */
    private List<Treatment> needed = List.of();

    private Redaction(TableWork work) {
        this.work = work;
        stream = work.stream();
    }

    /**
     * Redacts queued changes and drops parked values, at once even though the table is held. Returns whether that wrote
     * anything. The job then ends, as no DDL may follow a write in some destinations.
     */
    static boolean ofPending(TableWork work) {
        Redaction redaction = new Redaction(work);
        String wanted = redaction.name();
        if (Objects.equals(wanted, work.redacted)) {
            return false;
        }
        work.redacted = wanted;
        if (wanted != null) {
            redaction.parked();
            redaction.queued();
            redaction.waiting();
        }
        return !work.commit.isEmpty();
    }

    /** Does the same after a review, which may have held the table for the mask itself. */
    static void afterReview(TableWork work) {
        if (work.held() && ofPending(work)) {
            work.standing = null;
        }
    }

    private @Nullable String name() {
        Set<String> names = Pins.sensitiveIn(stream);
        return names.isEmpty()
                ? null
                : Digests.of(
                        8,
                        List.of(
                                names.toString(),
                                work.tracked.treatments().toString(),
                                Boolean.toString(work.state().tableHold().isPresent())));
    }

    /** A suspect is left alone: what is stored of it was read before there was any doubt. */
    private Treatment treatment(SourceColumn column) {
        return Treatment.declared(stream, column, work.tracked.pins());
    }

    private void parked() {
        if (work.ledger.isEmpty() || work.state().tableHold().isEmpty()) {
            return;
        }
        List<Binding> hidden = work.contract.bindings().stream()
                .filter(binding -> binding.seen().treatment().isEmpty())
                .filter(binding -> work.incoming
                        .shape()
                        .column(binding.sourceId())
                        .map(this::treatment)
                        .filter(Treatment::hides)
                        .isPresent())
                .toList();
        if (!hidden.isEmpty()) {
            Followups.purge(work, hidden.stream().map(Binding::id).collect(toSet()));
            work.incoming = rewritten(
                    work.incoming, hidden.stream().map(Binding::sourceId).collect(toSet()));
        }
    }

    private void queued() {
        if (work.tracked.spooled().changes() == work.drained.changes()) {
            return;
        }
        needed = lacking(work.incoming);
        work.incoming = under(work.incoming, needed);
        Offset at = work.drained;
        long growth = 0;
        while (at.entries() < work.tracked.spooled().entries()) {
            work.context.requireAlive();
            for (Spool.Item item : work.queued(at)) {
                SpoolEntry entry = redact(item.entry());
                if (needed.stream().anyMatch(Treatment::hides)) {
                    growth += Spool.of(work.commit.writing(), work.tracked.id()).replace(item, entry)
                            - item.end().minus(at).bytes();
                }
                at = item.end();
            }
        }
        // The spool's end is not this job's to move, so the distance to it is put right from this side.
        work.drained = new Offset(work.drained.entries(), work.drained.changes(), work.drained.bytes() - growth);
    }

    private void waiting() {
        if (stream.mode().pushed()) {

            WaitingRows.ofVersion(work.commit::writing, work.tracked.id()).replaceAll(this::redact);
            WaitingRows.ofRepeats(work.commit::writing, work.tracked.id()).replaceAll(this::redact);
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
    static void ofDelivered(TableWork work, Situation after, Set<Integer> bindings) {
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
                    .map(column -> Treatment.of(work.stream(), column, work.tracked.pins()))
                    .filter(treatment -> treatment.mask() != null)
                    .ifPresent(treatment -> mask(work, routes, route, new Screen(List.of(treatment))));
        }
    }

    private static void mask(TableWork work, Routes routes, Route route, Screen screen) {
        List<Column> key = routes.key().stream().map(Route::column).toList();
        int cell = key.size();
        Target target = new Target(
                routes.table(),
                Stream.concat(key.stream(), Stream.of(route.column())).toList(),
                cell);
        ValueFit fit = route.fit(work.context.dialect(), route.from());
        SinkTransaction tx = work.commit.writingSink();
        List<Row> page = tx.read(target, Query.all().page(key, List.of(), PAGE_ROWS));
        while (!page.isEmpty()) {
            work.context.requireAlive();
            tx.patch(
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
            page = tx.read(target, Query.all().page(key, last, PAGE_ROWS));
        }
        work.commit.changed();
    }
}
