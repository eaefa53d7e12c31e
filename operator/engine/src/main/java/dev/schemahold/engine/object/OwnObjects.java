package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.object.Obstacles;
import dev.schemahold.core.plan.Displacement;
import dev.schemahold.core.plan.KnownObjects;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.state.History;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.sink.CarriedObjects;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schema objects that a flow has made or adopted, during one lease term. Any thread may use it.
 *
 * <p>One that stands in the way of the source's rows is dropped here, and one in the way of a table's DDL by that table's job. Its record
 * stays, so that it is made again.
 */
public final class OwnObjects {

    /** Why most objects are dropped for a while. */
    public static final String IN_THE_WAY = "it was in the way of a change";

    private final LeaseTerm term;
    private final FlowSettings settings;
    private final Sink sink;
    private final Set<String> givenWay = ConcurrentHashMap.newKeySet();
    /** The keys of the objects that have given way, or may have in an earlier term. */
    private final Set<String> displaced = ConcurrentHashMap.newKeySet();

    /** By the id of a table whose job is under way, the records of the objects that it drops. */
    private final Map<String, List<ObjectRecord>> reserved = new ConcurrentHashMap<>();
    /** The flow's tables by their names in the destination, for the jobs that run on other threads. */
    private final Map<TableName, StoredFlow.Table> tables = new ConcurrentHashMap<>();

    private final Map<TableName, Lock> altering = new ConcurrentHashMap<>();
    private final AtomicLong dropped = new AtomicLong();
    private volatile State state;

    private record State(ObjectLedger ledger, KnownObjects known, CarriedObjects carried) {}

    public OwnObjects(LeaseTerm term, FlowSettings settings, Sink sink, ObjectLedger ledger) {
        this.term = term;
        this.settings = settings;
        this.sink = sink;
        state = stateOf(settings, ledger, ObjectListing.NONE);
        ledger.records().values().stream()
                .filter(ObjectRecord::isPending)
                .forEach(record -> displaced.add(record.key()));
    }

    private static State stateOf(FlowSettings settings, ObjectLedger ledger, ObjectListing source) {
        KnownObjects known = ledger.known(source);
        Set<ObjectName> keys = known.carried().stream()
                .filter(name -> name.kind() == ObjectName.Kind.FOREIGN_KEY)
                .collect(toSet());
        Set<Carry> carry = settings.destination().carry();
        boolean generated = carry.contains(Carry.DEFAULTS)
                || known.carried().stream().anyMatch(name -> name.kind() == ObjectName.Kind.GENERATED);
        return new State(
                ledger,
                known,
                new CarriedObjects(
                        carry.contains(Carry.CONSTRAINTS) || !keys.isEmpty(),
                        keys,
                        generated,
                        carry.contains(Carry.SEQUENCES)));
    }

    public KnownObjects known() {
        return state.known();
    }

    public CarriedObjects carried() {
        return state.carried();
    }

    public boolean hasAny() {
        return !ledger().records().isEmpty();
    }

    ObjectLedger ledger() {
        return state.ledger();
    }

    Sink sink() {
        return sink;
    }

    synchronized void sourceHas(ObjectListing source) {
        state = stateOf(settings, ledger(), source);
    }

    /** Commits a change to the ledger, with its history. */
    synchronized void save(UnaryOperator<ObjectLedger> change, List<HistoryEntry> history) {
        ObjectLedger changed = change.apply(ledger());
        ObjectLedger next = reserved.isEmpty()
                ? changed
                : changed.with(reserved.values().stream().flatMap(List::stream).toList());
        try (FlowTransaction tx = new FlowTransaction(term)) {
            if (!next.equals(ledger())) {
                tx.writing().save(next);
            }
            if (!history.isEmpty()) {
                tx.record(history);
                tx.changed();
            }
            tx.finish();
        }
        state = stateOf(settings, next, known().source());
    }

    /** The keys of the objects that have been dropped here since the last pass took note. */
    Set<String> givenWay() {
        return givenWay;
    }

    /** Whether an object that gave way is yet to be made again. It is then for {@link EndingReleases} to end a release. */
    public boolean lacksDisplaced() {
        return displaced.stream().anyMatch(this::isDisplaced);
    }

    boolean isDisplaced(String key) {
        ObjectRecord record = ledger().records().get(key);
        return record != null && record.isPending() && displaced.contains(key);
    }

    /** Hears of each change to a table. */
    void track(@Nullable Table before, Table after) {
        TableName was = before == null ? null : before.state().accepted().table();
        TableName name =
                after.tracked().detached() ? null : after.state().accepted().table();
        if (was != null && !was.equals(name)) {
            tables.computeIfPresent(was, (same, known) -> known.tracked().id().equals(after.id()) ? null : known);
        }
        if (name != null) {
            tables.put(name, new StoredFlow.Table(after.tracked(), after.state()));
        }
    }

    /** The input with the objects around its table, as this transaction sees them. */
    public PlanInput among(PlanInput in, TrackedTable tracked, FlowTransaction flow) {
        return new ObjectsAround(
                        settings,
                        sink.objects(),
                        ledger(),
                        term.sameDatabase(),
                        name -> flow.readingSink()
                                .objects(name)
                                .orElseGet(() -> sink.objects().inspect(Set.of(name), Set.of())),
                        name -> flow.readingSink().inspect(name, false),
                        tables::get)
                .addTo(in, tracked);
    }

