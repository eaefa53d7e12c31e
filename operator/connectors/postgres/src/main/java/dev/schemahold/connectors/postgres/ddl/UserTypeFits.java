package dev.schemahold.connectors.postgres.ddl;

import dev.schemahold.connectors.postgres.type.ArrayText;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Fits;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What fits a user's type. The source's log has rows from before and after a change of type on either side of the news of it, so no
 * value is taken to fit because the two types agree.
 */
final class UserTypeFits {
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"", Pattern.DOTALL);

    private UserTypeFits() {}

    /**
     * Takes a column's type that has users' types in it.
     *
     * @param plain the fit that goes by the two types' values alone
     * @param server whether the server takes a value, for all that only it can tell
     */
    static ValueFit between(
            DataType from,
            DataType to,
            BiFunction<DataType, DataType, ValueFit> plain,
            BiPredicate<DataType, String> server) {
        ValueFit fit = isAlike(from, to) ? ValueFit.ALWAYS : plain.apply(from, to);
        boolean checked = to.userTypes().stream()
                .map(UserType::definition)
                .anyMatch(definition -> definition instanceof UserType.Labels
                        || definition instanceof UserType.Composite
                        || (definition instanceof UserType.Domain domain && domain.hasRules()));
        if (!checked) {
            return fit;
        }
        Predicate<String> shaped = shape(to);
        return Fits.and(fit, value -> shaped.test(value) && server.test(to, value));
    }

    /** Whether the text of one's values means the same in the other. */
    private static boolean isAlike(DataType from, DataType to) {
        if (from.values() instanceof Values.ArrayOf source && to.values() instanceof Values.ArrayOf target) {
            return isAlike(source.element(), target.element());
        }
        UserType source = from.withoutDomain().userType();
        UserType target = to.withoutDomain().userType();
        if (source == null
                || target == null
                || source.definition().getClass() != target.definition().getClass()) {
            return false;
        }
        boolean named = source.name().name().equals(target.name().name());
        if (target.definition() instanceof UserType.Installed wanted) {
            return named
                    && (wanted.modifier().isEmpty()
                            || wanted.modifier().equals(((UserType.Installed) source.definition()).modifier()));
        }
        // An attribute rounds what it is given.
        List<DataType> given = source.definition().parts();
        List<DataType> taken = target.definition().parts();
        return (named || given.size() == taken.size())
                && IntStream.range(0, Math.min(given.size(), taken.size()))
                        .allMatch(i -> isAlike(given.get(i), taken.get(i))
                                || given.get(i).sameAs(taken.get(i)));
    }

    /** What can be seen without the server: that labels are known, and that a composite has as many attributes. */
    private static Predicate<String> shape(DataType type) {
        if (type.values() instanceof Values.ArrayOf array) {
            Predicate<String> element = shape(array.element());
            return value -> value.indexOf('{') >= 0
                    && ArrayText.elements(value).stream().allMatch(element);
        }
        if (type.values() instanceof Values.Enumeration labels) {
            return Set.copyOf(labels.labels())::contains;
        }
        UserType own = type.withoutDomain().userType();
        if (own != null && own.definition() instanceof UserType.Composite composite) {
            int commas = Math.max(0, composite.attributes().size() - 1);
            return value -> QUOTED.matcher(value)
                            .replaceAll("")
                            .chars()
                            .filter(c -> c == ',')
                            .count()
                    == commas;
        }
        return value -> true;
    }
}
