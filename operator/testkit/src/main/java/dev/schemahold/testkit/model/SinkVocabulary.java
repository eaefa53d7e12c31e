package dev.schemahold.testkit.model;

import dev.schemahold.testkit.suite.End;

/** What the model must be told of a database that is only a destination. */
public interface SinkVocabulary {
    /** An expression for a column's bytes as hex digits, in the state store. */
    String hex(String column);

    /** Ends the product's connections to a database of this kind. */
    void disconnect(End end);
}
