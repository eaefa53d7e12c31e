package dev.schemahold.connectors.mysql.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.mysql.ddl.MySqlStatements;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.Grants;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObjectName.Kind;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's objects from SHOW CREATE TABLE. That needs only the right to select, and spells expressions exactly, neither of which
 * is true of {@code information_schema} on both servers.
 */
final class CreateTableText {

    private static final Pattern CONSTANT =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.|'')*+'|-?[0-9]+(\\.[0-9]+)?", Pattern.DOTALL);
    private static final Pattern ACTION = Pattern.compile("ON (DELETE|UPDATE) (CASCADE|SET NULL|SET DEFAULT)");

    final List<SchemaObject> objects = new ArrayList<>();
    final List<String> columns = new ArrayList<>();

    /** The columns that have ON UPDATE. */
    final List<String> touched = new ArrayList<>();

    boolean partitioned;

    private final TableName table;
    private final boolean atSource;
    private List<String> key = List.of();

    CreateTableText(TableName table, String sql, boolean atSource) {
        this.table = table;
        this.atSource = atSource;
        List<String> words = Tokens.words(sql);
        int body = IntStream.range(0, words.size())
                .filter(i -> words.get(i).startsWith("("))
                .findFirst()
                .orElseThrow();
        List<List<String>> lines =
                Tokens.items(words.get(body)).stream().map(Tokens::words).toList();
        for (List<String> line : lines) {
            Optional.ofNullable(Tokens.name(line.get(0))).ifPresent(columns::add);
            key = line.get(0).equals("PRIMARY") ? Tokens.names(line.get(2)) : key;
        }
        Long position = null;
        for (String option : words.subList(body + 1, words.size())) {
            if (option.startsWith("COMMENT='") && !partitioned) {
                add(Kind.COMMENT, "", comment(option.substring("COMMENT=".length())), List.of());
            } else if (option.startsWith("AUTO_INCREMENT=")) {
                position = new BigInteger(option.substring("AUTO_INCREMENT=".length()))
                                .min(BigInteger.valueOf(Long.MAX_VALUE))
                                .longValue()
                        - 1;
            }
            partitioned |= option.equals("PARTITION") || (option.startsWith("/*") && option.contains("PARTITION BY"));
        }
        for (List<String> line : lines) {
            String column = Tokens.name(line.get(0));
            if (column != null) {
                column(column, line, position);
            } else if (line.get(0).equals("CONSTRAINT")) {
                constraint(requireNonNull(Tokens.name(line.get(1))), line);
            } else if (line.contains("KEY") && !line.get(0).equals("PRIMARY")) {
                index(line);
            }
        }
    }

    private void column(String name, List<String> line, @Nullable Long position) {
        if (name.equals(MySqlStatements.ROW_ID)) {
            return;
        }
        List<String> own = List.of(name);
        for (int at = 2; at < line.size(); at++) {
            String next = at + 1 < line.size() ? line.get(at + 1) : "";
            switch (line.get(at)) {
                case "NOT" -> {
                    if (next.equals("NULL") && (atSource || !key.contains(name))) {
                        add(Kind.NOT_NULL, name, new Definition.NotNull(), own);
                    }
                }
                case "DEFAULT" -> {
                    if (!next.equals("NULL")) {
                        String literal = !CONSTANT.matcher(next).matches()
                                ? null
                                : next.startsWith("'") ? Tokens.text(next) : next;
                        add(Kind.DEFAULT, name, new Definition.Default(next, literal), both(own, read(next)));
                    }
                }
                case "AS" ->
                    add(
                            Kind.GENERATED,
                            name,
                            new Definition.Generated(Tokens.inner(next), line.contains("VIRTUAL")),
                            both(own, read(next)));
                case "AUTO_INCREMENT" ->
                    objects.add(new SchemaObject(
                            new ObjectName(Kind.IDENTITY, table, name),
                            Definition.Identity.USUAL,
                            uses(own),
                            true,
                            position,
                            Grants.NONE));
                case "COMMENT" -> add(Kind.COLUMN_COMMENT, name, comment(next), own);
                case "UPDATE" -> touched.add(name);
                case "CHECK" -> {
                    // MariaDB's own, by which a column is JSON, comes with the type.
                    if (atSource && !next.startsWith("(json_valid(")) {
                        add(
                                Kind.CONSTRAINT,
                                table.name() + "_" + name,
                                new Definition.Check(Tokens.inner(next), true),
                                read(next));
                    }
                }
                default -> {}
            }
        }
    }

    private void index(List<String> line) {
        int at = line.indexOf("KEY");
        String list = line.get(at + 2);
        List<Definition.Index.Part> parts =
                Tokens.items(list).stream().map(CreateTableText::part).toList();
        String method = line.get(0).matches("FULLTEXT|SPATIAL") ? line.get(0).toLowerCase(Locale.ROOT) : null;
        add(
                Kind.INDEX,
                requireNonNull(Tokens.name(line.get(at + 1))),
                new Definition.Index(
                        parts,
                        line.get(0).equals("UNIQUE"),
                        method,
                        List.of(),
                        null,
                        false,
                        Definition.Timing.NOT_DEFERRABLE,
                        Map.of()),
                read(list));
    }

    private static Definition.Index.Part part(String text) {
        List<String> words = Tokens.words(text);
        List<String> tokens = Tokens.of(words.get(0));
        String column = Tokens.name(tokens.get(0));
        return new Definition.Index.Part(
                column,
                column == null ? Tokens.inner(words.get(0)) : null,
                words.contains("DESC"),
                null,
                null,
                null,
                column != null && tokens.size() > 2 ? Integer.valueOf(tokens.get(2)) : null);
    }

    private void constraint(String name, List<String> line) {
        if (line.get(2).equals("CHECK")) {
            if (line.stream().skip(4).noneMatch(word -> word.contains("NOT ENFORCED"))) {
                add(Kind.CONSTRAINT, name, new Definition.Check(Tokens.inner(line.get(3)), true), read(line.get(3)));
            }
            return;
        }
        List<String> own = Tokens.names(line.get(4));
        List<String> named = Tokens.names(line.get(6));
        TableName parent = new TableName(named.size() > 1 ? named.get(0) : table.schema(), named.get(named.size() - 1));
        List<String> parentColumns = Tokens.names(line.get(7));
        // InnoDB treats RESTRICT and NO ACTION alike, and the servers differ in which they print.
        Map<String, Definition.ForeignKey.Action> actions = ACTION.matcher(
                        String.join(" ", line.subList(8, line.size())))
                .results()
                .collect(toMap(
                        found -> found.group(1),
                        found -> Definition.ForeignKey.Action.valueOf(
                                found.group(2).replace(' ', '_'))));
        Definition.ForeignKey.Action usual = Definition.ForeignKey.Action.NO_ACTION;
        Set<ObjectName> uses = uses(own);
        parentColumns.forEach(column -> uses.add(ObjectName.column(parent, column)));
        if (!atSource && Collections.indexOfSubList(key, own) != 0) {
            objects.stream()
                    .filter(index -> index.kind() == Kind.INDEX
                            && Collections.indexOfSubList(index.definition().columns(), own) == 0)
                    .findFirst()
                    .ifPresent(index -> uses.add(index.name()));
        }
        objects.add(new SchemaObject(
                new ObjectName(Kind.FOREIGN_KEY, table, name),
                new Definition.ForeignKey(
                        own,
                        parent,
                        parentColumns,
                        actions.getOrDefault("UPDATE", usual),
                        actions.getOrDefault("DELETE", usual),
                        false,
                        Definition.Timing.NOT_DEFERRABLE,
                        true),
                uses));
    }

    private static Definition comment(String literal) {
        return new Definition.Comment(Tokens.text(literal), Definition.Comment.Relation.TABLE);
    }

    /** The columns that some SQL names, which may be in another case. */
    private List<String> read(String sql) {
        List<String> names = Tokens.names(sql);
        return columns.stream()
                .filter(column -> names.stream().anyMatch(column::equalsIgnoreCase))
                .toList();
    }

    private static List<String> both(List<String> some, List<String> others) {
        return Stream.concat(some.stream(), others.stream()).toList();
    }

    private Set<ObjectName> uses(List<String> names) {
        return names.stream().map(name -> ObjectName.column(table, name)).collect(toCollection(LinkedHashSet::new));
    }

    private void add(Kind kind, String name, Definition definition, List<String> used) {
        objects.add(new SchemaObject(new ObjectName(kind, table, name), definition, uses(used)));
    }
}
