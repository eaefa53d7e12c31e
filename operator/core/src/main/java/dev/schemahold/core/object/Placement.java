package dev.schemahold.core.object;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.desired.Defaults;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.Grants;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.RowKey;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.type.Widening;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts one object in the destination's terms, or finds why it cannot be. */
final class Placement {

    private final WantedObjects all;
    private final SchemaObject object;
    private final WantedObject.Origin origin;
    private final @Nullable PlacedTable owner;
    private final Map<TableName, TableName> names = new HashMap<>();
    private final Set<PlacedTable> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    private WantedObject.Status status = WantedObject.Status.READY;
    private String reason = "";

    Placement(WantedObjects all, SchemaObject object, WantedObject.Origin origin, @Nullable PlacedTable owner) {
        this.all = all;
        this.object = object;
        this.origin = origin;
        this.owner = owner;
    }

    WantedObject place() {
        ObjectName name = name(object.name());
        Set<ObjectName> uses = new LinkedHashSet<>();
        object.uses().forEach(used -> uses.add(name(used)));
        Definition definition = definition();
        if (definition instanceof Definition.ForeignKey key && owner != null) {
            uses.removeIf(used -> isParentKey(key, used));
        }
        if (!all.dialect().hasUniqueConstraints()) {
            name = definition instanceof Definition.Index ? name.as(ObjectName.Kind.INDEX) : name;
            uses.removeIf(
                    used -> object.kind() == ObjectName.Kind.FOREIGN_KEY && used.kind() == ObjectName.Kind.CONSTRAINT);
        }
        if (definition instanceof Definition.Row row && owner != null) {
            name = rowName(row, owner.table());
        }
        if (name.table().schema().equalsIgnoreCase("_schemahold")) {
            leaveOut(name.table().schema() + " is reserved for the state store");
        }
        SchemaObject placed = new SchemaObject(name, definition, uses, true, object.position(), Grants.NONE);
        if (isCarried()) {
            checkCarried(placed);
        }
        if (status == WantedObject.Status.READY) {
            Optional.ofNullable(all.dialect().objection(placed))
                    .or(() -> Optional.ofNullable(
                            owner == null ? null : all.dialect().objection(placed, owner.table())))
                    .ifPresent(this::leaveOut);
        }
        awaitRows(definition);
        boolean known = status == WantedObject.Status.READY || status == WantedObject.Status.EARLY;
        return new WantedObject(
                key(name),
                owner == null ? "" : owner.id(),
                object.table().toString(),
                name,
                known ? placed : null,
                origin,
                isCarried() ? Carry.of(object) : null,
                owner == null ? all.policy() : owner.stream().schemaPolicy(),
                all.isInitial(object, isCarried(), tables),
                status,
                reason);
    }

    private boolean isCarried() {
        return origin == WantedObject.Origin.CARRIED;
    }

    private String key(ObjectName name) {
        String own = owner != null && name.kind().isOfColumn()
                ? find(owner, object.name().name())
                        .flatMap(owner::mapping)
                        .map(mapping -> Integer.toString(mapping.id()))
                        .orElse("?" + name.name())
                : name.name();
        return (owner == null ? name.table().toString() : owner.id()) + "/"
                + name.kind().noun() + "/" + own;
    }

    private ObjectName name(ObjectName name) {
        PlacedTable table = all.table(name.table());
        if (name.kind() == ObjectName.Kind.FUNCTION) {
            if (!all.hasFunction(name)) {
                leaveOut("it needs " + name + ", which the destination lacks");
            }
            return name;
        } else if (table == null || name.kind() == ObjectName.Kind.TYPE) {
            if (name.kind() == ObjectName.Kind.TABLE || name.kind() == ObjectName.Kind.COLUMN) {
                leaveOut("it names " + name.table() + ", which no stream takes");
            }
            return new ObjectName(
                    name.kind(),
                    remember(name.table(), table == null ? all.relocated(name.table()) : place(table)),
                    name.name());
        }
        if (name.kind() == ObjectName.Kind.VIEW && isCarried()) {
            leaveOut("it reads the view " + name.table() + ", which a stream delivers as a table");
        }
        TableName place = remember(name.table(), place(table));
        String own = name.kind().isOfColumn()
                ? column(table, name.name())
                : isCarried() ? all.indexName(name, place) : name.name();
        return new ObjectName(name.kind(), place, own);
    }

