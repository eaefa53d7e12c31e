package dev.schemahold.engine.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.object.ObjectChange;
import dev.schemahold.core.object.ObjectInput;
import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectPlan;
import dev.schemahold.core.object.ObjectPlanner;
import dev.schemahold.core.object.PlacedTable;
import dev.schemahold.core.object.WantedObject;
import dev.schemahold.core.object.WantedObjects;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.spi.sink.SinkObjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the destination what the planner of objects needs, in the same way for a sync and for a preview. */
public final class ObjectPlans {
    private static final String LACKING =
            "Replicated rows are not affected, but in this the destination differs from the source or the Pipeline";

    private final FlowSettings settings;
    private final Dialect dialect;
    private final SinkObjects sink;

    /** The server's spellings that the last plan asked for. A difference that is held is found again by every plan. */
    private Map<Spelled, Optional<Definition>> spellings = Map.of();

    private record Spelled(ObjectName name, Definition definition, List<ObservedColumn> columns) {}

    /** A plan, and what it went by. */
    public record Result(ObjectPlan plan, ObjectListing observed, List<WantedObject> wanted) {}

    public ObjectPlans(FlowSettings settings, Dialect dialect, SinkObjects sink) {
        this.settings = settings;
        this.dialect = dialect;
        this.sink = sink;
    }

    /** Whether the source's table was as this shape says when its objects were read. */
    public static boolean agrees(ObjectListing source, SourceTable shape) {
        ObjectListing.Table listed = source.tables().get(shape.name());
        return source.tables().isEmpty()
                || (listed != null
                        && shape.columns().stream()
                                .allMatch(column -> listed.columns().contains(column.name())));
    }

    /** Plans. A preview supposes the objects that its tables' own steps would make and drop. */
    public Result plan(
            List<PlacedTable> tables,
            ObjectListing source,
            ObjectLedger ledger,
            Set<String> failing,
            boolean sameDatabase,
            UnaryOperator<ObjectListing> supposing) {
        List<WantedObject> wanted =
                WantedObjects.of(settings, dialect, tables, source, surroundings(sink, source, ledger, sameDatabase));
        Map<TableName, ObservedTable> byName = tables.stream()
                .flatMap(table -> Stream.ofNullable(table.observed()))
                .collect(toMap(ObservedTable::name, table -> table, (first, second) -> first));
        Set<TableName> names = new HashSet<>(byName.keySet());
        Set<String> schemas = new HashSet<>();
        Set<ObjectName> rows = new LinkedHashSet<>();
        BiConsumer<String, ObjectName> note = (owner, name) -> {
            if (owner.isEmpty()) {
                schemas.add(name.table().schema());
            } else if (name.kind() == ObjectName.Kind.ROW && !name.name().isEmpty()) {
                rows.add(name);
            } else {
                names.add(name.table());
            }
        };
        wanted.stream()
                .filter(object -> object.status() != WantedObject.Status.LEFT_OUT)
                .forEach(object -> note.accept(object.owner(), object.name()));
        ledger.records().values().forEach(record -> note.accept(record.owner(), record.name()));
        ObjectListing observed = supposing.apply(withRows(sink.inspect(names, schemas), byName, rows));
        Map<Spelled, Optional<Definition>> asked = new HashMap<>();
        ObjectPlan plan = ObjectPlanner.plan(new ObjectInput(
                settings, dialect.objects(), tables, wanted, observed, ledger, failing, want -> {
                    SchemaObject object = requireNonNull(want.object());
                    ObservedTable table = byName.get(object.table());
                    Spelled key = new Spelled(
                            object.name(), object.definition(), table == null ? List.of() : table.columns());
                    return asked.computeIfAbsent(
                                    key,
                                    absent -> spellings
                                            .getOrDefault(key, Optional.empty())
                                            .or(() -> spell(object, table, want.schema())))
                            .orElse(null);
                }));
        spellings = asked;
        return new Result(plan, observed, wanted);
    }

    static WantedObjects.Surroundings surroundings(
            SinkObjects sink, ObjectListing source, ObjectLedger ledger, boolean sameDatabase) {
        Set<ObjectName> functions = source.objects().values().stream()
                .flatMap(object -> object.uses().stream())
                .filter(used -> used.kind() == ObjectName.Kind.FUNCTION)
                .collect(toSet());
        return new WantedObjects.Surroundings(
                ledger.carried(), functions.isEmpty() ? Set.of() : sink.functions(functions), sameDatabase);
    }

    private Optional<Definition> spell(SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        try {
            return Optional.of(sink.canonical(object, table, schema));
        } catch (Failure failure) {
            if (failure.reason() != Reason.STATEMENT_FAILED && failure.reason() != Reason.SERVER_NOT_PREPARED) {
                throw failure;
            }
            // Making it will fail alike, and say why.
            return Optional.empty();
        }
    }

    private ObjectListing withRows(ObjectListing listing, Map<TableName, ObservedTable> tables, Set<ObjectName> rows) {
        List<SchemaObject> all = new ArrayList<>(listing.objects().values());
        rows.stream().collect(groupingBy(ObjectName::table)).forEach((name, keys) -> {
            ObservedTable table = tables.get(name);
            ObjectListing.Table present = listing.tables().get(name);
            if (table != null && present != null && present.columns().containsAll(table.declaredKey())) {
                List<ObservedColumn> columns = table.columns().stream()
                        .filter(column -> present.columns().contains(column.name()))
                        .toList();
                all.addAll(sink.rows(table.withColumns(columns), keys));
            }
        });
        return listing.having(all);
    }

    /** What the status is to say of objects that are not there. */
    public List<String> warnings(Result result, ObjectListing source) {
        List<String> warnings = new ArrayList<>();
        lacking(result, source).forEach(what -> warnings.add(what + ". " + LACKING));
        if (result.wanted().stream()
                .anyMatch(object -> object.carry() != null
                        && object.object() != null
                        && object.name().kind() == ObjectName.Kind.FOREIGN_KEY)) {
            warnings.addAll(result.observed().notes());
        }
        return warnings;
    }

    private List<String> lacking(Result result, ObjectListing source) {
        List<String> warnings = new ArrayList<>(source.notes());
        if (!dialect.objects().name().isEmpty()) {
            warnings.addAll(result.plan().warnings());
            return warnings;
        }
        // Otherwise every object of a lake would have a line.
        Map<Boolean, List<WantedObject>> lacking = result.wanted().stream()
                .filter(object -> object.status() == WantedObject.Status.LEFT_OUT)
                .collect(
                        Collectors.partitioningBy(object -> object.name().kind().isComment()));
        result.plan().warnings().stream()
                .filter(warning -> warning.contains("comment"))
                .forEach(warnings::add);
        Map<String, Long> kinds = lacking.getOrDefault(false, List.of()).stream()
                .collect(groupingBy(object -> object.name().kind().noun(), TreeMap::new, Collectors.counting()));
        if (!kinds.isEmpty()) {
            warnings.add(settings.destination().name() + " takes comments and no other schema objects. Left out: "
                    + kinds.entrySet().stream()
                            .map(kind -> kind.getKey() + " (" + kind.getValue() + ")")
                            .collect(joining(", ")));
        }
        return warnings;
    }

    /** How many rows would make the change fail; zero where that cannot be known beforehand. */
    public long violations(ObjectChange change) {
        return change.violations() == null ? 0 : sink.count(change.violations(), change.schema());
    }
}
