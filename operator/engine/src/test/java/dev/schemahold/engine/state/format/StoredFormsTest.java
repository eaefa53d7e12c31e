package dev.schemahold.engine.state.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.engine.inspect.SchemaSnapshot;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.state.DdlIntent;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.PendingBatch;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.state.SyncRequest;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.state.UndoEntry;
import dev.schemahold.spi.format.StoredForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredFormsTest {
    /** A kind of document, and the name of the file that has stored samples of it, one to a line. */
    record Document<T>(String name, Class<T> type, StoredForm<T> form) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Document<?>> documents() {
        return List.of(
                new Document<>("flow", FlowState.class, FlowForms.FLOW_STATE),
                new Document<>("status", StoredStatus.class, FlowForms.STATUS),
                new Document<>("order", SyncRequest.class, FlowForms.SYNC_REQUEST),
                new Document<>("source", TrackedTable.class, TableForms.TRACKED),
                new Document<>("table", TableState.class, TableForms.TABLE_STATE),
                new Document<>("intent", DdlIntent.class, TableForms.INTENT),
                new Document<>("spool-notice", SpoolEntry.Schema.class, TableForms.SCHEMA_ENTRY),
                new Document<>("packed", SinkOnlyValues.class, ParkedForms.SINK_ONLY),
                new Document<>("batch", PendingBatch.class, BatchForms.PENDING_BATCH),
                new Document<>("undo", UndoEntry.class, BatchForms.UNDO_ENTRY),
                new Document<>("request", Request.class, HoldForms.REQUEST),
                new Document<>("history", HistoryEntry.class, HoldForms.HISTORY_ENTRY),
                new Document<>("snapshot", SchemaSnapshot.class, SchemaForms.SCHEMA_SNAPSHOT));
    }

    @ParameterizedTest
    @MethodSource("documents")
    <T> void aFormCarriesEveryComponentOfItsRecords(Document<T> document) {
        for (int seed = 0; seed < 200; seed++) {
            T sample = new Samples(seed).of(document.type());
            String text = document.form().write(sample);

            assertThat(text).isASCII();
            assertThat(document.form().read(text)).isEqualTo(sample);
        }
    }

    /** Together the samples have every member, constant and kind of type. They never change, and a later member may be added to them only on writing. */
    @ParameterizedTest
    @MethodSource("documents")
    <T> void whatWasStoredIsWrittenBackWhole(Document<T> document) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/documents", document.name() + ".jsonl"));

        assertThat(lines)
                .isNotEmpty()
                .allSatisfy(stored -> assertThat(
                                document.form().write(document.form().read(stored)))
                        .containsSubsequence(stored.split("(?<=[,}\\]])|(?=[,}\\]])")));
    }

    @Test
    void theLedgerOfObjectsIsWrittenAsItWasStored() {
        String stored =
                "{\"records\":[{\"key\":\"t1/NOT NULL/2\",\"owner\":\"t1\",\"stream\":\"a.b\",\"name\":{\"kind\":\"NOT NULL\",\"table\":{\"schema\":\"c\",\"name\":\"d\"},\"name\":\"e\"},"
                        + "\"carry\":\"CONSTRAINTS\",\"wanted\":\"w\",\"observed\":null}],\"carried\":[\"INDEXES\"],\"dismissed\":[\"s\"]}";

        assertThat(ObjectForms.LEDGER.write(ObjectForms.LEDGER.read(stored))).isEqualTo(stored);
        for (String approved : List.of("null", "[]", "[\"a\",\"b\"]")) {
            String displaced = stored.replace("null}", "null,\"displaced\":{\"approved\":" + approved + "}}");
            assertThat(ObjectForms.LEDGER.write(ObjectForms.LEDGER.read(displaced)))
                    .isEqualTo(displaced);
        }
        String granted = stored.replace("null}", "null,\"grants\":[\"REVOKE b\",\"GRANT a\"]}");
        assertThat(ObjectForms.LEDGER.write(ObjectForms.LEDGER.read(granted))).isEqualTo(granted);
        assertThat(Stream.of(ObjectName.Kind.values())
                        .map(ObjectName.Kind::noun)
                        .collect(joining(", ")))
                .isEqualTo(
                        "table, column, type, function, sequence, owner, expression, NOT NULL, default, identity, key name, index, constraint, row, foreign key, view,"
                                + " comment, column comment, index comment, constraint comment");
    }

    @Test
    void membersThatFormatOneLacksReadAsEmpty() {
        assertThat(
                        FlowForms.FLOW_STATE.read(
                                "{\"capture\":{\"server\":null,\"moved\":false,\"name\":null,\"position\":null,\"patterns\":[]},\"holds\":[]}"))
                .isEqualTo(FlowState.NEW);
        assertThat(FlowForms.STATUS.read(
                        "{\"settled\":false,\"problems\":[],\"warnings\":[],\"streams\":[],\"lastChange\":null}"))
                .isEqualTo(StoredStatus.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret",
                "[\"secret\"]",
                "{\"route\":\"secret\"}",
                "{\"route\":\"a\",\"action\":\"secret\",\"shown\":[],\"byChecked\":true}",
                "{\"route\":\"a\",\"action\":\"APPLY\",\"shown\":[null],\"byChecked\":true}",
                "{\"route\":\"a\",\"action\":\"APPLY\",\"shown\":[],\"byChecked\":\"secret\"}",
                "{\"route\":\"a\",\"action\":\"APPLY\",\"shown\":[],\"byChecked\":true,\"secret\":1}"
            })
    void aDamagedRecordIsRefusedWithoutBeingQuoted(String text) {
        assertThatThrownBy(() -> HoldForms.REQUEST.read(text))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("someone edited _schemahold")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void aValueOfOverTwentyMillionCharactersIsReadBack() {
        String value = "x".repeat(20_000_001);

        assertThat(StoredForm.TEXT.read(StoredForm.TEXT.write(value)).length()).isEqualTo(value.length());
    }
}
