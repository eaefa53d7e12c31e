package dev.schemahold.api.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Formats;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.pipeline.ColumnSpec;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.api.pipeline.SchemaCheckSpec;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.DestinationSettings.Deletes;
import dev.schemahold.core.settings.DestinationSettings.DroppedColumns;
import dev.schemahold.core.settings.DestinationSettings.DroppedTables;
import dev.schemahold.core.settings.DestinationSettings.ExistingTables;
import dev.schemahold.core.settings.DestinationSettings.RenamedTables;
import dev.schemahold.core.settings.DestinationSettings.Truncates;
import dev.schemahold.core.settings.DestinationSettings.Versioning;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.NameTemplate;
import dev.schemahold.core.settings.Schedule;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.SourceObjects;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.settings.TypeChanges;
import dev.schemahold.core.settings.Where;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the settings of one flow. Every default is here. */
public final class Resolver {
    private final PipelineSpec spec;
    private final DestinationSpec destination;
    private final Credentials credentials;

    private Resolver(PipelineSpec spec, DestinationSpec destination, Credentials credentials) {
        this.spec = spec;
        this.destination = destination;
        this.credentials = credentials;
    }

    /**
     * The Pipeline must have passed admission, and {@link PipelineCheck} must find nothing that stalls all of it. A
     * stream that the check refuses is suspended. Throws {@link Unresolved}.
     */
    public static FlowSettings resolve(Pipeline pipeline, DestinationSpec destination, Credentials credentials) {
        PipelineSpec spec = pipeline.getSpec();
        TypeCheck.check(spec, destination, credentials::type).stream()
                .findFirst()
                .ifPresent(violation -> {
                    throw Unresolved.invalidSpec(violation);
                });
        var resolver = new Resolver(spec, destination, credentials);
        SchemaCheckSpec check = requireNonNullElse(spec.schemaCheck(), SchemaCheckSpec.DEFAULT);
        return new FlowSettings(
                pipeline.getMetadata().getName(),
                pipeline.recordId(),
                spec.suspended(),
                schedule(requireNonNullElse(check.interval(), "30s"), check.schedule(), check.timeZone()),
                duration(check.cooldown(), "0s"),
                Formats.bytes(requireNonNullElse(spec.maxHeldSize(), "10Gi")),
                resolver.source(),
                resolver.destination(pipeline.recordId()));
    }

    private SourceSettings source() {
        SourceSpec source = spec.source();
        return new SourceSettings(
                source.connectionRef() == null
                        ? null
                        : credentials.endpoint(source.connectionRef().name()),
                schedule(requireNonNullElse(source.interval(), "1m"), source.schedule(), source.timeZone()),
                source.streams().stream().map(this::stream).toList(),
                source.excludeStreams().stream().map(source::pattern).toList(),
                source.initialLoad() != SourceSpec.InitialLoad.NONE,
                requireNonNullElse(source.parallelism(), 2),
                source.maxRetainedLog() == null ? null : Formats.bytes(source.maxRetainedLog()),
                new SourceObjects(
                        requireNonNullElse(spec.schemaPolicy(), SchemaPolicy.ACCEPT), Declarations.of(source)));
    }

    private DestinationSettings destination(String id) {
        Endpoint endpoint = credentials.endpoint(destination.connectionRef().name());
        ConnectionSpec.Type type = ConnectionSpec.Type.of(endpoint);
        return new DestinationSettings(
                destination.name(),
                endpoint,
                destination.schema() == null
                                && spec.source().mode().capabilities().pushed()
                        ? id.replaceAll("[-.]", "_")
                        : destination.schema(),
                requireNonNullElse(destination.existingTables(), ExistingTables.HOLD),
                requireNonNullElse(destination.versioning(), Versioning.COUNTER),
                requireNonNullElse(destination.droppedColumns(), DroppedColumns.KEEP),
                requireNonNullElse(destination.droppedTables(), DroppedTables.HOLD),
                requireNonNullElse(destination.renamedTables(), RenamedTables.HOLD),
                Set.copyOf(destination.carry()),
                duration(destination.dropAfter(), "4h"),
                requireNonNullElse(destination.backfill(), true),
                requireNonNullElse(destination.deletes(), Deletes.HARD),
                requireNonNullElse(destination.syncedAt(), false),
                requireNonNullElse(destination.truncates(), Truncates.APPLY),
                duration(destination.lockTimeout(), "3s"),
                requireNonNullElse(destination.wideDecimals(), DestinationSettings.WideDecimals.TEXT),
                requireNonNullElse(destination.versionLegacyFloatColumns(), false),
                type.isStaged()
                        ? new DestinationSettings.Staging(
                                state(id, endpoint), duration(destination.commitInterval(), "1m"))
                        : null,
                type == ConnectionSpec.Type.ICEBERG ? iceberg() : null);
    }