    private TableName remember(TableName from, TableName to) {
        names.put(from, to);
        return to;
    }

    private TableName place(PlacedTable table) {
        tables.add(table);
        if (table.state() == PlacedTable.State.UNSETTLED || table.state() == PlacedTable.State.GONE) {
            postpone(
                    table.accepted().established()
                            ? ""
                            : "it names " + table.source().name() + ", which has no table yet");
        }
        return requireNonNullElse(table.accepted().table(), table.source().name());
    }

    private Optional<SourceColumn> find(PlacedTable table, String name) {
        return isCarried() ? table.source().column(name) : table.names().find(name, table.source());
    }

    private String column(PlacedTable table, String name) {
        ColumnMapping mapping = find(table, name).flatMap(table::mapping).orElse(null);
        if (table.state() == PlacedTable.State.UNSETTLED) {
            return name;
        } else if (!isCarried() && find(table, name).isEmpty()) {
            leaveOut("the table has no column " + name);
        } else if (mapping != null && mapping.seen().excluded()) {
            leaveOut("it names " + name + ", which is excluded");
        } else if (mapping != null
                && mapping.seen().masked()
                && isCarried()
                && object.kind() != ObjectName.Kind.NOT_NULL) {
            leaveOut("it names " + name + ", which is masked");
        }
        SinkColumn place = mapping == null ? null : mapping.place();
        if (mapping == null
                || place == null
                || table.table().column(place.name()).isEmpty()) {
            postpone(
                    origin == WantedObject.Origin.COLUMN_SETTING
                            ? ""
                            : "it names " + name + ", which has no column in the destination");
            return name;
        }
        if (isCarried() && object.definition().isNative() && all.sharesDialect()) {
            checkUnchanged(mapping, place);
        }
        if (object.definition().restrictsRows() && table.parked().contains(mapping.id())) {
            early(origin == WantedObject.Origin.COLUMN_SETTING ? "" : "it waits for the held values of " + name);
        }
        return place.name();
    }

    /** SQL means the same only where its columns have the same names and types. */
    private void checkUnchanged(ColumnMapping mapping, SinkColumn place) {
        DesiredColumn column = mapping.seen();
        boolean listed = object.kind() == ObjectName.Kind.DEFAULT
                || (object.definition() instanceof Definition.Index index
                        && index.whereSql() == null
                        && index.parts().stream().allMatch(part -> part.sql() == null));
        if (!listed && !place.name().equals(column.name())) {
            postpone("its SQL names " + column.name() + ", which is " + place.name() + " in the destination");
        } else if (!place.type().sameAs(column.column().type())
                || !Widening.covers(place.type(), column.type())
                || place.type().values().getClass() != column.type().values().getClass()) {
            postpone("it names " + column.name() + ", which is " + column.type() + " at the source and " + place.type()
                    + " in the destination");
        }
    }

    private Definition definition() {
        Definition definition = object.definition();
        if (isCarried() && !all.sharesDialect()) {
            definition = portable(definition);
        }
        if (definition instanceof Definition.ForeignKey key) {
            definition = key.referencing(
                    name(ObjectName.of(ObjectName.Kind.TABLE, key.parent())).table(),
                    key.parentColumns().stream()
                            .map(column -> name(ObjectName.column(key.parent(), column))
                                    .name())
                            .toList());
        } else if (definition instanceof Definition.SequenceOwner of) {
            ObjectName column = name(ObjectName.column(of.table(), of.column()));
            definition = new Definition.SequenceOwner(column.table(), column.name());
        }
        try {
            return definition.rewritten(
                    column -> owner == null ? column : column(owner, column),
                    sql -> isCarried()
                            ? all.dialect().relocated(sql, names)
                            : all.dialect().expression(sql));
        } catch (Failure failure) {
            leaveOut(String.valueOf(failure.getMessage()));
            return definition;
        }
    }

