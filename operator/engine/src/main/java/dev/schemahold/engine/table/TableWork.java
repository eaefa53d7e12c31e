package dev.schemahold.engine.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Placement;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Rules;
import dev.schemahold.core.plan.Safeguards;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Intent;
import dev.schemahold.engine.records.Journal;
import dev.schemahold.engine.records.Notice;
import dev.schemahold.engine.records.Offset;
import dev.schemahold.engine.records.Owners;
import dev.schemahold.engine.records.Reads;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.Ledger;
import dev.schemahold.engine.rows.Spool;
import dev.schemahold.engine.rows.Writer;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A working copy of one table's {@link Delivery}, which counts only once its transaction is committed. */
public final class TableWork {
    final Context context;
    final Commit commit;
    final Tracked tracked;
    final Journal journal;
    final Ledger ledger;

    final List<Hold> holds;

    Notice incoming;
    Contract contract;
    Reads reads;

    @Nullable
    String restoreAfter;

    Offset drained;

    @Nullable
    String redacted;

    Delivery.@Nullable Sighting sighting;
    Delivery.@Nullable Standing standing;
    boolean claimed;
    boolean recovered;
    boolean rowsWait;

    /** Whether an {@link Intent} is stored, which this work's commit makes needless. */
    boolean announced;

    private final TableState start;
    private @Nullable Writer writer;

    public TableWork(Commit commit, Tracked tracked, Delivery delivery) {
        this.commit = commit;
        this.tracked = tracked;
        context = commit.context();
        start = delivery.state();
        journal = new Journal(context.clock(), tracked.stream().toString());
        ledger = new Ledger(commit::reading, tracked.id(), start.parked());

        holds = new ArrayList<>(start.holds());
        incoming = start.incoming();
        contract = start.contract();
        reads = start.reads();

        restoreAfter = start.restoreAfter();
        drained = start.drained();
        redacted = start.redacted();
        sighting = delivery.sighting();
        standing = delivery.standing();
        claimed = delivery.claimed();
        recovered = delivery.recovered();
        rowsWait = delivery.rowsWait();
    }

    StreamSettings stream() {
        return tracked.streamIn(context.settings().source()).orElseThrow();
    }

    Rules rules() {
        return new Rules(stream(), context.settings().destination(), context.dialect());
    }

    Instant now() {
        return context.clock().instant();
    }

    boolean flows() {
        return standing != null && standing.routes() != null;
    }

    boolean held() {
        return standing != null && standing.plan().state() == Plan.State.HELD;
    }

    /** Whether it is gone at the source, in a shape that no decision can bring the destination to. */
    boolean stranded() {
        return held()
                && incoming.news().gone()
                && requireNonNull(standing).plan().findings().isEmpty();
    }

    Routes routes() {
        return requireNonNull(requireNonNull(standing).routes());
    }

    Safeguards safeguards() {
        return requireNonNullElse(contract.safeguards(), Safeguards.NONE);
    }

    /** The columns that only the destination has, apart from those whose values someone has agreed to lose. */
    List<Column> ownColumns(Writer of) {
        return of.ownColumns().stream()
                .filter(column -> !safeguards().givenUp().contains(column.name()))
                .toList();
    }

    Spool spool() {
        return Spool.of(commit.reading(), tracked.id());
    }

    /** The next few entries, up to the spool's end. */
    List<Spool.Item> queued(Offset from) {
        return spool().read(from).stream()
                .filter(item -> item.end().entries() <= tracked.spooled().entries())
                .toList();
    }

    boolean hasBacklog() {
        return drained.entries() < tracked.spooled().entries();
    }

    Writer writer(Routes routes) {
        noteChanges();
        writer = Writer.of(commit.writingSink(), routes, context.dialect(), ledger, now());
        return writer;
    }

    private void noteChanges() {
        if (writer != null && writer.changed()) {
            commit.changed();
        }
    }

