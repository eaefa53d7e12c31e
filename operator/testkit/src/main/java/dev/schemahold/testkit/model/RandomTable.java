package dev.schemahold.testkit.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.testkit.model.SourceTraits.Ability;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A source table that makes up statements about itself. It knows its shape and not its rows, so every statement is valid
 * whichever rows there are. Keys and names come from small sets, and are often used again.
 */
final class RandomTable {
    private static final int KEYS = 9;
    private static final int NAMES = 6;

    /** The column that a table with {@link Feature#HIDDEN_COLUMN} has, and how each of its values begins. */
    static final String HIDDEN = "ssn";

    static final String SECRET = "s3cret";

    private static final int MOST_OBJECTS = 3;

    /** What a table may have beside its columns. */
    enum Feature {
        HIDDEN_COLUMN,
        PARTITIONS,
        CONSTRAINTS
    }

    private final Set<Feature> features;
    private final Random random;
    private final Vocabulary sql;
    private final SourceTraits source;
    private final String stem;
    private final boolean keyed;
    private final boolean revises;
    private final Map<String, Kind> columns = new LinkedHashMap<>();
    private final Set<String> refilled = new HashSet<>();
    private final Set<String> passedOver = new HashSet<>();
    private final Set<String> usedNames = new HashSet<>();
    private String name;
    private boolean compositeKey;
    private boolean wideKey;
    private int serial = 10;
    private int unseenChanges;
    private int objects;
    private String partitionStem = "";

    /** With {@code revises}, every write moves the column {@code rev}. */
    RandomTable(
            Random random,
            Vocabulary sql,
            SourceTraits source,
            String stem,
            boolean keyed,
            boolean revises,
            Set<Feature> features) {
        this.source = source;
        this.features = features;
        this.random = random;
        this.sql = sql;
        this.stem = stem;
        this.keyed = keyed;
        this.revises = revises;
        name = stem;
    }

    String name() {
        return name;
    }

    /** The columns that identify a row; none when there is no key. */
    List<String> key() {
        return !keyed ? List.of() : compositeKey ? List.of("id", "org") : List.of("id");
    }

    /** Whether the column may have values that no row event gave. While it is held, those wait at the source. */
    boolean refilled(String column) {
        return refilled.contains(column);
    }

    /** Notes that the flow may have passed over the values of the columns that there are now. */
    void passedOver() {
        passedOver.addAll(columns.keySet());
    }

    /** Whether values of the column may have come while it was left out. Those wait at the source until it is added. */
    boolean wasPassedOver(String column) {
        return passedOver.contains(column);
    }

    String create() {
        columns.clear();
        columns.put(stem + 1, Kind.INT);
        columns.put(stem + 2, Kind.TEXT);
        columns.put(stem + 3, pick(List.of(Kind.values())));
        usedNames.addAll(columns.keySet());
        compositeKey = false;
        wideKey = false;
        objects = 0;
        String create = "CREATE TABLE " + name + " (id int" + (keyed ? " PRIMARY KEY" : "") + ", org int NOT NULL"
                + (revises ? ", rev bigint" : "")
                + columns.entrySet().stream()
                        .map(column -> ", " + column.getKey() + " " + sql.type(column.getValue()))
                        .collect(joining())
                + (hides() ? ", " + HIDDEN + " " + sql.type(Kind.TEXT) : "") + ")";
        if (features.contains(Feature.PARTITIONS)) {
            partitionStem = "part_" + stem + serial++ + "_";
            create += sql.partitions(name, partitionStem);
        }
        return !keyed || random.nextInt(4) == 0 ? create + "; " + sql.logWholeRows(name) : create;
    }

    String insert() {
        return insert(someKey(), keyed);
    }

    /** An insert whose key no other statement uses, so that it can stay uncommitted beside them. */
    String insertApart() {
        return insert(1000L + serial++, false);
    }

