package dev.schemahold.core.settings;

import dev.schemahold.core.schema.SchemaObject;
import java.util.List;

/**
 * What a Pipeline says of views and sequences, which belong to no stream.
 *
 * @param policy what becomes of changes to them
 * @param declared those that it declares, with their indexes and comments, each after those that it reads
 */
public record SourceObjects(SchemaPolicy policy, List<SchemaObject> declared) {

    public static final SourceObjects NONE = new SourceObjects(SchemaPolicy.ACCEPT, List.of());
}
