package dev.schemahold.api;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import dev.schemahold.core.Reason;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.settings.TypeChanges;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Arrays;
import java.util.List;

/** The JSON form of the resources. They use core's enums, which know nothing of Jackson, so the spelling is set here. */
public final class ApiJson {
    private static final List<Class<?>> TYPED_BY_USERS = List.of(
            Action.class,
            Mode.class,
            SchemaPolicy.class,
            TypeChanges.class,
            Mask.Kind.class,
            StandIn.Kind.class,
            StreamSettings.Quarantine.class,
            DestinationSettings.ExistingTables.class,
            DestinationSettings.Versioning.class,
            DestinationSettings.DroppedColumns.class,
            DestinationSettings.DroppedTables.class,
            DestinationSettings.RenamedTables.class,
            DestinationSettings.Deletes.class,
            DestinationSettings.Truncates.class,
            DestinationSettings.WideDecimals.class,
            Carry.class,
            Definition.Timing.class,
            Definition.ForeignKey.Action.class,
            TableFormat.WriteMode.class);
    private static final List<Class<?>> REPORTED = List.of(
            Scope.class, HoldState.class, Change.Kind.class, Hazard.Code.class, HistoryEntry.Kind.class, Reason.class);

    private static final class Spellings extends JacksonAnnotationIntrospector {
        @Override
        public String[] findEnumValues(
                MapperConfig<?> config, AnnotatedClass type, Enum<?>[] constants, String[] names) {
            if (TYPED_BY_USERS.contains(type.getRawType())) {
                return Arrays.stream(constants).map(Spelling::lowerCamel).toArray(String[]::new);
            }
            if (REPORTED.contains(type.getRawType())) {
                return Arrays.stream(constants).map(Spelling::upperCamel).toArray(String[]::new);
            }
            return super.findEnumValues(config, type, constants, names);
        }

        /** The reference has promised {@code wideDecimals} in capitals too. */
        @Override
        public void findEnumAliases(
                MapperConfig<?> config, AnnotatedClass type, Enum<?>[] constants, String[][] aliases) {
            super.findEnumAliases(config, type, constants, aliases);
            if (type.getRawType() == DestinationSettings.WideDecimals.class) {
                Arrays.setAll(aliases, i -> new String[] {constants[i].name()});
            }
        }
    }

    private ApiJson() {}

    /** A new mapper, which the caller may configure further. */
    public static ObjectMapper mapper() {
        return new ObjectMapper().setAnnotationIntrospector(new Spellings()).registerModule(ProblemJson.module());
    }

    /** What a Kubernetes client needs in order to read and write the resources. */
    public static KubernetesSerialization serialization() {
        // It must find the built-in kinds: a watch that cannot read a Status never learns that it has expired.
        return new KubernetesSerialization(mapper(), true);
    }
}
