package dev.schemahold.connectors.iceberg.parquet;

import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.schema.MessageType;

/** What a table's properties ask of the encoding of its columns. Sizes in bytes are ours to choose, as they decide what is in memory. */
final class ColumnSettings {

    private static final int PAGES_IN_A_GROUP = 16;

    final ParquetProperties parquet;
    private final Set<String> special = new HashSet<>();

    ColumnSettings(Schema schema, MessageType stored, Map<String, String> properties, int rowGroupBytes) {
        int pageBytes = rowGroupBytes / PAGES_IN_A_GROUP;
        ParquetProperties.Builder all = ParquetProperties.builder()
                .withPageSize(pageBytes)
                .withDictionaryPageSize(
                        Math.max(1 << 10, pageBytes / schema.columns().size()))
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(1000)
                .withPageRowCountLimit(PropertyUtil.propertyAsInt(
                        properties,
                        TableProperties.PARQUET_PAGE_ROW_LIMIT,
                        TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT))
                .withMaxBloomFilterBytes(PropertyUtil.propertyAsInt(
                        properties,
                        TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES,
                        TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT))
                .withAdaptiveBloomFilterEnabled(PropertyUtil.propertyAsBoolean(
                        properties, TableProperties.PARQUET_BLOOM_FILTER_ADAPTIVE_ENABLED, false));
        for (ColumnDescriptor column : stored.getColumns()) {
            org.apache.parquet.schema.Type.ID id = column.getPrimitiveType().getId();
            String name = id == null ? null : schema.findColumnName(id.intValue());
            String path = String.join(".", column.getPath());
            Function<String, Optional<String>> asked = prefix -> {
                Optional<String> value = Optional.ofNullable(name).map(known -> properties.get(prefix + known));
                value.ifPresent(any -> special.add(column.getPath()[0]));
                return value;
            };
            asked.apply(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX)
                    .ifPresent(value -> all.withBloomFilterNDV(path, Long.parseLong(value)));
            asked.apply(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX)
                    .ifPresent(value -> all.withBloomFilterFPP(path, Double.parseDouble(value)));
            asked.apply(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX)
                    .ifPresent(value -> all.withBloomFilterEnabled(path, Boolean.parseBoolean(value)));
            asked.apply(TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX)
                    .ifPresent(value -> all.withStatisticsEnabled(path, Boolean.parseBoolean(value)));
            asked.apply(TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX)
                    .ifPresent(value -> all.withDictionaryEncoding(path, Boolean.parseBoolean(value)));
        }
        parquet = all.build();
    }

    /** Whether the column that has this name in the file has settings of its own, such as a Bloom filter. */
    boolean isSpecial(String column) {
        return special.contains(column);
    }
}
