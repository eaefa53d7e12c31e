package dev.schemahold.connectors.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.mysql.binlog.LoggedStatement;
import dev.schemahold.connectors.sql.mysql.MySqlText;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.fuzz.FuzzTarget;
import java.util.List;

/** A statement in the binary log, under each way of quoting. None is refused, and any text must read back as a quoted name. */
public final class DdlTarget implements FuzzTarget {
    private static final List<TableName> KNOWN = List.of(new TableName("shop", "orders"));

    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        assertThat(effects(text, false)).doesNotContainNull();
        assertThat(effects(text, true)).doesNotContainNull();
        assertThat(effects("TRUNCATE " + MySqlText.quote(text), false))
                .containsExactly(new Effect.Truncated(new TableName("shop", text)));
        return true;
    }

    private static List<Effect> effects(String sql, boolean ansi) {
        return Effects.of(SqlWords.of(new LoggedStatement("shop", sql, ansi, !ansi)), null, KNOWN);
    }
}
