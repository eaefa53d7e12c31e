package dev.schemahold.connectors.postgres.ddl;

import dev.schemahold.connectors.postgres.object.PostgresObjectDialect;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.Money;
import dev.schemahold.connectors.postgres.type.TypeMapping;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.connectors.sql.postgres.TypeNames;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Amounts;
import dev.schemahold.spi.value.Fits;
import dev.schemahold.spi.value.Undecoded;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL and types, the same for every supported version. */
public final class PostgresDialect implements Dialect {
    /** The constraint with which a migration proves that a conversion changes no value. */
    public static final String EXACTNESS_CHECK = "stored values must convert exactly";

    static final int MOST_COLUMNS = 1600;

    private static final int MOST_KEY_COLUMNS = 32;
    private static final int LONGEST_NAME = 63;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private final Repertoire repertoire;
    private final int moneyScale;
    private final ObjectDialect objects;

    private final BiPredicate<List<DataType>, List<String>> index;
    private final BiPredicate<List<DataType>, Row> page;
    private final BiPredicate<DataType, String> userTypes;

    public PostgresDialect() {
        this(
                Repertoire.ALL,
                Session.CENTS,
                Integer.MAX_VALUE,
                (types, values) -> true,
                (types, row) -> true,
                (type, value) -> true);
    }

    /** For a database that has only these characters, whose money has so many fractional digits, and whose indexes and pages take only these keys and rows, and whose users' types only these values. */
    public PostgresDialect(
            Repertoire repertoire,
            int moneyScale,
            int majorVersion,
            BiPredicate<List<DataType>, List<String>> index,
            BiPredicate<List<DataType>, Row> page,
            BiPredicate<DataType, String> userTypes) {
        this.userTypes = userTypes;
        objects = new PostgresObjectDialect(majorVersion);
        this.repertoire = repertoire;
        this.moneyScale = moneyScale;
        this.index = index;
        this.page = page;
    }

    @Override
    public boolean takesKey(List<DataType> types, List<String> values) {
        return index.test(types, values);
    }

    @Override
    public @Nullable Predicate<Row> rowFit(List<DataType> types, int columnSlots) {
        TupleSize size = new TupleSize(types);
        if (size.alwaysFits()) {
            return null;
        }
        // Each other column takes a bit in the row's header.
        int others = Math.max(0, columnSlots - types.size());
        List<DataType> all = new ArrayList<>(types);
        all.addAll(Collections.nCopies(others, TypeNames.known("boolean")));
        return row -> size.surelyFits(row) || page.test(all, row.withNulls(others));
    }

    @Override
    public int maxKeyColumns() {
        return MOST_KEY_COLUMNS;
    }

    /** The statement with which a migration makes sure of a schema. */
    public static String createSchema(String schema) {
        return "CREATE SCHEMA IF NOT EXISTS " + Sql.quote(schema);
    }

    @Override
    public DataType map(DataType source) {
        return TypeMapping.map(isRescaled(source) ? Money.asDecimal(source, Session.CENTS) : source);
    }

    @Override
    public DataType parse(String sql) {
        DataType type = TypeNames.read(sql);
        if (type == null) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + sql + "' is not a built-in PostgreSQL type",
                    "Write a type alone, such as bigint, numeric(12,2), varchar(40), timestamptz or text[]");
        }
        return type;
    }

    @Override
    public boolean hasUserTypes(String dialect) {
        return dialect.equals(TypeNames.DIALECT);
    }

    @Override
    public DataType declared(UserType type) {
        return type.asType(TypeNames.DIALECT);
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return to.hasUserTypes()
                ? UserTypeFits.between(from, to, this::plainFit, userTypes)
                : Amounts.within(from, plainFit(from, to));
    }

    private ValueFit plainFit(DataType from, DataType to) {
        if (isRescaled(to)) {
            return ValueFit.NEVER;
        }
        if (isRescaled(from) || (Money.is(from) && isText(to))) {
            DataType decimal = Money.asDecimal(from, Session.CENTS);
            ValueFit fit = Fits.between(decimal, to);
            return fit == ValueFit.NEVER ? fit : value -> fit.fit(Money.decimal(value, decimal));
        }
        ValueFit fit = Fits.between(from, to);
        if (!mayNeedBytes(from)) {
            return fit;
        }
        if (to.values() instanceof Values.Bytes) {
            return Fits.between(DataType.of(new Values.Characters(null, false, true)), to);
        }
        return fit == ValueFit.NEVER
                ? fit
                : Undecoded.refusedBy(value -> Optional.ofNullable(fit.fit(value))
                        .filter(repertoire::has)
                        .orElse(null));
    }

    /** Whether it is money, which travels in cents and would be another amount in this database. */
    private boolean isRescaled(DataType type) {
        return moneyScale != Session.CENTS && Money.is(type);
    }

    /** Money travels with a dollar sign whatever its currency is, which text must not keep. */
    private static boolean isText(DataType type) {
        return (type.values() instanceof Values.ArrayOf array ? array.element() : type).values()
                instanceof Values.Characters;
    }

    private boolean mayNeedBytes(DataType source) {
        return Undecoded.isAllowedIn(source) || repertoire.mayLack(source.values());
    }

    @Override
    public DataType exact(DataType source) {
        DataType mapped = map(source);
        if (isRescaled(source) || fit(source, mapped) == ValueFit.ALWAYS) {
            return mapped;
        }
        return TypeNames.known(
                source.values() instanceof Values.Characters || Fits.mayHaveNul(source.values()) || mayNeedBytes(source)
                        ? "bytea"
                        : "text");
    }

    @Override
    public ObjectDialect objects() {
        return objects;
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public boolean takesName(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_NAME && repertoire.has(name);
    }

    @Override
    public String foldName(String name) {
        return name;
    }

    @Override
    public boolean isReserved(String name) {
        return SYSTEM_COLUMNS.contains(name);
    }

    @Override
    public int maxColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return new TableEdit(steps).blockingViews(table);
    }

    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        TableEdit edit = new TableEdit(steps);
        return new Migration(
                table, List.copyOf(steps), Statements.of(table, observed, edit), Hazards.of(observed, edit));
    }
}
