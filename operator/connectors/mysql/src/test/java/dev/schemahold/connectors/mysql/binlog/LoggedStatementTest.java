package dev.schemahold.connectors.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Digests;
import dev.schemahold.core.Failure;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoggedStatementTest {
    private static String xid(String text) {
        return new LoggedStatement("shop", text, false, true).xid();
    }

    /** The digest is part of a stored position. */
    @ParameterizedTest
    @ValueSource(strings = {"XA END X'61',X'',1", "XA COMMIT X'61',X'',1 ", "xa\trollback\nX'61',X'',1"})
    void everyStatementOfAnXaTransactionHasOneId(String text) {
        assertThat(xid(text)).isEqualTo(Digests.of(16, List.of("X'61',X'',1")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"XA END", "XA COMMIT  ", "XA/**/ROLLBACK", "XA END'secret'"})
    void anXaStatementWithNoIdIsDamage(String text) {
        assertThatThrownBy(() -> xid(text))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("binary log is damaged: an XA statement names no transaction")
                .hasMessageNotContaining("secret");
    }
}
