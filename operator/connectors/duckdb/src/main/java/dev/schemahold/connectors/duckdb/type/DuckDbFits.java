package dev.schemahold.connectors.duckdb.type;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Amounts;
import dev.schemahold.spi.value.Fits;
import dev.schemahold.spi.value.Utf8Fits;

/** What fits DuckDB's types, where they take less than their {@link Values} say. */
public final class DuckDbFits {
    private static final Values JSONB = new Values.Named("jsonb");

    /** DuckDB's timestamps end early in the next year, 30 years before PostgreSQL's do. */
    private static final int LAST_YEAR = 294_246;

    private DuckDbFits() {}

    public static ValueFit between(DataType from, DataType to) {
        return Utf8Fits.between(from, to, DuckDbFits::own);
    }

    private static ValueFit own(DataType from, DataType to) {
        Values target = to.values();
        ValueFit fit =
                to.sameAs(DuckDbTypes.JSON) && from.values().equals(JSONB) ? ValueFit.ALWAYS : Fits.between(from, to);
        if (target instanceof Values.Floating) {
            // DuckDB skips an update from one zero to the other, so a negative one cannot be kept.
            fit = Fits.and(fit, value -> !value.startsWith("-0") || Double.parseDouble(value) != 0);
        } else if (target instanceof Values.Temporal moment
                && moment.form() != Values.Temporal.Form.DATE
                && moment.form() != Values.Temporal.Form.TIME) {
            fit = Fits.and(
                    fit,
                    value -> value.indexOf('-') < 6 || Integer.parseInt(value, 0, value.indexOf('-'), 10) <= LAST_YEAR);
        }
        return fit;
    }

    /** A type that takes every value of a source's. */
    public static DataType exact(DataType source) {
        DataType mapped = DuckDbTypes.map(source);
        if (Utf8Fits.mayBeBytes(source, DuckDbTypes.DIALECT)) {
            return DuckDbTypes.BLOB;
        }
        return Amounts.areIn(source) || between(source, mapped) == ValueFit.ALWAYS ? mapped : DuckDbTypes.VARCHAR;
    }
}
