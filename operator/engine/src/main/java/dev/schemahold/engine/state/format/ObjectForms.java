package dev.schemahold.engine.state.format;

import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.object.ObjectLedger;
import dev.schemahold.core.object.ObjectRecord;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.settings.Carry;
import dev.schemahold.spi.format.StoredForm;
import java.util.List;
import java.util.Map;

/** Which schema objects a flow has made or adopted. */
public final class ObjectForms {

    private static final StoredForm<Carry> CARRY = constants(Carry.values(), constant -> switch (constant) {
        case INDEXES -> "INDEXES";
        case CONSTRAINTS -> "CONSTRAINTS";
        case DEFAULTS -> "DEFAULTS";
        case COMMENTS -> "COMMENTS";
        case VIEWS -> "VIEWS";
        case SEQUENCES -> "SEQUENCES";
    });

    private static final StoredForm<ObjectName> NAME = object(json -> new ObjectName(
            json.required("kind", constants(ObjectName.Kind.values(), ObjectName.Kind::noun), ObjectName::kind),
            json.required("table", TABLE_NAME, ObjectName::table),
            json.required("name", TEXT, ObjectName::name)));

    private static final StoredForm<ObjectRecord.Displaced> DISPLACED = object(json ->
            new ObjectRecord.Displaced(json.nullable("approved", TEXT.set(), ObjectRecord.Displaced::approved)));

    private static final StoredForm<ObjectRecord> RECORD = object(json -> new ObjectRecord(
            json.required("key", TEXT, ObjectRecord::key),
            json.required("owner", TEXT, ObjectRecord::owner),
            json.required("stream", TEXT, ObjectRecord::stream),
            json.required("name", NAME, ObjectRecord::name),
            json.nullable("carry", CARRY, ObjectRecord::carry),
            json.required("wanted", TEXT, ObjectRecord::wanted),
            json.nullable("observed", TEXT, ObjectRecord::observed),
            json.sparse("displaced", DISPLACED, ObjectRecord::displaced),
            requireNonNullElse(
                    json.sparse("grants", TEXT.list(), record -> record.grants().isEmpty() ? null : record.grants()),
                    List.of())));

    public static final StoredForm<ObjectLedger> LEDGER = object(json -> {
        List<ObjectRecord> records = json.required(
                "records", RECORD.list(), ledger -> List.copyOf(ledger.records().values()));
        return new ObjectLedger(
                        Map.of(),
                        json.required("carried", CARRY.set(), ObjectLedger::carried),
                        json.required("dismissed", TEXT.set(), ObjectLedger::dismissed))
                .with(records);
    });

    private ObjectForms() {}
}
