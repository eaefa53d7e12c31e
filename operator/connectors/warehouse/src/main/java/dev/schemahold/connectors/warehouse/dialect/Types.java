package dev.schemahold.connectors.warehouse.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.value.Amounts;
import dev.schemahold.spi.value.Fits;
import dev.schemahold.spi.value.Utf8Fits;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A warehouse's types, and which values it takes without changing them. */
public abstract class Types {
    /** The size that is written as MAX. */
    protected static final int MAX = -1;

    private static final Pattern TYPE = Pattern.compile("([A-Z_0-9 ]+?)(?:\\((MAX|[0-9]{1,9})(?:,([0-9]{1,2}))?\\))?");
    private static final Pattern USUAL_YEAR = Pattern.compile("(?!0000)[0-9]{4}-[^B]*");
    private static final DataType ANY_TEXT = DataType.of(new Values.Characters(null, false, true));
    private static final int UUID_LENGTH = 36;

    private final String dialect;
    private final Map<String, DataType> fixed = new ConcurrentHashMap<>();

    protected Types(String dialect) {
        this.dialect = dialect;
    }

    /** The type of this name, in any of its spellings, with these sizes. Null for one whose values are not known. */
    protected abstract @Nullable DataType read(String name, List<Integer> sizes);

    /** Its types for truth values, whole numbers, floats, dates and times. Of two for one kind of value, the narrower comes first. */
    protected abstract List<String> fixedTypes();

    /** The type for bytes, text, or decimals with a scale from zero to their precision. Null where it has none. */
    protected abstract @Nullable String spell(Values values);

    /** Some types that a person may write. */
    protected abstract String examples();

    /** The type of a key's column, given the usual one. */
    protected DataType key(DataType mapped) {
        return mapped;
    }

    /** Takes from a fit the values that a type refuses though its {@link Values} have them. */
    protected ValueFit limited(DataType from, DataType to, ValueFit fit) {
        return fit;
    }

    public final String dialect() {
        return dialect;
    }

    /** A type as the catalog spells it. One that is not known is kept in a user's column, and takes no source's values. */
    public final DataType observed(String sql) {
        return requireNonNullElse(read(sql), type(sql, new Values.Named(dialect + " " + sql)));
    }

    public final DataType text(@Nullable Integer length) {
        return map(DataType.of(new Values.Characters(length, false, false)));
    }

    public final DataType bytes() {
        return map(DataType.of(new Values.Bytes()));
    }

    final DataType parse(String sql) {
        return Optional.ofNullable(read(sql))
                .orElseThrow(() -> new Failure(
                        Reason.INVALID_STREAM,
                        "'" + sql + "' is not a type that " + dialect + " takes exactly",
                        "Write a type alone, such as " + examples()));
    }

    final DataType map(DataType source) {
        if (source.dialect().equals(dialect)) {
            return source;
        }
        return Optional.ofNullable(plain((Amounts.areIn(source) ? Amounts.asDecimals(source) : source).values()))
                .flatMap(values -> fixedType(values).or(() -> sizedType(values)))
                .orElseGet(() -> text(null));
    }

    private Optional<DataType> fixedType(Values values) {
        return fixedTypes().stream()
                .map(sql -> fixed.computeIfAbsent(sql, this::parse))
                .filter(type -> suits(type, values))
                .findFirst();
    }

    /** Whole numbers that no fixed type has room for are decimals. */
    private Optional<DataType> sizedType(Values values) {
        return Optional.ofNullable(spell(
                        values instanceof Values.Integral whole
                                ? new Values.Decimal(digits(whole), 0, false, false)
                                : values))
                .map(this::parse);
    }

    private static boolean suits(DataType type, Values source) {
        if (source instanceof Values.Temporal from && type.values() instanceof Values.Temporal to) {
            return from.form() == to.form();
        } else if (source instanceof Values.Floating from && type.values() instanceof Values.Floating to) {
            return from.bits() <= to.bits();
        } else if (source instanceof Values.Integral) {
            return (type.values() instanceof Values.Integral || type.values() instanceof Values.Decimal)
                    && Widening.covers(type, DataType.of(source));
        }
        return source instanceof Values.Bool && type.values() instanceof Values.Bool;
    }