    /** Fails if the migration would rename the table to a name that another has, which no later attempt could mend. */
    void requireFreeName(Migration migration) {
        for (Step step : migration.steps()) {
            if (step instanceof Step.RenameTable rename
                    && !rename.to()
                            .toString()
                            .equalsIgnoreCase(migration.table().toString())
                    && commit.readingSink().inspect(rename.to(), false) != null) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        rename.to()
                                + " already exists in the destination. Release the hold that renames or drops that one, or drop or rename it yourself. If the two"
                                + " traded names, give this table a stream with a spare name as its table, release both holds,"
                                + " and take the spare name away again");
            }
        }
    }

    void migrate(Migration migration) {
        commit.writingSink().migrate(migration);
        commit.changed();
    }

    void replace(Hold hold) {
        holds.replaceAll(other -> other.name().equals(hold.name()) ? hold : other);
    }

    void clearLedger() {
        if (!ledger.isEmpty()) {
            commit.writing();
            ledger.clear();
        }
    }

    /** Has every parked row fitted again. */
    void restoreAll() {
        restoreAfter = ledger.isEmpty() ? null : "";
    }

    /** Gives up what is queued. The table goes on from the source's latest shape. */
    void skipSpool(News news) {
        if (hasBacklog()) {
            Spool.of(commit.writing(), tracked.id()).remove(drained, tracked.spooled());
        }
        drained = tracked.spooled();
        incoming = tracked.notice(news);
        rowsWait = false;
    }

    TableState state() {
        return new TableState(
                incoming, contract, List.copyOf(holds), reads, ledger.tally(), restoreAfter, drained, redacted);
    }

    boolean untouched() {
        return commit.isEmpty() && untouchedState();
    }

    boolean untouchedState() {
        return state().equals(start) && journal.entries().isEmpty();
    }

    Delivery delivery() {
        return new Delivery(state(), sighting, standing, claimed, recovered, rowsWait);
    }

    /** Brings the holds in line with what was written, and writes the state. The caller then commits. */
    public Delivery save() {
        Reviewer.conclude(this);

        if (announced) {
            commit.writing().tx().removeDdlIntent(tracked.id());
        }
        if (!tracked.detached()
                && (!Objects.equals(contract.table(), start.contract().table())
                        || (!claimed && contract.established()))) {
            TableName table = contract.table();
            if (table == null || !Owners.check(commit.reading(), tracked.id(), table)) {
                Owners.claim(commit.writing(), tracked.id(), table);
            }
            claimed = true;
        }
        Delivery delivery = delivery();
        TableState state = delivery.state();
        if (!state.equals(start)) {
            commit.writing().save(tracked.id(), state);
            if (!ledger.isEmpty()
                    && (start.parked().entries() == 0
                            || !contract.equals(start.contract())
                            || !holds.equals(start.holds()))) {
                nameColumns();
            }
            if (contract.key().equals(start.contract().key())
                    && !keyNames(contract).equals(keyNames(start.contract()))) {
                ledger.renameKey(keyNames(contract), context.dialect());
            }
        }
        commit.record(journal);
        noteChanges();
        return delivery;
    }

    private static List<String> keyNames(Contract of) {
        return of.key().stream()
                .flatMap(id -> of.bindings().stream().filter(binding -> binding.id() == id))
                .map(TableWork::name)
                .toList();
    }

    private static String name(Binding binding) {
        Placement place = binding.place();
        return place == null ? binding.seen().column().name() : place.name();
    }

    /** Gives the view of held cells its names. */
    private void nameColumns() {
        TableName table = contract.table();
        if (table == null) {
            return;
        }
        List<StateTransaction.ColumnName> rows = new ArrayList<>();
        for (Binding binding : contract.bindings()) {
            String hold = holds.stream()
                    .filter(other -> other.state().isOpen() && other.finding().column() == binding.id())
                    .map(Hold::name)
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            rows.add(new StateTransaction.ColumnName(
                    context.flow(), tracked.id(), binding.id(), table, name(binding), hold));
        }
        commit.writing().tx().saveColumnNames(rows);
    }
}
