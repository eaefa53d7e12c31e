package dev.schemahold.core.type;

import dev.schemahold.core.Interner;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column's type.
 *
 * @param dialect whose SQL {@code sql} is; empty for a type that belongs to no database
 * @param sql the one canonical spelling, so that equal types have equal text
 * @param values what it can hold
 * @param limit names whatever makes it take only some of those, such as a character set; empty for nothing
 * @param userType what a column of it is declared as, where that is no built-in type; an array has that in its element
 */
public record DataType(
        String dialect,
        String sql,
        Values values,
        String limit,
        @Nullable UserType userType) {
    private static final Interner<DataType> SHARED = new Interner<>();

    public DataType(String dialect, String sql, Values values, String limit) {
        this(dialect, sql, values, limit, null);
    }

    public DataType(String dialect, String sql, Values values) {
        this(dialect, sql, values, "");
    }

    /** A type for a dialect to map: the destination chooses the nearest that holds all these values. */
    public static DataType of(Values values) {
        return new DataType("", "", values);
    }

    /** An equal type that others keep too, for a column. That has SQL, so no stored text has the Java names in {@link #toString}. */
    public DataType shared() {
        if (sql.isEmpty()) {
            throw new IllegalArgumentException("A column cannot have " + values + " until a dialect has mapped it");
        }
        return SHARED.of(this);
    }

    /** A domain counts as its base, and any other user's type is known by its name alone. */
    public boolean sameAs(DataType other) {
        if (!dialect.equals(other.dialect)) {
            return false;
        }
        if (sql.equals(other.sql)) {
            return !sql.isEmpty() || values.equals(other.values);
        }
        DataType one = withoutDomain();
        DataType two = other.withoutDomain();
        if (one.values instanceof Values.ArrayOf first && two.values instanceof Values.ArrayOf second) {
            return hasUserTypes() && other.hasUserTypes() && first.element().sameAs(second.element());
        }
        return one.userType != null
                && two.userType != null
                && one.userType.sql().equals(two.userType.sql());
    }

    public DataType declaredAs(UserType type) {
        return new DataType(dialect, sql, values, limit, type);
    }

    /** An array of it. One of a domain over an array is not an array of more dimensions, so it goes by the domain's name. */
    public DataType array() {
        return new DataType(
                dialect, (values instanceof Values.ArrayOf ? declaration() : sql) + "[]", new Values.ArrayOf(this));
    }

    /** As a column's definition spells it, in a database that has users' types. */
    public String declaration() {
        if (userType != null) {
            return userType.sql();
        }
        return hasUserTypes() && values instanceof Values.ArrayOf array
                ? array.element().declaration() + "[]"
                : sql;
    }

    /** For people, with the definitions of the users' types in it. */
    public String described() {
        if (userType != null) {
            return userType.toString();
        }
        return hasUserTypes() && values instanceof Values.ArrayOf array
                ? array.element().described() + "[]"
                : toString();
    }

    public boolean hasUserTypes() {
        return userType != null
                || (values instanceof Values.ArrayOf array && array.element().hasUserTypes());
    }

    /** Every user's type that it is made of, each after its parts. */
    public List<UserType> userTypes() {
        if (userType == null) {
            return values instanceof Values.ArrayOf array ? array.element().userTypes() : List.of();
        }
        return Stream.concat(
                        userType.definition().parts().stream().flatMap(part -> part.userTypes().stream()),
                        Stream.of(userType))
                .distinct()
                .toList();
    }

    /** With each of those changed, after its parts. */
    public DataType withUserTypes(UnaryOperator<UserType> change) {
        if (userType != null) {
            UserType next =
                    change.apply(userType.defined(userType.definition().withParts(part -> part.withUserTypes(change))));
            return next.equals(userType) ? this : next.asType(dialect);
        }
        if (values instanceof Values.ArrayOf array) {
            DataType element = array.element().withUserTypes(change);
            return element.equals(array.element()) ? this : element.array();
        }
        return this;
    }

    /** The domain that it is, and those on which that is based. */
    public List<UserType.Domain> domains() {
        return userType != null && userType.definition() instanceof UserType.Domain domain
                ? Stream.concat(Stream.of(domain), domain.base().domains().stream())
                        .toList()
                : List.of();
    }

    public DataType withoutDomain() {
        return userType != null && userType.definition() instanceof UserType.Domain domain
                ? domain.base().withoutDomain()
                : this;
    }

    /** Whether it refuses NULL, whatever its column says. */
    public boolean refusesNull() {
        return userType != null && domains().stream().anyMatch(domain -> !domain.nullable());
    }

    /** The same, or whether a check of its own might. */
    public boolean mayRefuseNull() {
        return domains().stream().anyMatch(UserType.Domain::mayRefuseNull);
    }

    /** Whether it gives a value to a row that was written without one. */
    public boolean hasDefault() {
        return domains().stream().anyMatch(domain -> domain.byDefault() != null);
    }

    @Override
    public String toString() {
        return sql.isEmpty() ? values.toString() : sql;
    }
}
