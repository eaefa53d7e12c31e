package dev.schemahold.core.desired;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.Values;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TypeDeclarationsTest {
    private static final DataType INT = new DataType("postgres", "integer", Values.Integral.signed(32));
    private static final TableName TABLE = new TableName("public", "t");

    private static DataType type(String name, UserType.Definition definition) {
        return new UserType(new TableName("public", name), "1", definition, "").asType("postgres");
    }

    @Test
    void enumsAndDomainsAreDeclaredAndTheRestNamed() {
        DataType mood = type("my.mood", UserType.Labels.of(List.of("sad", "glad")));
        DataType year = type(
                "year",
                new UserType.Domain(
                        INT, "", false, null, List.of(new UserType.Rule("sane", "(VALUE > 1900)", true, ""))));
        SourceTable table = new SourceTable(
                "1",
                TABLE,
                List.of(
                        new SourceColumn(1, "id", INT, true),
                        new SourceColumn(2, "moods", mood.array(), true),
                        new SourceColumn(3, "v", type("vector", new UserType.Installed("vector", "(20)")), true)),
                List.of(),
                "");

        TypeDeclarations declared = TypeDeclarations.of(List.of(table), List.of(year));

        assertThat(declared.columns().get(TABLE))
                .isEqualTo(Map.of("id", "integer", "moods", "public.\"my.mood\"[]", "v", "public.vector(20)"));
        assertThat(declared.types())
                .isEqualTo(new DeclaredTypes(
                        List.of(new DeclaredTypes.Enumeration("public.\"my.mood\"", List.of("sad", "glad"))),
                        List.of(new DeclaredTypes.Domain(
                                "public.year",
                                "integer",
                                false,
                                null,
                                List.of(new DeclaredTypes.Check("sane", "(VALUE > 1900)"))))));
    }

    @Test
    void aDomainsExpressionFollowsItsBaseToAnotherSchemaAndItsTextStays() {
        DataType mood = type("mood", UserType.Labels.of(List.of("public.mood")));
        UserType.Rule byDefault = new UserType.Rule("", "'public.mood'::public.mood", true, "");

        DataType moved =
                TypeLocation.inSchema(type("d", new UserType.Domain(mood, "", true, byDefault, List.of())), "copy");

        assertThat(moved.domains().get(0).byDefault().sql()).isEqualTo("'public.mood'::\"copy\".\"mood\"");
    }
}
