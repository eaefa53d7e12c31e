package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.object.Dependents;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.object.Obstacles;
import dev.schemahold.core.plan.KnownObjects;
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
import dev.schemahold.spi.sink.CarriedObjects;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.Sink;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The schema objects that a flow has made or adopted, during one lease term. Any thread may use it.
 *
 * <p>One that stands in the way of the source's rows, or of a table's DDL, is dropped here. Its record stays, so that it is made again with no decision.
 */
public final class OwnObjects {

    private final LeaseTerm term;
    private final FlowSettings settings;
    private final Sink sink;
    private final Set<String> givenWay = ConcurrentHashMap.newKeySet();
    /** The keys of the objects that have given way, or may have in an earlier term. */
    private final Set<String> displaced = ConcurrentHashMap.newKeySet();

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
        ObjectLedger next = change.apply(ledger());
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

    /** Fails with a {@link ConstraintConflict} if any of its objects would stop these migrations. It comes before they take a lock. */
    public void requireWay(Supplier<List<Migration>> migrations) {
        if (ledger().records().isEmpty()) {
            return;
        }
        for (Migration migration : migrations.get()) {
            TableName table = migration.table();
            if (migration.steps().stream().anyMatch(Obstacles::mayMeet)) {
                Map<ObjectName, ObjectRecord> own = byName();
                ObjectListing observed = sink.objects().inspect(Set.of(table), Set.of());
                Set<ObjectName> blocking = observed.objects().values().stream()
                        .filter(object -> own.containsKey(object.name())
                                && migration.steps().stream()
                                        .anyMatch(step -> Obstacles.blocks(
                                                object,
                                                table,
                                                step,
                                                term.dialect().objects())))
                        .map(SchemaObject::name)
                        .collect(toSet());
                blocking.forEach(name -> requireCanComeBack(requireNonNull(own.get(name)), observed));
                if (!blocking.isEmpty()) {
                    throw new Failure(
                            Reason.DESTINATION_CHANGED,
                            table + " cannot be altered while "
                                    + blocking.iterator().next() + " is there",
                            Problem.RETRIED,
                            new ConstraintConflict(table, blocking::contains));
                }
            }
        }
    }

    /** Nothing fills a declared generated column while it lacks its expression, and getting that back takes dropping all that uses it. */
    private void requireCanComeBack(ObjectRecord record, ObjectListing observed) {
        ObjectName name = record.name();
        if (name.kind() != ObjectName.Kind.GENERATED || record.carry() != null) {
            return;
        }
        Map<ObjectName, ObjectRecord> own = byName();
        for (SchemaObject user : new Dependents(observed).of(List.of(name.as(ObjectName.Kind.COLUMN)))) {
            if (!own.containsKey(user.name()) && !user.kind().isComment()) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "the generated column " + name.name() + " would have to be made again, and " + user.name()
                                + " uses it, which the Pipeline does not declare",
                        "Declare that in the Pipeline or drop it, and try again");
            }
        }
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
        conflict.ifPresent(found -> giveWay(found, "it was in the way of a change"));
        return conflict.isPresent() && dropped() > droppedBefore;
    }

    synchronized void giveWay(ConstraintConflict conflict, String why) {
        Map<ObjectName, ObjectRecord> own = byName();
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
        Set<SchemaObject> objects = new LinkedHashSet<>(new Dependents(observed).of(named));
        named.stream()
                .map(observed.objects()::get)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(SchemaObject::kind).reversed())
                .forEach(objects::add);
        objects.removeIf(object -> !own.containsKey(object.name()));
        List<ObjectRecord> records = objects.stream()
                .map(object -> requireNonNull(own.get(object.name())).pending())
                .toList();
        save(ledger -> ledger.with(records), List.of());
        records.forEach(record -> givenWay.add(record.key()));
        records.forEach(record -> displaced.add(record.key()));
        Map<TableName, ObservedTable> tables = sink.inspect(objects.stream()
                .filter(object -> object.kind() != ObjectName.Kind.VIEW)
                .map(SchemaObject::table)
                .collect(toSet()));
        objects.removeIf(object -> object.kind().isComment());
        for (SchemaObject object : objects) {
            ObjectStep step =
                    new ObjectStep(object, null, tables.get(object.table()), observed.isPartitioned(object.table()));
            List<String> sql = term.dialect().objects().statements(step);
            tables.computeIfPresent(
                    object.table(), (name, table) -> term.dialect().objects().after(step, table));
            sink.objects()
                    .run(
                            List.of(step),
                            null,
                            term.flow(),
                            settings.destination().lockTimeout());
            dropped.incrementAndGet();
            String message = "Dropped the " + object.name().label() + " for now, as " + why;
            save(
                    ledger -> ledger,
                    List.of(History.ofTable(
                            term.now(),
                            HistoryEntry.Kind.SCHEMA_CHANGED,
                            requireNonNull(own.get(object.name())).stream(),
                            message,
                            List.of(),
                            sql)));
        }
    }

    private Map<ObjectName, ObjectRecord> byName() {
        return ledger().records().values().stream()
                .collect(toMap(ObjectRecord::name, record -> record, (first, second) -> first));
    }
}
