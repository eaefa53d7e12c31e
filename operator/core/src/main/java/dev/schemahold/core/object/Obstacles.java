package dev.schemahold.core.object;

import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObjectName.Kind;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Widening;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Which objects must be dropped before a table's own steps can run. */
public final class Obstacles {

    private Obstacles() {}

    /** Those of these objects and of their users that are the flow's own, each before those that it uses. */
    public static List<SchemaObject> withUsers(Set<ObjectName> names, ObjectListing observed, Set<ObjectName> own) {
        Stream<SchemaObject> named = names.stream()
                .map(observed.objects()::get)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(SchemaObject::kind).reversed());
        return Stream.concat(new Dependents(observed).of(names).stream(), named)
                .filter(object -> own.contains(object.name()))
                .distinct()
                .toList();
    }

    static boolean blocks(SchemaObject object, TableName table, Step step, ObjectDialect dialect) {
        Kind kind = object.kind();
        boolean reads = object.uses().stream().anyMatch(used -> used.table().equals(table));
        boolean refers = kind == Kind.FOREIGN_KEY && reads && !object.table().equals(table);
        if (dialect.blocks(object, table, step)) {
            return true;
        } else if (step instanceof Step.DropTable) {
            return refers || (kind == Kind.VIEW && reads);
        } else if (step instanceof Step.Truncate) {
            return refers;
        } else if (step instanceof Step.SetKey) {
            return refers || object.uses().contains(ObjectName.of(Kind.KEY_NAME, table));
        } else if (step instanceof Step.DropColumn drop) {
            return uses(object, table, drop.column())
                    && (kind == Kind.VIEW || kind == Kind.FOREIGN_KEY || computesAnother(object, drop.column()));
        } else if (step instanceof Step.AlterType alter) {
            // The migration itself makes views again. Other SQL may not suit a type of another kind.
            boolean mayNotSuit = !Widening.covers(alter.to(), alter.from())
                    && kind != Kind.VIEW
                    && (object.definition().isNative() || kind == Kind.IDENTITY);
            return uses(object, table, alter.column())
                    && (kind == Kind.FOREIGN_KEY || computesAnother(object, alter.column()) || mayNotSuit);
        } else if (step instanceof Step.SetNullable set) {
            return set.nullable() && object.name().equals(new ObjectName(Kind.IDENTITY, table, set.column()));
        }
        return step instanceof Step.SetDefault set
                && (kind == Kind.IDENTITY || kind == Kind.GENERATED)
                && object.name().equals(new ObjectName(kind, table, set.column()));
    }

    private static boolean uses(SchemaObject object, TableName table, String column) {
        return object.uses().contains(ObjectName.column(table, column));
    }

    private static boolean computesAnother(SchemaObject object, String column) {
        return object.kind() == Kind.GENERATED && !object.name().name().equals(column);
    }
}
