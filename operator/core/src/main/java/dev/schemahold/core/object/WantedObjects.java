package dev.schemahold.core.object;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.plan.KnownObjects;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.Declaration;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the objects that a Pipeline declares and carries. A declared one takes the place of a carried one of its name. */
public final class WantedObjects {

    private final FlowSettings settings;
    private final Dialect dialect;
    private final Map<TableName, PlacedTable> tables = new LinkedHashMap<>();
    private final ObjectListing source;
    private final Surroundings around;
    private final Set<ObjectName> usedByNewTables = new HashSet<>();
    private final Set<ObjectName> usedByTables = new HashSet<>();
    private final Map<ObjectName, WantedObject> wanted = new LinkedHashMap<>();

    /**
     * What else decides what is wanted.
     *
     * @param carried see {@link ObjectLedger}
     * @param functions those that the source's objects use and the destination has
     * @param sameDatabase whether the source's own views and sequences are in the destination
     */
    public record Surroundings(Set<Carry> carried, Set<ObjectName> functions, boolean sameDatabase) {}

    private WantedObjects(
            FlowSettings settings,
            Dialect dialect,
            List<PlacedTable> placed,
            ObjectListing source,
            Surroundings around) {
        this.settings = settings;
        this.dialect = dialect;
        this.source = source;
        this.around = around;
        placed.stream()
                .filter(table -> table.state() != PlacedTable.State.GONE)
                .forEach(table -> tables.put(table.source().name(), table));
    }

    public static List<WantedObject> of(
            FlowSettings settings,
            Dialect dialect,
            List<PlacedTable> tables,
            ObjectListing source,
            Surroundings around) {
        WantedObjects all = new WantedObjects(settings, dialect, tables, source, around);
        all.carry();
        all.tables.values().stream()
                .filter(table -> table.state() != PlacedTable.State.UNSETTLED)
                .sorted(Comparator.comparing(table -> table.source().name().toString()))
                .forEach(all::declare);
        settings.source().objects().declared().forEach(object -> all.add(object, WantedObject.Origin.DECLARED));
        return List.copyOf(all.wanted.values());
    }

    /** Whether these settings ask for any object. */
    public static boolean areAskedFor(FlowSettings settings, Dialect dialect) {
        return !settings.destination().carry().isEmpty()
                || !settings.source().objects().declared().isEmpty()
                || settings.source().streams().stream()
                        .anyMatch(stream -> !stream.declarations().isEmpty()
                                || (KnownObjects.takesNotNull(dialect)
                                        && stream.columns().stream()
                                                .anyMatch(column ->
                                                        column.nullable() != null || column.defaultValue() != null)));
    }

    private void carry() {
        for (SchemaObject object : source.objects().values()) {
            PlacedTable table = tables.get(object.table());
            if (table != null) {
                usedByTables.addAll(object.uses());
                usedByNewTables.addAll(table.isNew() ? object.uses() : Set.of());
            }
        }
        for (SchemaObject object : source.objects().values()) {
            if (object.usable() && settings.destination().carry().contains(Carry.of(object)) && belongsToFlow(object)) {
                add(object, WantedObject.Origin.CARRIED);
            }
        }
    }

    private boolean belongsToFlow(SchemaObject object) {
        PlacedTable table = tables.get(object.table());
        if (table != null) {
            // A view that is a stream arrives as a table.
            return table.state() != PlacedTable.State.UNSETTLED
                    && !source.objects().containsKey(ObjectName.of(ObjectName.Kind.VIEW, object.table()))
                    && (object.kind() != ObjectName.Kind.KEY_NAME || keepsKeyName(table));
        }
        ObjectName sequence = ObjectName.of(ObjectName.Kind.SEQUENCE, object.table());
        SchemaObject view = source.objects().get(sequence.as(ObjectName.Kind.VIEW));
        SchemaObject owner = source.objects().get(sequence.as(ObjectName.Kind.SEQUENCE_OWNER));
        if (around.sameDatabase() && relocated(object.table()).equals(object.table())) {
            return false;
        } else if (view != null) {
            Set<TableName> read = namesUnder(view);
            return (read.isEmpty() || read.stream().anyMatch(tables::containsKey))
                    && (object.equals(view) || settings.destination().carry().contains(Carry.VIEWS));
        }
        return source.objects().containsKey(sequence)
                && settings.destination().carry().contains(Carry.SEQUENCES)
                && (owner == null
                        || usedByTables.contains(sequence)
                        || owner.uses().stream().anyMatch(used -> tables.containsKey(used.table())));
    }

    private boolean keepsKeyName(PlacedTable table) {
        return sharesDialect()
                && table.stream().key().isEmpty()
                && !table.table().key().isEmpty()
                && table.table().name().name().equals(table.source().name().name());
    }

    private void declare(PlacedTable table) {
        TableName name = table.source().name();
        boolean exact = table.stream().name().exact() != null;
        for (ColumnSettings column :
                KnownObjects.takesNotNull(dialect) ? table.stream().columns() : List.<ColumnSettings>of()) {
            ObjectName of = ObjectName.column(name, column.name());
            if (table.names().find(column.name(), table.source()).isEmpty()) {
                continue;
            }
            if (column.defaultValue() != null) {
                add(
                        new SchemaObject(
                                of.as(ObjectName.Kind.DEFAULT),
                                new Definition.Default(null, column.defaultValue()),
                                Set.of(of)),
                        WantedObject.Origin.COLUMN_SETTING);
            }
            if (column.nullable() != null) {
                WantedObject notNull = place(
                        new SchemaObject(of.as(ObjectName.Kind.NOT_NULL), new Definition.NotNull(), Set.of(of)),
                        WantedObject.Origin.COLUMN_SETTING);
                put(column.nullable() ? absent(notNull) : notNull, table);
            }
        }
        for (Declaration declared : table.stream().declarations()) {
            if (exact
                    || declared.columns().stream()
                            .allMatch(column ->
                                    table.names().find(column, table.source()).isPresent())) {
                add(declared.on(name, usesOf(declared, table)), WantedObject.Origin.DECLARED);
            }
        }
    }

