package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Digests;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.engine.spool.DeferredRows;
import dev.schemahold.engine.spool.ParkedMessages;
import dev.schemahold.engine.spool.Spool;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.write.Masker;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.engine.write.RowWrites;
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

    private final TableTransaction tx;
    private final StreamSettings stream;
    /** What the cells of the entries that are being redacted still need. */
    private List<ColumnPolicy> needed = List.of();

    private SchemaEvent incoming;
    private long growth;
    private boolean replaced;

    private RedactJob(TableTransaction tx) {
        this.tx = tx;
        stream = tx.stream();
        incoming = tx.state().incoming();
    }

    static boolean isDue(Table table) {
        return !Objects.equals(masks(table), table.state().redacted());
    }

    /** Redacts queued changes and drops held values, though the table is held or stopped. */
    static void run(TableTransaction tx) {
        RedactJob job = new RedactJob(tx);
        String masks = masks(tx.table());
        if (masks != null) {
            if (tx.state().drained().entries() > 0) {
                tx.flow().writing().tx().eraseDelivered();
            }
            job.queued();
            job.waiting();
        }
        // Dropping held values may take a batch into a staged sink, and one that is given up does not undo the spool.
        boolean spoolFirst =
                job.replaced && tx.term().staged() && !tx.parkedValues().isEmpty();
        Set<Integer> purged = masks == null || spoolFirst ? Set.of() : job.held();
        tx.apply(new TableEvent.Redacted(spoolFirst ? tx.state().redacted() : masks, job.incoming, job.growth, purged));
    }

    /** Differs whenever there may be more to do. */
    private static @Nullable String masks(Table table) {
        Set<String> names = HiddenNames.withIncluded(requireNonNull(table.stream()));
        return names.isEmpty()
                ? null
                : Digests.of(
                        8,
                        List.of(
                                names.toString(),
                                table.tracked().columnPolicies().toString(),
                                Boolean.toString(awaitsPlan(table))));
    }

    /** Whether it may be long until a plan takes up the mask, and drops the held values itself. */
    private static boolean awaitsPlan(Table table) {
        return table.state().tableHold().isPresent() || table.phase() instanceof Phase.Stopped;
    }

    /** A suspect is left alone: what is stored of it was read before there was any doubt. */
    private ColumnPolicy columnPolicy(SourceColumn column) {
        return ColumnPolicy.declared(stream, column, tx.table().tracked().nameHistory());
    }

    /** The columns whose held values are to go. */
    private Set<Integer> held() {
        if (tx.parkedValues().isEmpty() || !awaitsPlan(tx.table())) {
            return Set.of();
        }
        List<ColumnMapping> hidden = tx.state().accepted().mappings().stream()
                .filter(mapping -> mapping.seen().columnPolicy().isEmpty())
                .filter(mapping -> incoming.shape()
                        .column(mapping.sourceId())
                        .map(this::columnPolicy)
                        .filter(ColumnPolicy::hides)
                        .isPresent())
                .toList();
        incoming =
                incoming.rewriting(hidden.stream().map(ColumnMapping::sourceId).collect(toSet()));
        return hidden.stream().map(ColumnMapping::id).collect(toSet());
    }

    /** After a migration that removes values, some of which may be hidden ones, keeps the table's history from showing them. */
    static void erase(TableTransaction tx, Migration migration) {
        if (!HiddenNames.withIncluded(tx.stream()).isEmpty()
                && migration.steps().stream()
                        .anyMatch(step -> step instanceof Step.DropColumn || step instanceof Step.Truncate)) {
            tx.term().sinkRecords().erase(tx.flow().writingSink(), migration.table());
        }
    }

    /** Removes all that is held of these columns, also in rows that were taken out of the table. */
    static void purgeHeld(TableTransaction tx, Set<Integer> columns) {
        if (columns.isEmpty() || tx.parkedValues().isEmpty()) {
            return;
        }
        AcceptedSchema accepted = tx.state().accepted();
        tx.flow().writing();
        tx.parkedValues().purge(columns);
        tx.parkedValues()
                .purgeSinkOnly(accepted.mappings().stream()
                        .filter(mapping -> columns.contains(mapping.id())
                                && (mapping.status() == ColumnMapping.Status.EXCLUDED
                                        || mapping.seen().masked()
                                        || isHidden(tx, mapping)))
                        .flatMap(mapping -> mapping.columns().stream())
                        .toList());
        if (accepted.key().isEmpty()) {
            RowIdentity.WholeRow.refile(tx.parkedValues());
        }
    }

    /** Behind a table hold, the accepted schema has yet to hear of a mask or an exclusion. */
    private static boolean isHidden(TableTransaction tx, ColumnMapping mapping) {
        return tx.table().stream() != null
                && ColumnPolicy.declared(
                                tx.stream(),
                                tx.state()
                                        .incoming()
                                        .shape()
                                        .column(mapping.sourceId())
                                        .orElseGet(() -> new SourceColumn(
                                                mapping.sourceId(),
                                                mapping.seen().name(),
                                                mapping.seen().type(),
                                                true)),
                                tx.table().tracked().nameHistory())
                        .hides();
    }

    private void queued() {
        if (tx.table().tracked().spooled().changes() == tx.state().drained().changes()) {
            return;
        }
        needed = lacking(incoming);
        incoming = under(incoming, needed);
        SpoolOffset at = tx.state().drained();

        while (at.entries() < tx.table().tracked().spooled().entries()) {
            tx.term().requireAlive();
            for (Spool.Item item : tx.queued(at)) {
                SpoolEntry entry = redact(item.entry());
                if (needed.stream().anyMatch(ColumnPolicy::hides)) {
                    replaced = true;
                    growth += Spool.of(tx.flow().writing(), tx.table().tracked().id())
                                    .replace(item, entry)
                            - item.end().minus(at).bytes();
                }
                at = item.end();
            }
        }
    }

    private void waiting() {
        if (stream.source().hasOnlyLog() && !HiddenNames.withIncluded(stream).isEmpty()) {
            new ParkedMessages(tx.flow()::writing, tx.table().tracked().id()).keepOnlyPlaces();
        }
        if (stream.source().pushed()) {

            DeferredRows.ofVersion(tx.flow()::writing, tx.table().tracked().id())
                    .replaceAll(this::redact);
            DeferredRows.ofRepeats(tx.flow()::writing, tx.table().tracked().id())
                    .replaceAll(this::redact);
            DeferredRows.ofMissingKeys(tx.flow()::writing, tx.table().tracked().id())
                    .replaceAll(this::redact);
        }
    }

    /** Takes entries in order. */
    private SpoolEntry redact(SpoolEntry entry) {
        if (entry instanceof SpoolEntry.Schema schema) {
            needed = lacking(schema.schemaEvent());
            return new SpoolEntry.Schema(under(schema.schemaEvent(), needed), schema.txId());
        }
        if (entry instanceof SpoolEntry.Changes rows) {
            Masker masker = new Masker(needed);
            return new SpoolEntry.Changes(
                    rows.txIds(),
                    rows.changes().stream().map(change -> change.map(masker)).toList());
        }
        return entry;
    }

    /** For each column, what its cells still need. */
    private List<ColumnPolicy> lacking(SchemaEvent schemaEvent) {
        List<SourceColumn> columns = schemaEvent.shape().columns();
        return IntStream.range(0, columns.size())
                .mapToObj(i -> schemaEvent.columnPolicies().get(i).isEmpty()
                        ? columnPolicy(columns.get(i))
                        : new ColumnPolicy(false, null))
                .toList();
    }

    /** The columns count as rewritten, so that they are read again even if the Pipeline changes back. */
    private static SchemaEvent under(SchemaEvent schemaEvent, List<ColumnPolicy> lacking) {
        List<String> labels = new ArrayList<>(schemaEvent.columnPolicies());
        Set<Integer> columns = new TreeSet<>();
        for (int i = 0; i < lacking.size(); i++) {
            if (lacking.get(i).hides()) {
                labels.set(i, lacking.get(i).label());
                columns.add(schemaEvent.shape().columns().get(i).id());
            }
        }
        return new SchemaEvent(schemaEvent.shape(), labels, schemaEvent.sourceChanges()).rewriting(columns);
    }

    /**
     * Masks in place what a keyed table has in those of these columns that are masked. Reading them again would not reach
     * a row that the source no longer has.
     */
    static void maskRows(TableTransaction tx, PlanInput after, Set<Integer> mappings) {
        if (mappings.isEmpty() || after.observed() == null) {
            return;
        }
        if (after.desired().masked()) {
            tx.term()
                    .sinkRecords()
                    .erase(tx.flow().writingSink(), after.observed().name());
        }
        if (after.accepted().key().isEmpty()) {
            return;
        }
        RowLayout layout = RowLayout.of(after, Set.of());
        for (CellMapping mapping : layout.cells()) {
            after.desired()
                    .source()
                    .column(mapping.sourceId())
                    .filter(column -> mappings.contains(mapping.id()))
                    .map(column -> ColumnPolicy.of(
                            tx.stream(), column, tx.table().tracked().nameHistory()))
                    .filter(columnPolicy -> columnPolicy.mask() != null)
                    .ifPresent(columnPolicy -> mask(tx, layout, mapping, new Masker(List.of(columnPolicy))));
        }
    }

    private static void mask(TableTransaction tx, RowLayout layout, CellMapping mapping, Masker masker) {
        List<Column> key = layout.key().stream().map(CellMapping::column).toList();
        int cell = key.size();
        Target target = new Target(
                layout.table(),
                Stream.concat(key.stream(), Stream.of(mapping.column())).toList(),
                cell);
        ValueFit fit = mapping.fit(tx.term().dialect(), mapping.from());
        SinkTransaction sink = tx.flow().writingSink();
        RowWrites writes = new RowWrites(sink, layout, tx.now());
        sink.scan(target, page -> {
            tx.term().requireAlive();
            writes.patch(
                    target,
                    page.stream()
                            .filter(row -> !row.isNull(cell))
                            .map(row -> new RowBuilder(cell + 1)
                                    .addAll(row.first(cell))
                                    .add(fit.fit(masker.apply(row.select(new int[] {cell}))
                                            .required(0)))
                                    .build())
                            .toList());
        });
        tx.flow().changed();
    }
}