    /**
     * Records that a table's job is about to drop these objects. They are neither adopted nor made until {@link #jobEnded}.
     *
     * @param decided whether a person approved the change, and with it no other statements than the displacement's
     */
    public void reserve(String table, Displacement displacement, boolean decided) {
        if (displacement.drops().isEmpty()) {
            return;
        }
        for (Displacement.Drop drop : displacement.drops()) {
            if (drop.objection() != null) {
                throw new Failure(drop.objection());
            }
        }
        ObjectRecord.Displaced how = decided
                ? ObjectRecord.Displaced.approving(displacement.remakeSql())
                : ObjectRecord.Displaced.WITH_NO_DECISION;
        synchronized (this) {
            List<ObjectRecord> records = displacement.drops().stream()
                    .flatMap(drop -> Stream.ofNullable(ledger().records().get(drop.key()))
                            .map(record -> record.pending(how, drop.grants())))
                    .toList();
            reserved.merge(
                    table,
                    records,
                    (some, more) -> Stream.concat(some.stream(), more.stream()).toList());
            records.forEach(record -> displaced.add(record.key()));
            save(ledger -> ledger, List.of());
        }
    }

    boolean isReserved(String key) {
        return reserved.values().stream()
                .flatMap(List::stream)
                .anyMatch(record -> record.key().equals(key));
    }

    /** Whether or not it was committed, the next plan finds what has become of the objects that it reserved. */
    public void jobEnded(String table) {
        if (reserved.containsKey(table)) {
            synchronized (this) {
                Optional.ofNullable(reserved.remove(table))
                        .ifPresent(records -> records.forEach(record -> givenWay.add(record.key())));
            }
        }
    }

    /** Commits the history of a drop that the destination cannot undo. */
    public void record(HistoryEntry entry) {
        save(ledger -> ledger, List.of(entry));
    }

    /** Runs DDL on a table while no other thread of the flow does. It waits no longer than for a lock of the destination's. */
    public <T> T alone(TableName table, Supplier<T> ddl) {
        Lock lock = altering.computeIfAbsent(table, name -> new ReentrantLock());
        try {
            if (!lock.tryLock(settings.destination().lockTimeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "an index or a constraint of " + table + " is being built, or the table is being altered",
                        Problem.RETRIED);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Reason.LEASE_LOST, "the flow was stopped", Problem.RESUMED, e);
        }
        try {
            return ddl.get();
        } finally {
            lock.unlock();
        }
    }

    /** How many objects have given way so far. */
    public long dropped() {
        return dropped.get();
    }

    /**
     * Drops those of its objects that caused this failure, and says whether the work is worth another try. Its transaction has ended.
     *
     * @param droppedBefore when the work began, as another job may have met the same object first
     */
    public boolean giveWay(Failure failure, long droppedBefore) {
        Optional<ConstraintConflict> conflict = ConstraintConflict.behind(failure);
        conflict.ifPresent(found -> giveWay(found, IN_THE_WAY));
        return conflict.isPresent() && dropped() > droppedBefore;
    }

    synchronized void giveWay(ConstraintConflict conflict, String why) {
        Map<ObjectName, ObjectRecord> own = ledger().byName();
        // A Pipeline's own NOT NULL is meant to keep rows back.
        Set<ObjectName> named = own.values().stream()
                .filter(record -> conflict.isWith(record.name())
                        && (record.carry() != null || record.name().kind() != ObjectName.Kind.NOT_NULL))
                .map(ObjectRecord::name)
                .collect(toSet());
        if (named.isEmpty()) {
            return;
        }
        term.requireAlive();
        ObjectListing observed = sink.objects().inspect(Set.of(conflict.table()), Set.of());
        List<SchemaObject> objects = new ArrayList<>(Obstacles.withUsers(named, observed, own.keySet()));
        List<ObjectRecord> records = objects.stream()
                .map(object -> requireNonNull(own.get(object.name()))
                        .pending(
                                ObjectRecord.Displaced.WITH_NO_DECISION,
                                object.grants().sql()))
                .toList();
        save(ledger -> ledger.with(records), List.of());
        records.forEach(record -> givenWay.add(record.key()));
        records.forEach(record -> displaced.add(record.key()));
        Map<TableName, ObservedTable> found = sink.inspect(objects.stream()
                .filter(object -> object.kind() != ObjectName.Kind.VIEW)
                .map(SchemaObject::table)
                .collect(toSet()));
        objects.removeIf(object -> object.kind().isComment());
        for (SchemaObject object : objects) {
            ObjectStep step =
                    new ObjectStep(object, null, found.get(object.table()), observed.isPartitioned(object.table()));
            List<String> sql = term.dialect().objects().statements(step);
            found.computeIfPresent(
                    object.table(), (name, table) -> term.dialect().objects().after(step, table));
            sink.objects()
                    .run(
                            List.of(step),
                            null,
                            term.flow(),
                            settings.destination().lockTimeout());
            dropped.incrementAndGet();
            record(History.ofDrop(
                    term.now(), requireNonNull(own.get(object.name())).stream(), object.name(), why, sql));
        }
    }
}
