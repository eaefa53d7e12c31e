package dev.schemahold.connectors.singer;

import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.spi.format.StoredForm;

/** The stored forms of a flow's position, and of what is kept with a stream's shape. */
final class SingerForms {
    static final StoredForm<RunPosition> RUN_POSITION = object(json -> new RunPosition(
            json.required("run", TEXT, RunPosition::run),
            json.required("parcels", LONG, RunPosition::parcels),
            json.nullable("state", TEXT, RunPosition::state),
            json.required("stateRun", LONG, RunPosition::stateRun),
            json.required("stateLine", LONG, RunPosition::stateLine),
            json.required("ended", BOOLEAN, RunPosition::ended),
            json.optional("serial", LONG, RunPosition::serial, 0L),
            json.optional("stateSerial", LONG, RunPosition::stateSerial, 0L)));

    private static final StoredForm<FieldType.Kind> KIND =
            constants(FieldType.Kind.values(), constant -> switch (constant) {
                case BOOLEAN -> "BOOLEAN";
                case INTEGER -> "INTEGER";
                case DOUBLE -> "DOUBLE";
                case NUMBER -> "NUMBER";
                case DATE_TIME -> "DATE_TIME";
                case DATE -> "DATE";
                case TIME -> "TIME";
                case STRING -> "STRING";
                case JSON -> "JSON";
                case ESCAPED -> "ESCAPED";
            });

    private static final StoredForm<FieldType> FIELD_TYPE = object(json -> new FieldType(
            json.required("kind", KIND, FieldType::kind),
            json.required("size", INT, FieldType::size),
            json.required("scale", INT, FieldType::scale)));

    private static final StoredForm<Field> FIELD = object(json ->
            new Field(json.nullable("type", FIELD_TYPE, Field::type), json.required("mixed", BOOLEAN, Field::mixed)));

    private static final StoredForm<StreamMemory.Column> COLUMN = object(json -> new StreamMemory.Column(
            json.required("id", INT, StreamMemory.Column::id),
            json.required("type", FIELD_TYPE, StreamMemory.Column::type)));

    private static final StoredForm<StreamMemory.Property> PROPERTY = object(json -> new StreamMemory.Property(
            json.required("name", TEXT, StreamMemory.Property::name),
            json.nullable("declared", FIELD, StreamMemory.Property::declared),
            json.required("present", BOOLEAN, StreamMemory.Property::present),
            json.required("formerly", INT.list(), StreamMemory.Property::formerly),
            json.required("columns", COLUMN.list(), StreamMemory.Property::columns)));

    private static final StoredForm<StreamMemory.Versions> VERSIONS = object(json -> new StreamMemory.Versions(
            json.required("begun", BOOLEAN, StreamMemory.Versions::begun),
            json.nullable("active", LONG, StreamMemory.Versions::active),
            json.nullable("pending", LONG, StreamMemory.Versions::pending),
            json.required("promised", BOOLEAN, StreamMemory.Versions::promised),
            json.optional("aside", BOOLEAN, StreamMemory.Versions::aside, false),
            json.optional("unactivated", BOOLEAN, StreamMemory.Versions::unactivated, false)));

    static final StoredForm<StreamMemory> STREAM_MEMORY = object(json -> new StreamMemory(
            json.required("lastId", INT, StreamMemory::lastId),
            json.required("properties", PROPERTY.list(), StreamMemory::properties),
            json.required("key", TEXT.list(), StreamMemory::key),
            json.required("versions", VERSIONS, StreamMemory::versions)));

    private SingerForms() {}
}
