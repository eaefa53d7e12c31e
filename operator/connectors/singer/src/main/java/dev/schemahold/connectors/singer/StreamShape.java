package dev.schemahold.connectors.singer;

import dev.schemahold.connectors.singer.StreamMemory.Property;
import dev.schemahold.core.Failure;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.StreamSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stream's columns, as its schemas and its values have made them. */
final class StreamShape {
    static final String DELETED_AT = "_sdc_deleted_at";
    private static final int MOST_EVER = 10 * MessageReader.MOST_PROPERTIES;

    private final TableName name;
    private final StreamSettings settings;
    private final Typing typing;
    private final Map<String, Property> properties = new LinkedHashMap<>();
    private int lastId;
    private List<String> key;
    private Message.@Nullable Schema schema;
    private int @Nullable [] positions;
    private int width;
    private boolean changed;

    StreamShape(TableName name, StreamSettings settings, Typing typing, StreamMemory memory) {
        this.name = name;
        this.settings = settings;
        this.typing = typing;
        memory.properties().forEach(property -> properties.put(property.name(), property));
        lastId = memory.lastId();
        key = memory.key();
    }

    /** The Pipeline's key for the stream, or else the tap's. */
    static List<String> keyOf(Message.Schema schema, StreamSettings settings) {
        return settings.key().isEmpty() ? schema.key() : settings.key();
    }

    boolean keyed() {
        return !key.isEmpty();
    }

    boolean isKeyed(Message.Schema under) {
        return !keyOf(under, settings).isEmpty();
    }

    /** The key's columns and their kinds, by which keys that were listed earlier still mean the same rows. */
    List<String> keyKinds() {
        return key.stream()
                .flatMap(part -> own(part).stream())
                .map(column -> column.id() + " " + column.type().kind())
                .toList();
    }

    private Optional<StreamMemory.Column> own(String property) {
        return Optional.ofNullable(properties.get(property))
                .filter(Property::present)
                .flatMap(found -> found.columns().stream().findFirst());
    }

    /** Whether it has changed since this was last asked. */
    boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    void declare(Message.Schema now) {
        if (now.equals(schema)) {
            return;
        }
        schema = now;
        changed |= !key.equals(keyOf(now, settings));
        key = keyOf(now, settings);
        List<Integer> vanished = new ArrayList<>();
        for (Property property : List.copyOf(properties.values())) {
            if (property.declared() != null && !now.properties().containsKey(property.name())) {
                property.columns().forEach(column -> vanished.add(column.id()));
                put(property.absent());
            }
        }
        now.properties().forEach((property, field) -> {
            Property was = properties.getOrDefault(
                    property, new Property(property, null, false, List.copyOf(vanished), List.of()));
            if (!field.equals(was.declared()) && !marksDeletes(property)) {
                declare(was, field);
            }
        });
        List<String> unknown = unknownNames();
        if (!unknown.isEmpty()
                && settings.name().exact() != null
                && !now.properties().isEmpty()) {
            throw Lines.broken(
                    now.line(),
                    "the stream " + name + " includes, excludes or masks " + String.join(", ", unknown)
                            + ", which the tap never had",
                    "Correct the name: its properties are "
                            + String.join(", ", now.properties().keySet()));
        }
    }

    private void declare(Property was, Field field) {
        List<StreamMemory.Column> columns = new ArrayList<>(was.columns());
        FieldType type =
                typing.declared(field, columns.isEmpty() ? null : columns.get(0).type(), key.contains(was.name()));
        if (type != null) {
            set(columns, 0, type);
        }
        put(new Property(was.name(), field, true, was.formerly(), List.copyOf(columns)));
    }

    /** The names that the Pipeline hides or picks, and that the stream never had. */
    List<String> unknownNames() {
        return HiddenNames.withIncluded(settings).stream()
                .filter(property -> !properties.containsKey(property) && !marksDeletes(property))
                .toList();
    }

    private boolean marksDeletes(String property) {
        return property.equals(DELETED_AT) && keyed();
    }

    boolean lacksKey(Message.Data data) {
        return key.stream().anyMatch(part -> !identifies(data.values().get(part)));
    }

    /** What can be kept only as the text of its JSON cannot go in a key's column, where a string might have the same text. */
    private static boolean identifies(@Nullable Value value) {
        return value != null && value.form() != Value.Form.ESCAPED;
    }

    /** Whether the record means a row that its key cannot find, so that even a delete must be kept whole for another key. */
    boolean needsOtherKey(Message.Data data) {
        return lacksKeyProperty(data)
                || key.stream().map(data.values()::get).anyMatch(value -> value != null && !identifies(value));
    }

    /** Whether neither the record nor its schema names some part of the key. It is then the key that is wrong, and not the record. */
    boolean lacksKeyProperty(Message.Data data) {
        return key.stream()
                .anyMatch(part -> !data.values().containsKey(part)
                        && !data.schema().properties().containsKey(part));
    }

    boolean deletes(Message.Data data) {
        return keyed() && data.values().get(DELETED_AT) != null;
    }

