package dev.schemahold.simulation;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.simulation.memory.SourceServer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One table through its whole life: what the source has, its stream, and the columns and keys that it has had. */
final class Subject {
    static final String ID = "id";
    static final String CURSOR = "rev";
    static final int ID_COLUMN = 1;
    static final int CURSOR_COLUMN = 2;

    final StreamSpec stream;
    final Map<Integer, Field> fields = new TreeMap<>();
    final Allowances allowed = new Allowances();

    /** When each row was last written, by its serial number. */
    final Map<Long, Integer> written = new HashMap<>();

    /** The source's id of it; null until it is created. */
    String id;

    /**
     * Whether it has been renamed since the flow last caught up with it, and whether it has been replaced or its stream removed. After
     * both, the flow would rightly take it for another table, so a history never does both.
     */
    boolean renamed;

    boolean replacedOrRemoved;

    private final SourceServer source;

    /** For each key, all those that rows have moved between. */
    private final Map<String, Set<String>> relatedKeys = new HashMap<>();

    Subject(SourceServer source, StreamSpec stream) {
        this.source = source;
        this.stream = stream;
    }

    boolean exists() {
        return source.tables().containsKey(id);
    }

    SourceTable shape() {
        return source.tables().get(id).shape();
    }

    Map<Long, Map<Integer, String>> rows() {
        return exists() ? source.tables().get(id).rows() : Map.of();
    }

    boolean keyed() {
        return stream.namesKey || (exists() && !shape().key().isEmpty());
    }

    /** Its columns now, apart from the key and the cursor. */
    List<SourceColumn> columns() {
        return shape().columns().stream()
                .filter(column -> column.id() > CURSOR_COLUMN)
                .toList();
    }

    /**
     * Whether a flow that can go only by names would still know it, and each column that its stream hides. It would otherwise take it
     * for another table, or stall the stream for a name that the source never had.
     */
    boolean isKnownByName() {
        return !renamed
                && fields.values().stream()
                        .allMatch(field -> !field.hidden()
                                || (exists()
                                        && shape().column(field.hiddenAs).isPresent()
                                        && (field.pinned || field.names.size() == 1)));
    }

    /** Notes that its ids at the source now mean nothing to the flow. */
    void loseIds() {
        replacedOrRemoved = true;
        allowed.lostIds = true;
        fields.values().forEach(field -> field.pinned = false);
    }

    Field field(SourceColumn column) {
        return fields.get(column.id());
    }

    /** What tells a row from others at both ends. Rows with no key that agree in it are equal. */
    String identity(String key, String cursor) {
        return keyed() ? key : key + "/" + cursor;
    }

    String identity(Map<Integer, String> row) {
        return identity(row.get(ID_COLUMN), row.get(CURSOR_COLUMN));
    }

    void relate(String key, String other) {
        Set<String> all = new HashSet<>(relatedTo(key));
        all.addAll(relatedTo(other));
        all.forEach(each -> relatedKeys.put(each, all));
    }

    Set<String> relatedTo(String key) {
        return relatedKeys.getOrDefault(key, Set.of(key));
    }

    @Override
    public String toString() {
        return String.valueOf(stream.letter);
    }
}
