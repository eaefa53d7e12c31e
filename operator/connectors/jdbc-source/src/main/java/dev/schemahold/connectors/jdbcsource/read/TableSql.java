package dev.schemahold.connectors.jdbcsource.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.dialect.CatalogColumn;
import dev.schemahold.connectors.jdbcsource.dialect.SourceSyntax;
import dev.schemahold.connectors.jdbcsource.value.Codec;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;

/** The parts of a query on one table, {@code t}, at one moment. Columns go by id. */
final class TableSql {
    private final SourceTable shape;
    private final SourceSyntax syntax;
    private final String qualifier;
    private final Map<String, Codec> codecs;

    TableSql(SourceTable shape, TableListing listing, SourceSyntax syntax, String qualifier) {
        this.shape = shape;
        this.syntax = syntax;
        this.qualifier = qualifier;
        codecs = listing.columns().stream().collect(toMap(CatalogColumn::name, CatalogColumn::codec));
    }

    SourceTable shape() {
        return shape;
    }

    SourceSyntax syntax() {
        return syntax;
    }

    SourceColumn column(int id) {
        return shape.column(id).orElseThrow(() -> Losses.column(shape.name()));
    }

    /** Fails for a column whose values cannot be read exactly. */
    Codec codec(int id) {
        String name = column(id).name();
        Codec codec = requireNonNull(codecs.get(name));
        if (codec.unreadable() != null) {
            throw new Failure(
                    Reason.TABLE_NOT_PREPARED,
                    "The column " + name + " of " + shape.name() + " "
                            + codec.unreadable().why(),
                    codec.unreadable().remedy() + ", or leave it out with excludeColumns");
        }
        return codec;
    }

    String cell(int id) {
        return "t." + syntax.quote(column(id).name());
    }

    String sorted(int id) {
        return codec(id).sorted().apply(cell(id));
    }

    String constant(int id, String value) {
        try {
            return codec(id).literal().apply(value);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "A value that was given for " + column(id).name() + " of " + shape.name()
                            + " is not one of its type, " + column(id).type(),
                    "Correct the range or the key");
        }
    }

    String compare(int id, String operator, String value) {
        return sorted(id) + " " + operator + " " + constant(id, value);
    }

    String select(List<String> items, String condition) {
        return syntax.select() + String.join(", ", items) + " FROM " + syntax.quote(shape.name())
                + (qualifier.isEmpty() ? "" : " " + qualifier) + " t WHERE " + condition;
    }

    String orderBy(List<Integer> ids) {
        return ids.isEmpty() ? "" : ids.stream().map(this::sorted).collect(joining(", ", " ORDER BY ", ""));
    }
}
