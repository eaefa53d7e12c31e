package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Loopback;
import java.nio.file.Path;
import java.time.Duration;

/** An API server of its own, with the operator running against it. Its heap has the default size. */
final class Installation {

    final Cluster cluster;
    final Daemon operator;
    final String namespace;

    Installation(Lab lab, String manifests) {
        cluster = lab.keep(Cluster.start(), Cluster::close);
        cluster.installCrds(Path.of("crds").toAbsolutePath());
        namespace = cluster.createNamespace();
        operator = lab.start(cluster.connect(
                Program.command(lab, "operator", "--http-address", Loopback.ADDRESS + ":" + Loopback.freePort())
                        .withEnvironment("SCHEMAHOLD_JAVA_OPTS", "")));
        cluster.kubectlWithInput(manifests, "create", "-n", namespace, "-f", "-")
                .orThrow();
    }

    void awaitReady(int pipelines) {
        Timing.await("the Pipelines to be Ready", Duration.ofSeconds(pipelines > 1 ? 10 : 1), () -> {
            if (!operator.isAlive()) {
                throw new IllegalStateException("The operator ended:\n" + operator.log());
            }
            return pipelines
                    == cluster.kubectl(
                                    "get",
                                    "pipelines",
                                    "-n",
                                    namespace,
                                    "-o",
                                    "jsonpath={range .items[*]}{.status.conditions[?(@.type=='Ready')].status}{'\\n'}{end}")
                            .stdout()
                            .lines()
                            .filter("True"::equals)
                            .count();
        });
    }
}
