package dev.schemahold.engine.state.format;

import static dev.schemahold.spi.format.StoredForm.BIG_INTEGER;
import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;
import static dev.schemahold.spi.format.StoredForm.tagged;
import static dev.schemahold.spi.format.StoredForm.variant;

import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.inspect.SchemaSnapshot;
import dev.schemahold.spi.format.StoredForm;
import java.util.List;

/** Types, columns and tables. */
public final class SchemaForms {
    private static final StoredForm<Values.Temporal.Form> TEMPORAL_FORM =
            constants(Values.Temporal.Form.values(), constant -> switch (constant) {
                case DATE -> "DATE";
                case TIME -> "TIME";
                case TIME_WITH_ZONE -> "TIME_WITH_ZONE";
                case TIMESTAMP -> "TIMESTAMP";
                case INSTANT -> "INSTANT";
            });

    private static final StoredForm<Values.Temporal.Range> TEMPORAL_RANGE =
            constants(Values.Temporal.Range.values(), constant -> switch (constant) {
                case CALENDAR -> "CALENDAR";
                case LENIENT -> "LENIENT";
                case EPOCH -> "EPOCH";
            });

    private static final StoredForm<Values> VALUES = tagged(
            "kind",
            List.of(
                    variant("Bool", Values.Bool.class, json -> new Values.Bool()),
                    variant(
                            "Whole",
                            Values.Integral.class,
                            json -> new Values.Integral(
                                    json.required("min", BIG_INTEGER, Values.Integral::min),
                                    json.required("max", BIG_INTEGER, Values.Integral::max))),
                    variant(
                            "Decimal",
                            Values.Decimal.class,
                            json -> new Values.Decimal(
                                    json.nullable("precision", INT, Values.Decimal::precision),
                                    json.required("scale", INT, Values.Decimal::scale),
                                    json.required("nan", BOOLEAN, Values.Decimal::nan),
                                    json.required("infinity", BOOLEAN, Values.Decimal::infinity))),
                    variant(
                            "Floating",
                            Values.Floating.class,
                            json -> new Values.Floating(
                                    json.required("bits", INT, Values.Floating::bits),
                                    json.required("nonFinite", BOOLEAN, Values.Floating::nonFinite))),
                    variant(
                            "Characters",
                            Values.Characters.class,
                            json -> new Values.Characters(
                                    json.nullable("length", INT, Values.Characters::length),
                                    json.required("padded", BOOLEAN, Values.Characters::padded),
                                    json.required("nul", BOOLEAN, Values.Characters::nul),
                                    json.nullable("bytes", LONG, Values.Characters::bytes))),
                    variant(
                            "Labels",
                            Values.Enumeration.class,
                            json -> new Values.Enumeration(
                                    json.required("labels", TEXT.list(), Values.Enumeration::labels))),
                    variant(
                            "Members",
                            Values.LabelSet.class,
                            json -> new Values.LabelSet(json.required("labels", TEXT.list(), Values.LabelSet::labels))),
                    variant(
                            "Bytes",
                            Values.Bytes.class,
                            json -> new Values.Bytes(
                                    json.nullable("length", LONG, Values.Bytes::length),
                                    json.required("fixed", BOOLEAN, Values.Bytes::fixed))),
                    variant(
                            "Bits",
                            Values.Bits.class,
                            json -> new Values.Bits(
                                    json.nullable("length", INT, Values.Bits::length),
                                    json.required("varying", BOOLEAN, Values.Bits::varying))),
                    variant(
                            "Moment",
                            Values.Temporal.class,
                            json -> new Values.Temporal(
                                    json.required("form", TEMPORAL_FORM, Values.Temporal::form),
                                    json.required("precision", INT, Values.Temporal::precision),
                                    json.required("range", TEMPORAL_RANGE, Values.Temporal::range))),
                    variant(
                            "Span",
                            Values.Interval.class,
                            json -> new Values.Interval(
                                    json.required("fields", TEXT, Values.Interval::fields),
                                    json.required("precision", INT, Values.Interval::precision))),
                    variant(
                            "ArrayOf",
                            Values.ArrayOf.class,
                            json -> new Values.ArrayOf(
                                    json.required("element", SchemaForms.DATA_TYPE, Values.ArrayOf::element))),
                    variant(
                            "Named",
                            Values.Named.class,
                            json -> new Values.Named(json.required("name", TEXT, Values.Named::name)))));

    static final StoredForm<DataType> DATA_TYPE = object(json -> new DataType(
            json.required("dialect", TEXT, DataType::dialect),
            json.required("sql", TEXT, DataType::sql),
            json.required("values", VALUES, DataType::values),
            json.required("limit", TEXT, DataType::limit),
            json.sparse("userType", UserTypeForms.USER_TYPE, DataType::userType)));

    static final StoredForm<Column> COLUMN = object(json -> new Column(
            json.required("name", TEXT, Column::name),
            json.required("type", DATA_TYPE, Column::type),
            json.required("nullable", BOOLEAN, Column::nullable),
            json.nullable("defaultValue", TEXT, Column::defaultValue)));

    private static final StoredForm<SourceColumn> SOURCE_COLUMN = object(json -> new SourceColumn(
            json.required("id", INT, SourceColumn::id),
            json.required("name", TEXT, SourceColumn::name),
            json.required("type", DATA_TYPE, SourceColumn::type),
            json.required("logged", BOOLEAN, SourceColumn::logged),
            json.required("formerly", INT.list(), SourceColumn::formerly)));

    static final StoredForm<SourceTable> SOURCE_TABLE = object(json -> new SourceTable(
            json.required("id", TEXT, SourceTable::id),
            json.required("name", TABLE_NAME, SourceTable::name),
            json.required("columns", SOURCE_COLUMN.list(), SourceTable::columns),
            json.required("key", INT.list(), SourceTable::key),
            json.required("storage", TEXT, SourceTable::storage)));

    public static final StoredForm<SchemaSnapshot> SCHEMA_SNAPSHOT = object(json -> new SchemaSnapshot(
            json.required("format", INT, SchemaSnapshot::format),
            json.required("tables", SOURCE_TABLE.list(), SchemaSnapshot::tables)));

    private SchemaForms() {}
}
