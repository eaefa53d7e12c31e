package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Database;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values of 1 MB and rows of 1,000 columns, more of each than the heap could take, loaded and then changed in one transaction. */
final class WideRows {
    private WideRows() {}

    static void run(Lab lab) {
        Database source = lab.source();
        Database copy = lab.destination();
        source.execute(
                "CREATE TABLE large (id int PRIMARY KEY, body text)",
                "INSERT INTO large SELECT g, repeat(md5(g::text), 32768) FROM generate_series(1, 400) g",
                "CREATE TABLE broad (id int PRIMARY KEY, " + each(i -> "c" + i + " int") + ")",
                "INSERT INTO broad SELECT g, " + each(i -> "g * " + i) + " FROM generate_series(1, 20000) g");
        String manifests = PipelineFiles.file(lab, source.url(), copy, "{name: public.*}");
        double loading = Program.sync(lab, manifests).peakMegabytes();
        source.execute("UPDATE large SET body = body || 'x'; UPDATE broad SET c1 = -c1");
        double changing = Program.sync(lab, manifests).peakMegabytes();
        Require.sameRows("large", source, copy);
        Require.sameRows("broad", source, copy);
        lab.figures.note("Wide rows, most resident", Math.max(loading, changing), "MB");
    }

    private static String each(IntFunction<String> column) {
        return IntStream.range(1, 1000).mapToObj(column).collect(Collectors.joining(", "));
    }
}