    /** One statement that changes rows. */
    String write() {
        if (hides() && random.nextInt(12) == 0) {
            return update(HIDDEN + " = " + secret(), "id = " + someKey());
        }
        int choice = random.nextInt(40);
        if (choice < 14) {
            return insert();
        }
        if (choice < 27 && !columns.isEmpty()) {
            String column = someColumn();
            return update(
                    column + " = " + value(column),
                    random.nextInt(4) == 0 ? "id % 2 = " + random.nextInt(2) : "id = " + someKey());
        }
        if (choice < 33) {
            long to = someKey();
            return update("id = " + to, "id = " + someKey() + (keyed ? " AND " + absent("id = " + to) : ""));
        }
        if (choice < 39) {
            return "DELETE FROM " + name + " WHERE id = " + someKey();
        }
        return "TRUNCATE TABLE " + name;
    }

    /** One change of shape. Where columns are known by name alone, only rows can show a change that keeps names and types. */
    String alter() {
        int seen = unseenChanges;
        String statement = reshape();
        if (!source.has(Ability.CATALOG)) {
            return statement + "; " + insert() + "; " + update("org = org", "TRUE");
        }
        return isByName() && seen != unseenChanges ? statement + "; " + update("org = org", "TRUE") : statement;
    }

    /** Values that change with no event are beyond repair where there is neither a key nor a resync. */
    private boolean mayRefill() {
        return keyed || source.has(Ability.RESYNC);
    }

    private boolean isByName() {
        return !source.has(Ability.COLUMN_IDS) || (revises && !sql.hasColumnIds());
    }

    private String reshape() {
        if (features.contains(Feature.PARTITIONS) && !columns.isEmpty() && random.nextInt(4) == 0) {
            String column = someColumn();
            refilled.add(column);
            return sql.changePartition(
                    name, partitionStem, random.nextInt(3), revised(column + " = " + value(column)), random.nextInt(3));
        }
        if (features.contains(Feature.CONSTRAINTS) && objects < MOST_OBJECTS && random.nextInt(3) == 0) {
            return constrain();
        }
        int choice = random.nextInt(source.has(Ability.COLUMN_CHANGES) ? 40 : 14);
        if (columns.isEmpty() || (choice < 9 && columns.size() < NAMES - 1)) {
            return add();
        }
        String column = someColumn();
        if (choice < 14) {
            columns.remove(column);
            // After a drop, a log may be unable to say whose values are whose.
            refilled.addAll(columns.keySet());
            return alter("DROP COLUMN " + column);
        }
        if (choice < 19 && mayRefill()) {
            String to = freeName();
            columns.put(to, columns.remove(column));
            if (refilled.contains(column) || isByName()) {
                refilled.add(to);
            }
            if (passedOver.contains(column)) {
                passedOver.add(to);
            }
            return alter("RENAME COLUMN " + column + " TO " + to);
        }
        if (choice < 28 || !mayRefill()) {
            return widen(column);
        }
        if (choice < 34) {
            Kind to = random.nextInt(3) == 0 ? kind(column) : pick(List.of(Kind.values()));
            columns.put(column, to);
            refilled.add(column);
            unseenChanges++;
            return sql.rewrite(name, column, to, serial++);
        }
        if (choice < 36 && !features.contains(Feature.PARTITIONS)) {
            return widenKey();
        }
        if (choice < 38 && keyed && source.has(Ability.KEY_CHANGES)) {
            return replaceKey();
        }
        if (!source.has(Ability.TABLE_RENAMES)) {
            return widen(column);
        }
        return choice < 39 ? rename() : "DROP TABLE " + name + "; " + create();
    }

    String widen(String column) {
        Kind to = pick(kind(column).wider());
        columns.put(column, to);
        String statement = sql.widen(name, column, to);
        return source.has(Ability.CATALOG) ? statement : statement + "; " + insert();
    }

    private String add() {
        String column = freeName();
        Kind kind = pick(List.of(Kind.values()));
        columns.put(column, kind);
        String add = alter("ADD COLUMN " + column + " " + sql.type(kind));
        if (random.nextBoolean() || !source.has(Ability.COLUMN_CHANGES) || !mayRefill()) {
            return add;
        }
        refilled.add(column);
        String filling = random.nextBoolean() ? "('" + serial++ + "')" : sql.volatileDefault();
        return add + " DEFAULT " + filling + "; " + alter("ALTER COLUMN " + column + " DROP DEFAULT");
    }

