package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link ColumnMapping} while a plan is being drawn up. */
final class PlannedMapping {
    final int id;
    int sourceId;
    DesiredColumn seen;
    String name;
    DataType type;
    Column wanted;

    @Nullable
    SinkColumn place;

    final List<SinkColumn> versions;
    ColumnMapping.Status status;

    @Nullable
    Instant missingSince;

    boolean stale;
    boolean unfilled;

    /** Whether the source has the column now. */
    boolean present;
    /** Whether someone removed its column from the destination. */
    boolean missing;
    /** Whether it has a mask now that it did not have when its values were delivered. */
    boolean masked;

    PlannedMapping(ColumnMapping mapping) {
        id = mapping.id();
        sourceId = mapping.sourceId();
        seen = mapping.seen();
        name = mapping.name();
        type = mapping.type();
        wanted = mapping.wanted();
        place = mapping.place();
        versions = new ArrayList<>(mapping.versions());
        status = mapping.status();
        missingSince = mapping.missingSince();
        stale = mapping.stale();
        unfilled = mapping.unfilled();
    }

    /** A column that the source has and that has no place yet. */
    static PlannedMapping of(int id, DesiredColumn column) {
        PlannedMapping mapping = new PlannedMapping(new ColumnMapping(
                id,
                column.sourceId(),
                column,
                column.name(),
                column.type(),
                column.column(),
                null,
                List.of(),
                ColumnMapping.Status.LIVE,
                null,
                false,
                false));
        mapping.present = true;
        return mapping;
    }

    ColumnMapping mapping() {
        return new ColumnMapping(
                id,
                sourceId,
                seen,
                name,
                type,
                wanted,
                place,
                List.copyOf(versions),
                status,
                missingSince,
                stale,
                unfilled);
    }

    /** Whether no plan has anything to do or to ask about it. */
    boolean isAsAccepted() {
        return status == ColumnMapping.Status.EXCLUDED
                ? columns().isEmpty()
                : present && placed() && name.equals(seen.name()) && wanted.equals(seen.column());
    }

    boolean live() {
        return status == ColumnMapping.Status.LIVE;
    }

    boolean placed() {
        return place != null && !missing;
    }

    SinkColumn place() {
        return requireNonNull(place);
    }

    /** Every destination column that it owns. */
    List<SinkColumn> columns() {
        List<SinkColumn> all = new ArrayList<>(versions);
        if (placed()) {
            all.add(place());
        }
        return all;
    }

    /** Has every row's value read again, whatever {@code backfill} says. */
    void refill() {
        stale = true;
        unfilled = false;
    }

    void acceptName() {
        name = seen.name();
        wanted = new Column(seen.column().name(), wanted.type(), wanted.nullable(), wanted.defaultValue());
    }

    void acceptType(DataType source, DataType destination) {
        type = source;
        wanted = new Column(wanted.name(), destination, wanted.nullable(), wanted.defaultValue());
    }

    void acceptType() {
        acceptType(seen.type(), seen.column().type());
    }

    void acceptConstraints(boolean nullable, @Nullable String defaultValue) {
        wanted = new Column(wanted.name(), wanted.type(), nullable, defaultValue);
    }

    /** The subject of a finding that keeps back this column's values. */
    String values() {
        return "values:" + id;
    }
}
