package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.DeclaredType;
import dev.schemahold.core.desired.TypeLocation;
import dev.schemahold.core.policy.Difference;
import dev.schemahold.core.policy.Response;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans for the types that no column has: those that the Pipeline declares, and with {@code carry} the source's. They belong to no table, so
 * whichever is planned first sees to them.
 */
final class SpareTypes {
    private SpareTypes() {}

    /** They may include some that another table's columns have. */
    static List<DataType> of(PlanInput in) {
        PlanSettings settings = in.settings();
        String schema = settings.destination().schema();
        List<DataType> types = new ArrayList<>();
        if (!settings.stream().types().equals(DeclaredTypes.NONE)) {
            String own = in.desired().source().name().schema();
            types.addAll(new DeclaredType(
                            settings.stream(),
                            settings.dialect(),
                            own.isEmpty() ? in.desired().table().schema() : own)
                    .all(schema));
        }
        settings.objects().source().types().stream()
                .filter(type -> settings.dialect().hasUserTypes(type.dialect()))
                .forEach(type -> types.add(TypeLocation.inSchema(type, schema)));
        return types;
    }

    /** Takes whether the table is being created, which no policy holds back. */
    static void plan(PlanBuilder builder, boolean creating) {
        if (builder.in.sourceChanges().gone()
                || (!creating && builder.respond(Difference.TYPE_REDEFINED) != Response.CARRY)) {
            return;
        }
        for (DataType type : of(builder.in)) {
            if (type.userTypes().stream().allMatch(each -> canBeHad(builder, each))) {
                type.userTypes().forEach(each -> plan(builder, each));
            }
        }
    }

    private static boolean canBeHad(PlanBuilder builder, UserType type) {
        UserType found =
                builder.table.types().find(type.name()).map(ObservedType::type).orElse(null);
        if (found == null) {
            return type.needs().isEmpty()
                    && !(type.definition() instanceof UserType.Installed)
                    && !type.name().equals(builder.table.name());
        }
        return !(found.definition() instanceof UserType.Unusable)
                && found.name().equals(type.name());
    }

    private static void plan(PlanBuilder builder, UserType wanted) {
        PlannedTypes types = builder.table.types();
        ObservedType found = types.find(wanted.name()).orElse(null);
        if (found == null) {
            types.create(wanted).ifPresent(builder.table::run);
            return;
        }
        if (found.used()
                || found.access() != ObservedType.Access.OWNED
                || wanted.definition() instanceof UserType.Installed) {
            return;
        }
        // All of a declared type is the Pipeline's. A source's may be someone else's of that name, and loses nothing.
        boolean declared = wanted.id().isEmpty();
        UserType merged = new TypeMerge(found.type(), declared ? found.type() : null, wanted)
                .result()
                .orElse(null);
        if (merged == null && declared) {
            Step.RedefineType aside = types.setAside(found.type());
            builder.table.run(aside);
            builder.table.types().create(wanted).ifPresent(builder.table::run);
            builder.table.run(new Step.DropType(aside.to().name()));
        } else if (merged != null
                && !merged.equals(found.type())
                && (declared || TypeMerge.takes(found.type(), wanted))) {
            builder.table.run(new Step.RedefineType(found.type(), merged));
        }
    }
}