    /** Every row meets it, and a batch that moves keys may well not while it is being written. */
    private String constrain() {
        String object = "rule_" + stem + serial++;
        return switch (objects++) {
            case 0 -> "CREATE " + (keyed ? "UNIQUE " : "") + "INDEX " + object + " ON " + name + " (org, id)";
            case 1 -> alter("ADD CONSTRAINT " + object + " CHECK (org < 3)");
            default -> "CREATE INDEX " + object + " ON " + name + " (org)";
        };
    }

    private boolean hides() {
        return features.contains(Feature.HIDDEN_COLUMN);
    }

    private String secret() {
        return "'" + SECRET + serial++ + "'";
    }

    private String widenKey() {
        wideKey = true;
        return sql.widen(name, "id", Kind.BIGINT);
    }

    private String replaceKey() {
        compositeKey = !compositeKey;
        return (compositeKey ? "" : "DELETE FROM " + name + " WHERE org = 2; ") + sql.replaceKey(name, key());
    }

    private String rename() {
        String statement = alter("RENAME TO " + stem + "_" + serial);
        name = stem + "_" + serial++;
        return statement;
    }

    private String alter(String action) {
        return "ALTER TABLE " + name + " " + action;
    }

    private String insert(long id, boolean guarded) {
        int org = compositeKey ? 1 + random.nextInt(2) : 1;
        String insert = "INSERT INTO " + name + " (id, org" + (revises ? ", rev" : "")
                + columns.keySet().stream().map(column -> ", " + column).collect(joining())
                + (hides() ? ", " + HIDDEN : "") + ") SELECT " + id + ", " + org
                + (revises ? ", " + sql.nextRevision() : "")
                + columns.keySet().stream().map(column -> ", " + value(column)).collect(joining())
                + (hides() ? ", " + secret() : "");
        if (guarded) {
            return insert + " FROM (SELECT 1) one WHERE "
                    + absent("id = " + id + (compositeKey ? " AND org = " + org : ""));
        }
        return !keyed && random.nextInt(4) == 0 ? insert + "; " + insert : insert;
    }

    private String update(String assignment, String condition) {
        return "UPDATE " + name + " SET " + revised(assignment) + " WHERE " + condition;
    }

    private String revised(String assignment) {
        return assignment + (revises ? ", rev = " + sql.nextRevision() : "");
    }

    private String absent(String condition) {
        return "NOT EXISTS (SELECT 1 FROM (SELECT 1 FROM " + name + " WHERE " + condition + " LIMIT 1) taken)";
    }

    /** A value that no other statement has written. About half would fit no narrower type. */
    private String value(String column) {
        int number = serial++;
        boolean large = random.nextBoolean();
        if (random.nextInt(8) == 0) {
            return "NULL";
        }
        return switch (kind(column)) {
            case INT -> Integer.toString(number);
            case BIGINT -> Long.toString(large ? 5_000_000_000L + number : number);
            case MONEY -> number + (large ? ".25" : "");
            case DECIMAL -> number + (large ? ".125" : "");
            case SHORT_TEXT -> "'s" + number + "'";
            case TEXT -> large ? sql.longText(number) : "'" + number + "'";
        };
    }

    private long someKey() {
        return wideKey && random.nextInt(4) == 0 ? 5_000_000_000L + random.nextInt(2) : 1 + random.nextInt(KEYS);
    }

    private String someColumn() {
        return pick(List.copyOf(columns.keySet()));
    }

    private Kind kind(String column) {
        return requireNonNull(columns.get(column));
    }

    private String freeName() {
        if (!source.has(Ability.COLUMN_CHANGES)) {
            return stem + serial++ + "_";
        }
        String chosen = pick(IntStream.rangeClosed(1, NAMES)
                .mapToObj(i -> stem + i)
                .filter(free -> !columns.containsKey(free))
                .toList());
        unseenChanges += usedNames.add(chosen) ? 0 : 1;
        return chosen;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
