package dev.schemahold.engine.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.source.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells rows apart. Rows have a cell for each mapping, the key's first. */
public final class Keys {
    private static final int ID_LENGTH = 32;
    /** Every index takes a key of so many bytes. */
    private static final int SHORT = 512;

    private final List<CellMapping> mappings;
    private final List<ValueFit> fits = new ArrayList<>();
    private final List<String> names;
    private final boolean unique;
    private final ValueFit spelling;
    private final boolean alwaysFits;
    private final Dialect dialect;

    public Keys(RowLayout table, Dialect dialect) {
        this.dialect = dialect;
        spelling = spelling(dialect);
        mappings = table.key();
        mappings.forEach(mapping -> fits.add(mapping.fit(dialect, mapping.from())));
        names = mappings.stream().map(mapping -> mapping.column().name()).toList();
        alwaysFits = fits.stream().allMatch(fit -> fit == ValueFit.ALWAYS);
        unique = mappings.stream()
                .allMatch(mapping -> Canonical.isUnique(mapping.from().values()));
    }

    /** The source's ids of the key's columns. */
    public List<Integer> sourceIds() {
        return mappings.stream().map(CellMapping::sourceId).toList();
    }

    /** The row's key, in a form that is equal for equal keys: 1.0 and 1.00 are one. */
    public Row of(Row row) {
        for (int i = 0; i < mappings.size(); i++) {
            if (row.length(i) < 0) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "a row has no value in its key column "
                                + mappings.get(i).name(),
                        "Name a key that is never NULL, and then run schemahold resync");
            }
        }
        if (unique) {
            return row.first(mappings.size());
        }
        RowBuilder key = new RowBuilder(mappings.size());
        for (int i = 0; i < mappings.size(); i++) {
            // Keys that round to one float are one row in the destination.
            String rounded = mappings.get(i).digits() == CellMapping.Digits.NEAREST
                    ? fits.get(i).fit(row.required(i))
                    : null;
            key.add(Canonical.of(mappings.get(i).from().values(), requireNonNullElse(rounded, row.required(i))));
        }
        return key.build();
    }

    /** Whether the log says which row it was. It may not while a source is set to log some other key. */
    boolean identify(RowChange change) {
        Row row = change.before() == null ? requireNonNull(change.after()) : change.before();
        for (int i = 0; i < mappings.size(); i++) {
            if (row.isUnsent(i)) {
                return false;
            }
        }
        return true;
    }

    /** The key as the destination has it, or null when it does not fit there. */
    public @Nullable Row fitted(Row row) {
        Row key = converted(row);
        return key == null || isRefused(key) ? null : key;
    }

    /** Whether the destination cannot tell a row by these leading cells, each of which fits its column. */
    boolean isRefused(Row row) {
        return padded(row) >= 0 || isTooLong(row);
    }

    /** The first cell of the key that ends in a space which the destination would ignore; negative for none. */
    int padded(Row row) {
        for (int i = 0; dialect.ignoresTrailingSpaces() && i < mappings.size(); i++) {
            if (row.length(i) > 0 && row.data()[row.offset(i) + row.length(i) - 1] == ' ') {
                return i;
            }
        }
        return -1;
    }

    private boolean isTooLong(Row row) {
        long bytes = 0;
        for (int i = 0; i < mappings.size(); i++) {
            bytes += row.length(i);
        }
        return bytes > SHORT
                && !dialect.takesKey(
                        mappings.stream()
                                .map(mapping -> mapping.column().type())
                                .toList(),
                        text(row));
    }

    /** Whether one of the key's cells is NULL. */
    boolean isNull(Row row) {
        return IntStream.range(0, mappings.size()).anyMatch(row::isNull);
    }

    private @Nullable Row converted(Row row) {
        if (alwaysFits) {
            return row.first(mappings.size());
        }
        RowBuilder key = new RowBuilder(mappings.size());
        for (int i = 0; i < mappings.size(); i++) {
            String value = fits.get(i).fit(row.required(i));
            if (value == null) {
                return null;
            }
            key.add(value);
        }
        return key.build();
    }

    /** A key as the destination has it, in a form that is equal for equal keys. */
    public Row comparable(Row fitted) {
        RowBuilder key = new RowBuilder(mappings.size());
        for (int i = 0; i < mappings.size(); i++) {
            key.add(Canonical.of(mappings.get(i).column().type().values(), fitted.required(i)));
        }
        return key.build();
    }

    public List<String> text(Row row) {
        List<String> cells = new ArrayList<>(mappings.size());
        for (int i = 0; i < mappings.size(); i++) {
            cells.add(row.required(i));
        }
        return cells;
    }

    /**
     * What the row is parked under, which is part of the stored format. A short key of whole numbers is spelled
     * out, each after its length, so that rows which lie together in the table are parked together. Any other is
     * digested.
     */
    public String id(Row row) {
        List<String> key = text(of(row));
        StringBuilder spelled = new StringBuilder();
        for (String cell : key) {
            if (!isDigits(cell) || spelled.length() + 3 + cell.length() > ID_LENGTH) {
                return Digests.of(ID_LENGTH, key);
            }
            spelled.append(cell.length() < 10 ? "n0" : "n")
                    .append(cell.length())
                    .append(cell);
        }
        return spelled.toString();
    }

    private static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    public String json(Row row) {
        return KeyJson.object(names, text(row), spelling);
    }

    /** What the destination takes as the text of a key. */
    static ValueFit spelling(Dialect dialect) {
        DataType text = DataType.of(Values.Characters.UNBOUNDED);
        return dialect.fit(text, dialect.map(text));
    }
}
