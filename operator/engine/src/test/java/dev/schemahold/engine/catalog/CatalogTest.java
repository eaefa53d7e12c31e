package dev.schemahold.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CatalogTest {
    @Test
    void moreThanTwentyThousandTablesAreRefusedWithTheWayOut() {
        List<SourceTable> tables = IntStream.rangeClosed(0, 20_000)
                .mapToObj(i -> new SourceTable("id" + i, new TableName("public", "t" + i), List.of(), List.of(), ""))
                .toList();

        assertThat(new Catalog(tables.subList(1, tables.size()), Map.of()).tables())
                .hasSize(20_000);
        assertThatThrownBy(() -> new Catalog(tables, Map.of()))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("20001 tables", "at most 20000", "several Pipelines");
    }
}