    /** A key that a float or a decimal could not keep apart, or could not hold at all, is text. */
    final DataType mapKey(DataType source) {
        boolean inexact = source.values() instanceof Values.Floating
                || (source.values() instanceof Values.Decimal decimal && decimal.nan());
        return key(inexact ? text(null) : map(source));
    }

    final ValueFit fit(DataType from, DataType to) {
        if (to.values() instanceof Values.Bytes && from.values() instanceof Values.Characters) {
            return Fits.between(ANY_TEXT, to);
        }
        return Utf8Fits.between(from, to, (source, target) -> limited(source, target, common(source, target)));
    }

    protected final DataType type(String sql, Values values) {
        return new DataType(dialect, sql, values);
    }

    protected final DataType decimal(String name, int precision, int scale) {
        return type(name + "(" + precision + "," + scale + ")", new Values.Decimal(precision, scale, false, false));
    }

    protected final DataType moment(String sql, Values.Temporal.Form form, int precision) {
        return type(sql, new Values.Temporal(form, precision));
    }

    /** One of the sizes that were written, or else the usual one. */
    protected static int size(List<Integer> sizes, int at, int usual) {
        return at < sizes.size() ? sizes.get(at) : usual;
    }

    /** The most units that a text may take, where a character takes up to so many and none is smaller than a byte. */
    protected static long room(Values.Characters text, int units) {
        return Math.max(
                1,
                Math.min(
                        text.length() == null ? Long.MAX_VALUE : (long) units * text.length(),
                        requireNonNullElse(text.bytes(), Long.MAX_VALUE)));
    }

    /** The digits of a range of whole numbers. */
    private static int digits(Values.Integral whole) {
        return whole.max().max(whole.min().abs()).toString().length();
    }

    /** No warehouse promises to keep a negative zero or a subnormal float, a year outside 1 to 9999, or the time 24:00. */
    private static ValueFit common(DataType from, DataType to) {
        ValueFit fit = Fits.between(from, to);
        if (to.values() instanceof Values.Floating floating) {
            double least = floating.bits() == Float.SIZE ? Float.MIN_NORMAL : Double.MIN_NORMAL;
            return Fits.and(fit, value -> {
                double number = floating.bits() == Float.SIZE ? Float.parseFloat(value) : Double.parseDouble(value);
                return Double.doubleToRawLongBits(number) == 0 || Double.isNaN(number) || Math.abs(number) >= least;
            });
        }
        if (to.values() instanceof Values.Temporal moment) {
            return Fits.and(
                    fit,
                    moment.form() == Values.Temporal.Form.TIME
                            ? value -> !value.startsWith("24")
                            : USUAL_YEAR.asMatchPredicate());
        }
        return fit;
    }

    /** What a type is sought for. Null for values that are kept as text of any length. */
    private static @Nullable Values plain(Values values) {
        if (values instanceof Values.Decimal decimal) {
            int scale = Math.max(0, decimal.scale());
            return decimal.precision() == null
                    ? null
                    : new Values.Decimal(
                            Math.max(0, decimal.precision() - decimal.scale()) + scale, scale, false, false);
        }
        if (values instanceof Values.Temporal moment) {
            return Widening.isElapsed(moment) || moment.form() == Values.Temporal.Form.TIME_WITH_ZONE ? null : moment;
        }
        return values.equals(new Values.Named("uuid")) ? new Values.Characters(UUID_LENGTH, false, false) : values;
    }

    private @Nullable DataType read(String sql) {
        Matcher type = TYPE.matcher(
                sql.strip().toUpperCase(Locale.ROOT).replaceAll("\\s+", " ").replaceAll(" ?([(,)]) ?", "$1"));
        return type.matches()
                ? read(
                        type.group(1),
                        Stream.of(type.group(2), type.group(3))
                                .filter(Objects::nonNull)
                                .map(size -> size.equals("MAX") ? MAX : Integer.parseInt(size))
                                .toList())
                : null;
    }
}