    private Endpoint state(String id, Endpoint sink) {
        if (destination.stateRef() == null) {
            return credentials
                    .defaultState(id, sink)
                    .orElseThrow(() -> new Unresolved(
                            "InvalidSpec",
                            "The destination " + destination.name() + " needs a stateRef, because " + sink.type()
                                    + " cannot keep positions and held values, and a pod's own files are lost with the pod",
                            "Name a Connection of type postgres, mysql or sqlite there"));
        }
        Endpoint state = credentials.endpoint(destination.stateRef().name());
        if (LocalPaths.file(state).isPresent() && LocalPaths.file(state).equals(LocalPaths.file(sink))) {
            throw new Unresolved(
                    "InvalidSpec",
                    "The destination " + destination.name()
                            + " and its stateRef name one file, which takes one writer at a time",
                    "Give the state a file of its own");
        }
        return state;
    }

    private DestinationSettings.Iceberg iceberg() {
        DestinationSettings.Iceberg usual = DestinationSettings.Iceberg.DEFAULT;
        DestinationSpec.IcebergSpec given = destination.iceberg();
        return given == null
                ? usual
                : new DestinationSettings.Iceberg(
                        requireNonNullElse(given.formatVersion(), usual.formatVersion()),
                        requireNonNullElse(given.writeMode(), usual.writeMode()));
    }

    private StreamSettings stream(StreamSpec stream) {
        Optional<StreamSpec.ForDestination> here = stream.destinations().stream()
                .filter(entry -> entry.name().equals(destination.name()))
                .findFirst();
        TypeChanges typeChanges = here.map(StreamSpec.ForDestination::typeChanges)
                .or(() -> Optional.ofNullable(stream.typeChanges()))
                .orElse(requireNonNullElse(destination.typeChanges(), TypeChanges.REFUSE));
        Mode mode = requireNonNullElse(stream.mode(), spec.source().mode());
        boolean refused = PipelineCheck.refuses(spec, stream);
        List<String> partitionBy =
                here.map(StreamSpec.ForDestination::partitionBy).orElse(stream.partitionBy());
        return new StreamSettings(
                spec.source().pattern(stream.name()),
                mode,
                Boolean.TRUE.equals(stream.fullWithoutKey()),
                requireNonNullElse(stream.schemaPolicy(), requireNonNullElse(spec.schemaPolicy(), SchemaPolicy.ACCEPT)),
                typeChanges,
                requireNonNullElse(stream.suspend(), false) || refused,
                table(
                        here.map(StreamSpec.ForDestination::table).orElse(stream.table()),
                        refused ? null : stream.tableTemplate()),
                stream.where() == null ? null : new Where(stream.where()),
                stream.key(),
                stream.cursor(),
                duration(stream.lookback(), "0s"),
                stream.quarantine(),
                stream.includeColumns(),
                stream.excludeColumns(),
                stream.held() == null ? StandIn.NULL : new StandIn(stream.held(), stream.heldValue()),
                stream.groups(),
                stream.columns().stream().map(this::column).toList(),
                spec.source().declaredTypes(),
                refused ? List.of() : Declarations.of(stream),
                partitionBy == null || refused
                        ? null
                        : partitionBy.stream().map(Partition::parse).toList(),
                mode.capabilities());
    }

    private @Nullable NameTemplate table(@Nullable String name, @Nullable String own) {
        if (name != null) {
            return NameTemplate.fixed(name);
        }
        String template = own == null ? destination.tableTemplate() : own;
        return template == null ? null : NameTemplate.parse(template);
    }

    private ColumnSettings column(ColumnSpec column) {
        ColumnSpec.MaskSpec mask = column.mask();
        return new ColumnSettings(
                column.name(),
                column.as(),
                column.type(),
                column.nullable(),
                column.defaultValue(),
                column.previousName(),
                mask == null
                        ? null
                        : new Mask(mask.type(), mask.keyFrom() == null ? null : credentials.secret(mask.keyFrom())),
                Boolean.TRUE.equals(column.unmasked()),
                column.held() == null ? null : new StandIn(column.held(), column.heldValue()));
    }

    private static Schedule schedule(String interval, @Nullable String cron, @Nullable String zone) {
        return cron == null
                ? new Schedule.Every(Formats.duration(interval))
                : new Schedule.Cron(cron, ZoneId.of(requireNonNullElse(zone, "UTC")));
    }

    private static Duration duration(@Nullable String text, String otherwise) {
        return Formats.duration(requireNonNullElse(text, otherwise));
    }
}
