package dev.schemahold.connectors.singer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SingerFormsTest {
    @Test
    void aPositionOfFormatOneHasNoSerialNumbers() {
        String stored = "{\"run\":\"r\",\"parcels\":1,\"state\":\"{}\",\"stateRun\":2,\"stateLine\":3,\"ended\":true";

        assertThat(RunPosition.of(stored + "}")).isEqualTo(new RunPosition("r", 1, "{}", 2, 3, true, 0, 0));
        assertThat(SingerForms.RUN_POSITION.write(new RunPosition("r", 1, "{}", 2, 3, true, 4, 5)))
                .isEqualTo(stored + ",\"serial\":4,\"stateSerial\":5}");
    }

    @Test
    void aStreamIsWrittenAsItWasStored() {
        for (String kind : "BOOLEAN INTEGER DOUBLE NUMBER DATE_TIME DATE TIME STRING JSON ESCAPED".split(" ")) {
            String stored = """
                    {"lastId":3,"properties":[{"name":"a","declared":{"type":null,"mixed":true},"present":false,"formerly":[1],\
                    "columns":[{"id":2,"type":{"kind":"%s","size":9,"scale":4}}]}],"key":["a"],\
                    "versions":{"begun":true,"active":5,"pending":6,"promised":false,"aside":true,"unactivated":false}}""".formatted(kind);

            assertThat(SingerForms.STREAM_MEMORY.write(SingerForms.STREAM_MEMORY.read(stored)))
                    .isEqualTo(stored);
        }
    }
}
