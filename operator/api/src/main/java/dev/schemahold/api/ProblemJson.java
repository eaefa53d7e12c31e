package dev.schemahold.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.io.IOException;

/** A problem as scripts read it: its reason, and its message as one text. */
record ProblemJson(Reason reason, String message) {
    static SimpleModule module() {
        return new SimpleModule("problems")
                .addSerializer(Problem.class, new Writer())
                .addDeserializer(Problem.class, new Reader());
    }

    private static final class Writer extends JsonSerializer<Problem> {
        @Override
        public void serialize(Problem problem, JsonGenerator json, SerializerProvider provider) throws IOException {
            provider.defaultSerializeValue(new ProblemJson(problem.reason(), problem.message()), json);
        }
    }

    private static final class Reader extends JsonDeserializer<Problem> {
        @Override
        public Problem deserialize(JsonParser json, DeserializationContext context) throws IOException {
            ProblemJson read = context.readValue(json, ProblemJson.class);
            return new Problem(read.reason(), Message.read(read.message()));
        }
    }
}
