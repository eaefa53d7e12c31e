package dev.schemahold.controller.view;

import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.Verification;

/** Spells the commands that messages offer. */
public final class Commands {
    private Commands() {}

    /** One word of a shell command, whatever is in it. */
    public static String shell(String word) {
        return word.matches("[-\\w./:=@+,]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** The sentence that offers a resync, and ends with its command. Names that the options cannot spell are left out, which reads more. */
    public static String mend(String stream, Verification.Repair repair) {
        Resync.Range range = repair.range();
        String columns =
                repair.columns().isEmpty() || repair.columns().stream().anyMatch(column -> column.contains(","))
                        ? ""
                        : " --columns " + shell(String.join(",", repair.columns()));
        String rows = range == null || range.column().contains("=")
                ? ""
                : " --range " + shell(range.column() + "=" + range.from() + ".." + range.to());
        return (columns.isEmpty() && rows.isEmpty()
                        ? "To fix it, rebuild the table, which drops its kept and versioned columns: "
                        : "To fix it, run ")
                + "schemahold resync " + shell(stream) + columns + rows;
    }

    /** The options that choose one flow, after a space. */
    public static String where(Pipeline pipeline, String destination) {
        String namespace = pipeline.getMetadata().getNamespace();
        return (namespace == null ? "" : " -n " + shell(namespace)) + " -p "
                + shell(pipeline.getMetadata().getName()) + " --destination " + shell(destination);
    }
}
