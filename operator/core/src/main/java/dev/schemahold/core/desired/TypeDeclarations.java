package dev.schemahold.core.desired;

import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a Pipeline declares the types of some tables.
 *
 * @param types for {@code spec.source}, each after those that it is based on
 * @param columns the text of each column's type, by its table and its name
 */
public record TypeDeclarations(DeclaredTypes types, Map<TableName, Map<String, String>> columns) {
    /**
     * A composite, a range or an extension's type is named and not declared, so the destination must have it.
     *
     * @param spare the types that no column has; see {@link ObjectListing#types}
     */
    public static TypeDeclarations of(List<SourceTable> tables, List<DataType> spare) {
        Map<TableName, UserType> used = new LinkedHashMap<>();
        Map<TableName, Map<String, String>> columns = new LinkedHashMap<>();
        for (SourceTable table : tables) {
            Map<String, String> own = new LinkedHashMap<>();
            for (SourceColumn column : table.columns()) {
                own.put(column.name(), text(column.type()));
                column.type().userTypes().forEach(type -> used.putIfAbsent(type.name(), type));
            }
            columns.put(table.name(), own);
        }
        spare.forEach(each -> each.userTypes().forEach(type -> used.putIfAbsent(type.name(), type)));
        List<DeclaredTypes.Enumeration> enums = new ArrayList<>();
        List<DeclaredTypes.Domain> domains = new ArrayList<>();
        for (UserType type : used.values()) {
            if (type.definition() instanceof UserType.Labels labels) {
                enums.add(new DeclaredTypes.Enumeration(text(type.name()), labels.texts()));
            } else if (type.definition() instanceof UserType.Domain domain) {
                UserType.Rule byDefault = domain.byDefault();
                domains.add(new DeclaredTypes.Domain(
                        text(type.name()),
                        text(domain.base()),
                        domain.nullable(),
                        byDefault == null ? null : byDefault.sql(),
                        domain.checks().stream()
                                .filter(UserType.Rule::valid)
                                .map(check -> new DeclaredTypes.Check(check.name(), check.sql()))
                                .toList()));
            }
        }
        return new TypeDeclarations(new DeclaredTypes(enums, domains), columns);
    }

    private static String text(DataType type) {
        UserType own = type.userType();
        if (own != null) {
            return text(own.name())
                    + (own.definition() instanceof UserType.Installed installed ? installed.modifier() : "");
        }
        return type.hasUserTypes() && type.values() instanceof Values.ArrayOf array
                ? text(array.element()) + "[]"
                : type.sql();
    }

    private static String text(TableName name) {
        return Stream.of(name.schema(), name.name())
                .map(part -> part.matches("[\\p{L}\\w]+") ? part : '"' + part.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining("."));
    }
}