    private Definition portable(Definition definition) {
        if (definition instanceof Definition.Default value && value.literal() != null) {
            return new Definition.Default(null, value.literal());
        } else if (definition instanceof Definition.Identity) {
            return Definition.Identity.USUAL;
        } else if (definition.isNative()) {
            leaveOut("it is written for another kind of database");
        }
        return definition;
    }

    /** A reference to the parent's key needs no index that is carried. */
    private boolean isParentKey(Definition.ForeignKey key, ObjectName used) {
        boolean toKey = tables.stream()
                .anyMatch(table -> table.observed() != null
                        && table.table().name().equals(key.parent())
                        && Set.copyOf(table.table().declaredKey()).equals(Set.copyOf(key.parentColumns())));
        if (!toKey && used.kind() == ObjectName.Kind.KEY_NAME && status == WantedObject.Status.READY) {
            leaveOut(key.parent() + " has another key in the destination");
        }
        return toKey && used.kind() != ObjectName.Kind.COLUMN && used.kind() != ObjectName.Kind.TABLE;
    }

    private ObjectName rowName(Definition.Row row, ObservedTable table) {
        List<String> key = table.declaredKey().stream()
                .flatMap(column -> row.values().getOrDefault(column, Optional.empty()).stream())
                .toList();
        if (key.isEmpty() || key.size() < table.declaredKey().size()) {
            leaveOut("the table needs a key, and each row a value for every column of it");
        }
        row.values()
                .forEach((name, value) -> table.column(name).ifPresent(column -> {
                    try {
                        Defaults.requireConstant(new Column(name, column.type(), true, value.orElse(null)));
                    } catch (Failure failure) {
                        leaveOut("'" + value.orElse("") + "' is not exactly a value of " + name + ", which is "
                                + column.type());
                    }
                }));
        return new ObjectName(ObjectName.Kind.ROW, table.name(), RowKey.spell(key));
    }

    private void checkCarried(SchemaObject placed) {
        Definition definition = placed.definition();
        boolean excludesRows = definition.restrictsRows()
                && (definition instanceof Definition.Index || definition instanceof Definition.Verbatim);
        if (definition instanceof Definition.Generated && !all.dialect().skipsGeneratedColumns()) {
            leaveOut("the column has the source's values instead");
        } else if (all.deletesSoftly() && owner != null && excludesRows) {
            leaveOut("deleted rows stay in the table, and could violate it");
        } else if (all.deletesSoftly() && definition instanceof Definition.View) {
            leaveOut("it would show the deleted rows, which stay in their tables");
        } else if (definition instanceof Definition.View view && view.materialized() && all.readsHiddenValues(object)) {
            leaveOut("it would store values of a table that has a masked or excluded column");
        } else if (object.definition() instanceof Definition.ForeignKey key && isFiltered(key.parent())) {
            leaveOut(key.parent() + " has a filter, and may lack the rows that it refers to");
        }
    }

    private boolean isFiltered(TableName atSource) {
        PlacedTable table = all.table(atSource);
        return table != null && table.stream().where() != null;
    }

    private void awaitRows(Definition definition) {
        boolean readsRows = definition.restrictsRows()
                || definition instanceof Definition.Generated
                || (definition instanceof Definition.View view && view.materialized());
        for (PlacedTable table : readsRows && owner == null ? all.tablesUnder(object) : tables) {
            if (table.state() == PlacedTable.State.LOADING
                    || (readsRows && table.state() != PlacedTable.State.CURRENT)
                    || (definition instanceof Definition.Generated
                            && !table.parked().isEmpty())) {
                early("");
            }
        }
    }

    private void early(String why) {
        become(WantedObject.Status.EARLY, why);
    }

    private void postpone(String why) {
        become(WantedObject.Status.UNKNOWN, why);
    }

    private void leaveOut(String why) {
        become(WantedObject.Status.LEFT_OUT, why);
    }

    /** The gravest counts, with its first reason. */
    private void become(WantedObject.Status now, String why) {
        if (now.compareTo(status) > 0 || (now == status && reason.isEmpty())) {
            status = now;
            reason = why;
        }
    }
}
