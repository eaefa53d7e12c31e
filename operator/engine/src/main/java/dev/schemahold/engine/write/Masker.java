package dev.schemahold.engine.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.NameHistory;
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
public final class Masker implements UnaryOperator<Row> {

    private static final String HMAC = "HmacSHA256";

    private final List<ColumnPolicy> columnPolicies;
    private final Map<Integer, Mac> macs = new HashMap<>();
    private final boolean hides;

    /** Takes a column policy for each cell. An excluded cell comes out unsent. */
    public Masker(List<ColumnPolicy> columnPolicies) {
        this.columnPolicies = columnPolicies;
        hides = columnPolicies.stream().anyMatch(ColumnPolicy::hides);
    }

    /** For rows that have these of the table's columns. */
    public static Masker of(StreamSettings stream, SourceTable table, NameHistory nameHistory, List<Integer> columns) {
        List<ColumnPolicy> all = ColumnPolicy.of(stream, table, nameHistory);
        List<Integer> ids = table.columns().stream().map(SourceColumn::id).toList();
        return new Masker(columns.stream().map(id -> all.get(ids.indexOf(id))).toList());
    }

    public boolean hides() {
        return hides;
    }

    @Override
    public Row apply(Row row) {
        if (!hides) {
            return row;
        }
        RowBuilder masked = new RowBuilder(row.size());
        for (int i = 0; i < row.size(); i++) {
            ColumnPolicy columnPolicy = columnPolicies.get(i);
            Mask mask = columnPolicy.mask();
            if (columnPolicy.excluded()) {
                masked.addUnsent();
            } else if (mask == null || row.length(i) < 0) {
                masked.add(row, i);
            } else if (mask.kind() == Mask.Kind.REDACT) {
                masked.add(Mask.REDACTED);
            } else if (row.isOversized(i)) {
                masked.add(row, i);
            } else {
                Mac mac = macs.computeIfAbsent(i, cell -> mac(requireNonNull(mask.key())));
                mac.update(row.data(), row.offset(i), row.length(i));
                masked.add(HexFormat.of().formatHex(mac.doFinal()));
            }
        }
        return masked.build();
    }

    private static Mac mac(String key) {
        if (key.isEmpty()) {
            throw new Failure(
                    Reason.INVALID_STREAM, "the key of a hash mask is empty", "Put a long random value in its Secret");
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
