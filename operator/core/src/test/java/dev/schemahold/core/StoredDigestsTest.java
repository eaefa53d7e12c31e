package dev.schemahold.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds, approvals and masks are known again by these texts, so no renamed or reordered constant may change them. */
class StoredDigestsTest {
    @Test
    void aPlanHasItsActionsByTheirLabelsInAFixedOrder() {
        List<Option> options = Stream.of(Action.values())
                .map(action -> new Option(action, "", List.of(), List.of()))
                .toList();

        assertThat(Option.plan(options))
                .isEqualTo("p-"
                        + Digests.of(
                                8, List.of("apply", "restore", "newVersion", "replaceColumn", "resync", "discard")));
    }

    @Test
    void aFindingIsKnownByItsKindAndItsTypes() {
        Change change = Change.ofColumn(
                Change.Kind.TYPE_WIDENED, "n", new DataType("postgres", "integer", Values.Integral.signed(32)), null);

        assertThat(new Finding(
                                "values:2",
                                Scope.COLUMN,
                                List.of(change),
                                Message.read(""),
                                2,
                                false,
                                List.of(),
                                "",
                                null)
                        .signature())
                .isEqualTo("values:2/" + Digests.of(12, List.of("TYPE_WIDENED", "integer", "null")));
    }

    @Test
    void aMaskIsKnownByItsKindAndItsKey() {
        assertThat(new ColumnPolicy(false, new Mask(Mask.Kind.HASH, "k")).label())
                .isEqualTo("HASH:86df0");
        assertThat(new ColumnPolicy(false, new Mask(Mask.Kind.REDACT, null)).label())
                .isEqualTo("REDACT:fdf32");
    }

    @Test
    void noColumnHasATypeThatOnlyJavaCanName() {
        assertThatThrownBy(() -> Column.optional("n", DataType.of(new Values.Bool())))
                .hasMessageContaining("until a dialect has mapped it");
    }
}
