package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.sql.mysql.MySqlTypes;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** How the rows that follow are laid out. */
public final class TableMap {
    private static final int ID_BYTES = 6;

    private static final int SIGNS = 1;
    private static final int USUAL_COLLATION = 2;
    private static final int COLLATIONS = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int GEOMETRIES = 7;
    private static final int KEY = 8;
    private static final int PREFIXED_KEY = 9;
    private static final int USUAL_LABEL_COLLATION = 10;
    private static final int LABEL_COLLATIONS = 11;

    private final List<LoggedColumn> columns;
    private final Definition definition;

    private TableMap(TableName name, List<LoggedColumn> columns, List<String> key, boolean mariaDb) {
        this.columns = columns;
        // MariaDB keeps a long unique value's hash in a column that nobody can see.
        definition = new Definition(
                name,
                columns.stream()
                        .filter(column -> !(mariaDb && column.name().matches("DB_ROW_HASH_[0-9]+")))
                        .map(column -> new Definition.Field(column.name(), column.type()))
                        .toList(),
                key);
    }

    /** The number with which a table map or a rows event begins. It holds for one statement. */
    public static long id(ByteBuffer body) {
        long id = Bytes.little(body, ID_BYTES);
        Bytes.skip(body, 2);
        return id;
    }

    /** What follows the id. */
    public static TableName name(ByteBuffer body) {
        return Bytes.parsed("a table's name", () -> new TableName(terminated(body), terminated(body)));
    }

    private static String terminated(ByteBuffer body) {
        String name = Bytes.text(body, Bytes.one(body));
        body.get();
        return name;
    }

    /** What follows the name. Empty when it has no column names, or a form of column that is not known. */
    public static Optional<TableMap> read(TableName name, ByteBuffer body, Charsets charsets, boolean mariaDb) {
        return Bytes.parsed("the description of a table", () -> parse(name, body, charsets, mariaDb));
    }

    private static Optional<TableMap> parse(TableName name, ByteBuffer body, Charsets charsets, boolean mariaDb) {
        int count = Bytes.within(Bytes.packed(body), body.remaining());
        byte[] numbers = Bytes.take(body, count);
        ByteBuffer metadata = Bytes.section(body, Bytes.packed(body));
        Bytes.bits(body, count);
        Map<Integer, ByteBuffer> fields = new HashMap<>();
        while (body.hasRemaining()) {
            fields.put(Bytes.one(body), Bytes.section(body, Bytes.packed(body)));
        }
        IntFunction<ByteBuffer> field = kind -> fields.getOrDefault(kind, Bytes.wrap(new byte[0]));
        if (!fields.containsKey(NAMES)) {
            return Optional.empty();
        }

        PrimitiveIterator.OfInt collations = collations(field.apply(USUAL_COLLATION), field.apply(COLLATIONS));
        PrimitiveIterator.OfInt labelCollations =
                collations(field.apply(USUAL_LABEL_COLLATION), field.apply(LABEL_COLLATIONS));
        List<LoggedColumn> columns = new ArrayList<>();
        int signs = 0;
        for (byte number : numbers) {
            ColumnForm form = ColumnForm.of(Byte.toUnsignedInt(number)).orElse(null);
            if (form == null) {
                return Optional.empty();
            }
            int first = form.metadataBytes() > 0 ? Bytes.one(metadata) : 0;
            int second = form.metadataBytes() > 1 ? Bytes.one(metadata) : 0;
            // A string's first byte is its real form, and two of that byte's bits are the top of its length, inverted.
            form = form == ColumnForm.STRING ? ColumnForm.of(first | 0x30).orElseThrow() : form;
            int size = switch (form) {
                case STRING, ENUM, SET -> second | ((~first & 0x30) << 4);
                case VARCHAR -> first | (second << Byte.SIZE);
                case BIT -> first + second * Byte.SIZE;
                default -> first;
            };
            boolean unsigned =
                    form.hasSign() && (field.apply(SIGNS).get(signs / Byte.SIZE) & (0x80 >> (signs % Byte.SIZE))) != 0;
            signs += form.hasSign() ? 1 : 0;
            Charsets.Encoding encoding = form.hasLabels()
                    ? charsets.of(labelCollations.nextInt())
                    : form.hasCollation(mariaDb) ? charsets.of(collations.nextInt()) : Charsets.Encoding.BINARY;
            columns.add(new LoggedColumn(
                    Bytes.text(field.apply(NAMES), Bytes.packed(field.apply(NAMES))),
                    form,
                    size,
                    second,
                    unsigned,
                    encoding,
                    form.hasLabels()
                            ? labels(field.apply(form == ColumnForm.SET ? SET_LABELS : ENUM_LABELS), encoding, charsets)
                            : List.of(),
                    form == ColumnForm.GEOMETRY ? (int) Bytes.packed(field.apply(GEOMETRIES)) : 0));
        }
        return Optional.of(
                new TableMap(name, columns, key(columns, field.apply(KEY), field.apply(PREFIXED_KEY)), mariaDb));
    }

    /** Its columns and key. A type is only as exact as the log is: see {@link #agrees}. */
    public Definition definition() {
        return definition;
    }

    /** Whether a column that the catalog gives one type is logged as the other. */
    public static boolean agrees(DataType listed, DataType logged) {
        String sql = switch (MySqlTypes.base(listed)) {
            case "uuid", "inet6" -> "binary(16)";
            case "inet4" -> "binary(4)";
            case "tinyint", "float", "double" -> listed.sql().replaceFirst("\\(.*\\)", "");
            default -> listed.sql();
        };
        // The catalog has a question mark for a label's character that takes four bytes.
        return sql.equals(logged.sql()) || sql.equals(logged.sql().replaceAll("[^\\x00-\\uFFFF]", "?"));
    }

    List<LoggedColumn> columns() {
        return columns;
    }

    /** Either one for each column, or the usual one and then the exceptions. */
    private static PrimitiveIterator.OfInt collations(ByteBuffer usual, ByteBuffer each) {
        if (!usual.hasRemaining()) {
            return IntStream.generate(() -> (int) Bytes.packed(each)).iterator();
        }
        int common = (int) Bytes.packed(usual);
        Map<Integer, Integer> exceptions = new HashMap<>();
        while (usual.hasRemaining()) {
            exceptions.put((int) Bytes.packed(usual), (int) Bytes.packed(usual));
        }
        return IntStream.iterate(0, i -> i + 1)
                .map(i -> exceptions.getOrDefault(i, common))
                .iterator();
    }

    private static List<String> labels(ByteBuffer in, Charsets.Encoding encoding, Charsets charsets) {
        List<String> labels = new ArrayList<>();
        for (long left = Bytes.packed(in); left > 0; left--) {
            labels.add(charsets.decode(Bytes.take(in, Bytes.packed(in)), encoding));
        }
        return labels;
    }

    private static List<String> key(List<LoggedColumn> columns, ByteBuffer plain, ByteBuffer prefixed) {
        List<String> key = new ArrayList<>();
        while (plain.hasRemaining()) {
            key.add(columns.get((int) Bytes.packed(plain)).name());
        }
        while (prefixed.hasRemaining()) {
            key.add(columns.get((int) Bytes.packed(prefixed)).name());
            Bytes.packed(prefixed);
        }
        return key;
    }
}