    /** Makes room for the record's values, and gives them in the shape that results. Of a delete only the key counts, if that is known. */
    Row row(Message.Data data) {
        int[] ids = new int[data.values().size()];
        List<String> texts = new ArrayList<>(ids.length);
        boolean keyOnly = deletes(data) && !needsOtherKey(data);
        for (String part : key) {
            if (!identifies(data.values().get(part)) && own(part).isEmpty()) {
                requireColumn(part, data.line());
            }
        }
        if (width == 0
                && data.values().values().stream().allMatch(Objects::isNull)
                && columns().isEmpty()) {
            data.values().keySet().forEach(property -> requireColumn(property, data.line()));
        }
        for (Map.Entry<String, @Nullable Value> member : data.values().entrySet()) {
            boolean inKey = key.contains(member.getKey());
            if (marksDeletes(member.getKey()) || (keyOnly && !inKey)) {
                continue;
            }
            Property property = sighted(member.getKey(), data.line());
            Value value = member.getValue();
            if (value == null) {
                continue;
            }
            Typing.Choice choice = typing.choose(
                    value,
                    Objects.requireNonNullElse(property.declared(), Field.UNTYPED),
                    property.columns(),
                    inKey && identifies(value));
            List<StreamMemory.Column> columns = property.columns();
            if (choice.index() == columns.size()
                    || !columns.get(choice.index()).type().equals(choice.type())) {
                columns = new ArrayList<>(columns);
                set(columns, choice.index(), choice.type());
                put(property.with(columns));
            }
            ids[texts.size()] = columns.get(choice.index()).id();
            texts.add(choice.text());
        }
        int[] places = positions == null ? lay(data.line()) : positions;
        @Nullable String[] cells = new String[width];
        for (int i = 0; i < texts.size(); i++) {
            cells[places[ids[i]]] = texts.get(i);
        }
        return Row.of(cells);
    }

    /** A record needs a table, if only to be held beside it. Where nothing gives a type, a string takes the most of what comes later. */
    private void requireColumn(String of, long line) {
        Property property = sighted(of, line);
        List<StreamMemory.Column> columns = new ArrayList<>(property.columns());
        if (columns.isEmpty()) {
            set(columns, 0, new FieldType(FieldType.Kind.STRING, typing.firstSize(), 0));
            put(property.with(columns));
        }
    }

    private Property sighted(String property, long line) {
        Property known = properties.get(property);
        if (known != null && known.present()) {
            return known;
        }
        if (properties.size() >= MOST_EVER) {
            throw tooWide(line);
        }
        return put(
                known == null ? new Property(property, null, true, List.of(), List.of()) : known.with(known.columns()));
    }

    private void set(List<StreamMemory.Column> columns, int index, FieldType type) {
        if (index == columns.size()) {
            columns.add(new StreamMemory.Column(++lastId, type));
        } else {
            columns.set(index, new StreamMemory.Column(columns.get(index).id(), type));
        }
    }

    private Property put(Property property) {
        properties.put(property.name(), property);
        positions = null;
        changed = true;
        return property;
    }

    private int[] lay(long line) {
        List<SourceColumn> columns = columns();
        if (columns.size() > MessageReader.MOST_PROPERTIES) {
            throw tooWide(line);
        }
        int[] places = new int[lastId + 1];
        for (int i = 0; i < columns.size(); i++) {
            places[columns.get(i).id()] = i;
        }
        width = columns.size();
        positions = places;
        return places;
    }

    private Failure tooWide(long line) {
        return Lines.broken(
                line,
                "the stream " + name + " would have more than " + MessageReader.MOST_PROPERTIES + " columns",
                "If its property names are data, have the tap nest them under one property");
    }

    /** Gives up the properties that no schema names, and that are neither in the key nor among these. */
    void keepOnly(Set<String> sent) {
        List.copyOf(properties.values()).stream()
                .filter(property -> property.present()
                        && property.declared() == null
                        && !key.contains(property.name())
                        && !sent.contains(property.name()))
                .forEach(property -> put(property.absent()));
    }

    private List<SourceColumn> columns() {
        return properties.values().stream()
                .filter(Property::present)
                .flatMap(property -> property.columns().stream()
                        .map(column -> new SourceColumn(
                                column.id(),
                                property.name(),
                                column.type().dataType(typing.inBytes()),
                                true,
                                property.formerly())))
                .toList();
    }

    /** Null while no table could be made of it: until it has a column, and one for each part of its key. */
    @Nullable
    SourceTable table(StreamMemory.Versions versions) {
        List<SourceColumn> columns = columns();
        List<Integer> ids = key.stream()
                .flatMap(part -> own(part).stream())
                .map(StreamMemory.Column::id)
                .toList();
        if (columns.isEmpty() || ids.size() < key.size()) {
            return null;
        }
        return new SourceTable(
                name.toString(),
                name,
                columns,
                ids,
                SingerForms.STREAM_MEMORY.write(
                        new StreamMemory(lastId, List.copyOf(properties.values()), key, versions)));
    }
}
