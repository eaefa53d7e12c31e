package dev.schemahold.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a run has done: in words for whoever reads a failure, and by kind for the test of what the seeds reach. */
final class Trace {
    final List<String> lines = new ArrayList<>();
    final Set<String> reached = new TreeSet<>();

    /** Changes with every call into a database, and with their order. */
    long calls;

    void say(String line) {
        lines.add(line);
    }

    void reach(String kind, Object what) {
        reached.add(kind + " " + what);
    }
}
