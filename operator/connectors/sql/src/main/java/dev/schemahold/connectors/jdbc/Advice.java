package dev.schemahold.connectors.jdbc;

/** The next step after an error that says too little by itself, in the same words for every database. */
public final class Advice {
    /** For a statement that the server did not understand, or a value that it did not take. */
    public static final String STATEMENT =
            "Check any key, type, default, held value or range that the Pipeline or the command gives for this table. If none is at fault and the table did not change just then, this is a bug in Schemahold: please report it";

    /** For a row that one of the table's own rules refused. */
    public static final String RULE =
            "Change or remove that constraint, index or trigger, or correct the row that breaks it: at the source if it is arriving, or in the destination if it is already there";

    /** For a server that has run out of something, or cannot read its own files. */
    public static final String SERVER = "Fix the cause on that server, whose log has the details";

    /** For any other error. */
    public static final String UNKNOWN =
            "Look for the cause in that server's log and in the Pipeline. If it is in neither, this is a bug in Schemahold: please report it";

    private Advice() {}
}
