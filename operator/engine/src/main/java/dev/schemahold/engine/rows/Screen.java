package dev.schemahold.engine.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.desired.Treatment;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.settings.StreamSettings;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Applies exclusions and masks to rows as they leave the source. One thread uses it. */
public final class Screen implements UnaryOperator<Row> {

    private static final String HMAC = "HmacSHA256";

    private final List<Treatment> treatments;
    private final Map<Integer, Mac> macs = new HashMap<>();
    private final boolean hides;

    /** Takes a treatment for each cell. An excluded cell comes out unsent. */
    public Screen(List<Treatment> treatments) {
        this.treatments = treatments;
        hides = treatments.stream().anyMatch(Treatment::hides);
    }

    /** For rows that have these of the table's columns. */
    public static Screen of(StreamSettings stream, SourceTable table, Pins pins, List<Integer> columns) {
        List<Treatment> all = Treatment.of(stream, table, pins);
        List<Integer> ids = table.columns().stream().map(SourceColumn::id).toList();
        return new Screen(columns.stream().map(id -> all.get(ids.indexOf(id))).toList());
    }

    @Override
    public Row apply(Row row) {
        if (!hides) {
            return row;
        }
        RowBuilder screened = new RowBuilder(row.size());
        for (int i = 0; i < row.size(); i++) {
            Treatment treatment = treatments.get(i);
            Mask mask = treatment.mask();
            if (treatment.excluded()) {
                screened.addUnsent();
            } else if (mask == null || row.length(i) < 0) {
                screened.add(row, i);
            } else if (mask.kind() == Mask.Kind.REDACT) {
                screened.add(Mask.REDACTED);
            } else if (row.isOversized(i)) {
                screened.add(row, i);
            } else {
                Mac mac = macs.computeIfAbsent(i, cell -> mac(requireNonNull(mask.key())));
                mac.update(row.data(), row.offset(i), row.length(i));
                screened.add(HexFormat.of().formatHex(mac.doFinal()));
            }
        }
        return screened.build();
    }

    private static Mac mac(String key) {
        if (key.isEmpty()) {
            throw new Failure(
                    Reason.INVALID_STREAM, "the key of a hash mask is empty. Put a long random value in its Secret");
        }
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + HMAC, e);
        }
    }
}
