package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.type.DataType;
import dev.schemahold.engine.connect.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeTablesTest {
    @ParameterizedTest
    @CsvSource({
        "PostgreSQL into MySQL or MariaDB, postgres, mysql",
        "MySQL or MariaDB into PostgreSQL, mysql, postgres",
        "PostgreSQL into DuckDB, postgres, duckdb",
        "MySQL or MariaDB into DuckDB, mysql, duckdb"
    })
    void theManualsTableIsWhatTheConnectorsDo(String heading, String source, String destination) throws IOException {
        Dialect from = Connectors.of(source).dialect();
        Dialect to = Connectors.of(destination).dialect();
        List<String[]> rows = Files.readAllLines(Path.of("../../docs/reference/types.md")).stream()
                .dropWhile(line -> !line.equals("## " + heading))
                .dropWhile(line -> !line.startsWith("| `"))
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.replace("`", "").split("\\|", -1))
                .toList();

        assertThat(rows).hasSizeGreaterThan(20).allSatisfy(row -> {
            DataType type = from.parse(row[1].strip());
            DataType mapped = to.map(type);
            DataType exact = to.exact(type);
            assertThat(mapped.sql()).as(type.sql()).isEqualTo(row[2].strip());
            assertThat(exact.sameAs(mapped) ? "" : exact.sql()).as(type.sql()).isEqualTo(row[4].strip());
            assertThat(row[3].isBlank())
                    .as("whether nothing of %s is held", type.sql())
                    .isEqualTo(exact.sameAs(mapped));
        });
    }
}
