package dev.schemahold.connectors.duckdb.type;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Amounts;
import dev.schemahold.spi.value.Fits;
import dev.schemahold.spi.value.Undecoded;
import java.util.function.Predicate;

/** What fits DuckDB's types, where they take less than their {@link Values} say. */
public final class DuckDbFits {
    private static final Values JSONB = new Values.Named("jsonb");
    private static final DataType ANY_TEXT = DataType.of(DuckDbTypes.VARCHAR.values());

    /** DuckDB's timestamps end early in the next year, 30 years before PostgreSQL's do. */
    private static final int LAST_YEAR = 294_246;

    private DuckDbFits() {}

    public static ValueFit between(DataType from, DataType to) {
        if (from.sameAs(to)) {
            return ValueFit.ALWAYS;
        }
        if (Amounts.areIn(from)) {
            ValueFit plain = between(Amounts.asDecimals(from), to);
            return plain == ValueFit.NEVER ? plain : value -> plain.fit(Amounts.plain(value));
        }
        Values target = to.values();
        if (target instanceof Values.Bytes) {
            return Fits.between(mayBeUndecoded(from) ? ANY_TEXT : from, to);
        }
        ValueFit fit =
                to.sameAs(DuckDbTypes.JSON) && from.values().equals(JSONB) ? ValueFit.ALWAYS : Fits.between(from, to);
        if (target instanceof Values.Floating) {
            // DuckDB skips an update from one zero to the other, so a negative one cannot be kept.
            fit = and(fit, value -> !value.startsWith("-0") || Double.parseDouble(value) != 0);
        } else if (target instanceof Values.Temporal moment
                && moment.form() != Values.Temporal.Form.DATE
                && moment.form() != Values.Temporal.Form.TIME) {
            fit = and(
                    fit,
                    value -> value.indexOf('-') < 6 || Integer.parseInt(value, 0, value.indexOf('-'), 10) <= LAST_YEAR);
        }
        return mayBeUndecoded(from) ? Undecoded.refusedBy(fit) : fit;
    }

    /** A type that takes every value of a source's. */
    public static DataType exact(DataType source) {
        DataType mapped = DuckDbTypes.map(source);
        if (mayBeUndecoded(source)) {
            return DuckDbTypes.BLOB;
        }
        return Amounts.areIn(source) || between(source, mapped) == ValueFit.ALWAYS ? mapped : DuckDbTypes.VARCHAR;
    }

    private static boolean mayBeUndecoded(DataType type) {
        return Undecoded.isAllowedIn(type)
                || (type.values() instanceof Values.Characters text
                        && text.nul()
                        && !type.dialect().equals(DuckDbTypes.DIALECT));
    }

    private static ValueFit and(ValueFit fit, Predicate<String> test) {
        return fit == ValueFit.NEVER
                ? fit
                : value -> {
                    String fitted = fit.fit(value);
                    return fitted != null && test.test(fitted) ? fitted : null;
                };
    }
}