    /** Its columns, or the index or constraint that it is a comment on. */
    private static Set<ObjectName> usesOf(Declaration declared, PlacedTable table) {
        TableName name = table.source().name();
        if (declared.kind() == ObjectName.Kind.INDEX_COMMENT || declared.kind() == ObjectName.Kind.CONSTRAINT_COMMENT) {
            return table.stream().declarations().stream()
                    .filter(other -> other.name().equals(declared.name())
                            && !other.kind().isComment()
                            && !other.kind().isOfColumn())
                    .map(other -> new ObjectName(other.kind(), name, other.name()))
                    .collect(toSet());
        }
        return declared.columns().stream()
                .map(column -> ObjectName.column(name, column))
                .collect(toSet());
    }

    /** The same name, under which the destination is to have nothing. */
    private static WantedObject absent(WantedObject of) {
        return new WantedObject(
                of.key(),
                of.owner(),
                of.stream(),
                of.name(),
                null,
                of.origin(),
                of.carry(),
                of.policy(),
                false,
                of.status() == WantedObject.Status.EARLY ? WantedObject.Status.READY : of.status(),
                "");
    }

    private void add(SchemaObject object, WantedObject.Origin origin) {
        put(place(object, origin), tables.get(object.table()));
    }

    private WantedObject place(SchemaObject object, WantedObject.Origin origin) {
        return new Placement(this, object, origin, tables.get(object.table())).place();
    }

    private void put(WantedObject object, @Nullable PlacedTable table) {
        ObjectName name = object.name();
        boolean impliedByKey = name.kind() == ObjectName.Kind.NOT_NULL
                && table != null
                && table.table().declaredKey().contains(name.name());
        if (name.kind() == ObjectName.Kind.DEFAULT && object.origin() != WantedObject.Origin.CARRIED) {
            wanted.remove(name.as(ObjectName.Kind.IDENTITY));
            wanted.remove(name.as(ObjectName.Kind.GENERATED));
        }
        if (!impliedByKey) {
            wanted.put(name, object);
        }
    }

    ObjectDialect dialect() {
        return dialect.objects();
    }

    boolean sharesDialect() {
        return source.dialect().equals(dialect().name());
    }

    SchemaPolicy policy() {
        return settings.source().objects().policy();
    }

    boolean deletesSoftly() {
        return settings.destination().deletes() == DestinationSettings.Deletes.SOFT;
    }

    boolean hasFunction(ObjectName name) {
        return around.functions().contains(name);
    }

    @Nullable
    PlacedTable table(TableName atSource) {
        return tables.get(atSource);
    }

    /** The destination's name for a view, a sequence or a type. */
    TableName relocated(TableName name) {
        return Identifiers.fit(
                new TableName(requireNonNullElse(settings.destination().schema(), name.schema()), name.name()),
                dialect);
    }

    /** An index from a database that names them by table gets its table's name in front, where that keeps it apart from others. */
    String indexName(ObjectName name, TableName place) {
        boolean isIndex = name.kind() == ObjectName.Kind.INDEX || name.kind() == ObjectName.Kind.INDEX_COMMENT;
        boolean prefixed = isIndex
                && !sharesDialect()
                && dialect().namesIndexesBySchema()
                && !name.name().startsWith(place.name() + "_");
        return name.name().isEmpty()
                ? ""
                : Identifiers.fit((prefixed ? place.name() + "_" : "") + name.name(), "", dialect);
    }

    boolean isInitial(SchemaObject object, boolean carried, Set<PlacedTable> named) {
        PlacedTable owner = tables.get(object.table());
        if (carried && !around.carried().contains(Carry.of(object))) {
            return true;
        } else if (owner != null) {
            return owner.isNew();
        }
        return usedByNewTables.contains(object.name())
                || named.stream().anyMatch(PlacedTable::isNew)
                || tables.values().stream().allMatch(PlacedTable::isNew);
    }

    /** The flow's tables that a view reads, directly or not. Those of a declared one are not known, so all count. */
    Collection<PlacedTable> tablesUnder(SchemaObject view) {
        return source.objects().containsKey(view.name())
                ? namesUnder(view).stream()
                        .map(tables::get)
                        .filter(Objects::nonNull)
                        .toList()
                : tables.values();
    }

    /** A view can read a whole row, and then names none of its columns. */
    boolean readsHiddenValues(SchemaObject view) {
        return tablesUnder(view).stream()
                .flatMap(table -> table.accepted().mappings().stream())
                .anyMatch(mapping -> !mapping.seen().columnPolicy().isEmpty());
    }

    private Set<TableName> namesUnder(SchemaObject view) {
        Set<TableName> read = new HashSet<>();
        Set<ObjectName> seen = new HashSet<>();
        Deque<ObjectName> next = new ArrayDeque<>(view.uses());
        for (ObjectName used = next.poll(); used != null; used = next.poll()) {
            SchemaObject inner = used.kind() == ObjectName.Kind.VIEW && seen.add(used)
                    ? source.objects().get(used)
                    : null;
            if (inner != null) {
                next.addAll(inner.uses());
            } else if (used.kind() == ObjectName.Kind.TABLE || used.kind() == ObjectName.Kind.COLUMN) {
                read.add(used.table());
            }
        }
        return read;
    }
}
