package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A source's table {@code t (id int PRIMARY KEY, n int, s text)}, and what has happened to it that its shape does not show. */
final class FakeSource {
    SourceChanges changes = SourceChanges.NONE;

    private final Dialect dialect = new FakeDialect();
    private final List<SourceColumn> columns = new ArrayList<>();
    private String id = "1";
    private String name = "t";
    private List<Integer> key = List.of(1);
    private int lastId;

    FakeSource() {
        add("id", "int");
        add("n", "int");
        add("s", "text");
    }

    SourceTable shape() {
        return new SourceTable(id, new TableName("source", name), columns, key, "");
    }

    void change(String verb, List<String> words) {
        switch (verb) {
            case "add" -> {
                Set<Integer> added = Set.of(add(words.get(0), words.get(1)));
                tell(Set.of(), words.contains("filled") ? Set.of() : added, SourceChanges.Removal.NONE);
            }
            case "drop" -> columns.remove(find(words.get(0)));
            case "rename" -> edit(words.get(0), was -> new SourceColumn(was.id(), words.get(1), was.type(), true));
            case "retype" ->
                edit(words.get(0), was -> new SourceColumn(was.id(), was.name(), dialect.parse(words.get(1)), true));
            case "rewrite" -> tell(Set.of(find(words.get(0)).id()), Set.of(), SourceChanges.Removal.NONE);
            case "key" ->
                key = words.stream()
                        .filter(word -> !word.equals("none"))
                        .map(word -> find(word).id())
                        .toList();
            case "rename-table" -> name = words.get(0);
            case "replace-table" -> id += "1";
            case "drop-table" -> changes = changes.then(SourceChanges.GONE);
            case "truncate" -> changes = changes.then(SourceChanges.TRUNCATED);
            case "detach" -> tell(Set.of(), Set.of(), SourceChanges.Removal.SOME);
            case "gap" -> changes = changes.then(SourceChanges.GAP);
            case "conflict" ->
                changes = changes.with(
                        switch (words.get(0)) {
                            case "key" -> WriteConflicts.keyNotUnique(words.subList(1, 2));
                            case "unmatched" -> BackfillPlanner.unmatched(words.subList(1, 2));
                            default -> Change.ofTable(Change.Kind.ROWS_MISSING, null, null);
                        });
            default -> throw new IllegalArgumentException("No such step: " + verb);
        }
    }

    private void tell(Set<Integer> rewritten, Set<Integer> empty, SourceChanges.Removal removal) {
        changes = changes.then(new SourceChanges(rewritten, empty, List.of(), removal, false, false, false));
    }

    private int add(String column, String type) {
        columns.add(new SourceColumn(++lastId, column, dialect.parse(type), true));
        return lastId;
    }

    private void edit(String column, UnaryOperator<SourceColumn> change) {
        SourceColumn was = find(column);
        columns.set(columns.indexOf(was), change.apply(was));
    }

    private SourceColumn find(String column) {
        return shape().column(column).orElseThrow();
    }
}
