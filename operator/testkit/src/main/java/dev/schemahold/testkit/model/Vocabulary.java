package dev.schemahold.testkit.model;

import java.util.List;

/** What the model cannot say in SQL that all databases share. */
public interface Vocabulary extends SinkVocabulary {
    /** Prepares the source for {@link #nextRevision}. */
    String setUp();

    /** An expression that is greater each time. */
    String nextRevision();

    String type(Kind kind);

    /** An expression for a text so long that the log leaves it out when it has not changed. */
    String longText(int seed);

    /** A default that is another whole number in each row. */
    String volatileDefault();

    /** Makes the log carry whole old rows. */
    String logWholeRows(String table);

    /** Converts a column to a wider type, keeping its values. */
    String widen(String table, String column, Kind to);

    /** Gives a column new values, with no row event. NULLs stay. */
    String rewrite(String table, String column, Kind to, int seed);

    String replaceKey(String table, List<String> columns);

    /** Ends a CREATE TABLE, so that the table has three partitions by {@code id}. Their names are the stem and a number from 0. */
    String partitions(String table, String stem);

    /** Changes a partition's rows with no row event. It may make the assignment, or remove the rows. */
    String changePartition(String table, String stem, int number, String assignment, int choice);

    /** Whether its catalog tells a column from an earlier one of the same name. */
    boolean hasColumnIds();
}
