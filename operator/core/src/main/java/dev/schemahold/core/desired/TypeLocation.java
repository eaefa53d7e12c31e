package dev.schemahold.core.desired;

import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives users' types the names that they have in a destination. */
public final class TypeLocation {
    private static final String LITERAL = "(?<![\\w])[eE]'(?:[^'\\\\]++|''|\\\\.)*+'|'(?:[^']++|'')*+'";

    private TypeLocation() {}

    /** With its types in this schema, or for null in their own. An extension's stay where they are. */
    public static DataType inSchema(DataType type, @Nullable String schema) {
        return schema == null ? type : renamed(type, name -> new TableName(schema, name.name()));
    }

    /** With other names for its types, also where a domain's expressions name them. */
    public static DataType renamed(DataType type, UnaryOperator<TableName> place) {
        Map<TableName, UserType> moved = new LinkedHashMap<>();
        return type.withUserTypes(each -> {
            UserType.Definition definition = each.definition();
            if (definition instanceof UserType.Installed) {
                return each;
            }
            if (definition instanceof UserType.Domain domain) {
                UserType.Rule byDefault = domain.byDefault();
                definition = new UserType.Domain(
                        domain.base(),
                        domain.collation(),
                        domain.nullable(),
                        byDefault == null ? null : respelled(byDefault, moved),
                        domain.checks().stream()
                                .map(check -> respelled(check, moved))
                                .toList());
            } else if (definition instanceof UserType.Range range) {
                definition = new UserType.Range(range.subtype(), range.options(), place.apply(range.multirange()));
            }
            UserType next = each.named(place.apply(each.name())).defined(definition);
            if (!next.name().equals(each.name())) {
                moved.put(each.name(), next);
            }
            return next;
        });
    }

    private static UserType.Rule respelled(UserType.Rule rule, Map<TableName, UserType> moved) {
        String sql = rule.sql();
        for (Map.Entry<TableName, UserType> type : moved.entrySet()) {
            Pattern mention = Pattern.compile(
                    LITERAL + "|(?<![\\w\".])(" + spellings(type.getKey().schema()) + "\\."
                            + spellings(type.getKey().name()) + ")(?![\\w\"(])",
                    Pattern.DOTALL);
            sql = mention.matcher(sql)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            found.group(1) == null
                                    ? found.group()
                                    : type.getValue().sql()));
        }
        return rule.spelled(sql);
    }

    private static String spellings(String name) {
        return "(?:" + Pattern.quote('"' + name.replace("\"", "\"\"") + '"') + "|" + Pattern.quote(name) + ")";
    }
}
