package dev.schemahold.bench;

/** Commands that ask no server, from the start of the process to its end. */
final class Start {
    private Start() {}

    static void run(Lab lab) {
        lab.figures.note("--help", Program.run(lab, "--help").seconds(), "s");
        lab.figures.note(
                "validate",
                Program.run(lab, "validate", "-f", "examples/connections.yaml", "-f", "examples/openetl.yaml")
                        .seconds(),
                "s");
    }
}
