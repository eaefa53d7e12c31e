package dev.schemahold.connectors.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MinorReleaseTest {
    private final Failure failure =
            new Failure(Reason.STATEMENT_FAILED, "refused", Problem.RETRIED, new SQLException("", "XX000"));

    @ParameterizedTest
    @CsvSource({"14, 18", "15, 13", "16, 9", "17, 5"})
    void onlyTheReleasesThatRunOutOfMemoryAreToldToUpgrade(int major, int minor) {
        assertThat(new MinorRelease(major, minor).explain(failure))
                .hasMessageContaining("Upgrade it to " + major + "." + (minor + 1));
        assertThat(new MinorRelease(major, minor + 1).explain(failure)).isSameAs(failure);
        assertThat(new MinorRelease(major, minor - 1).explain(failure)).isSameAs(failure);
    }
}
