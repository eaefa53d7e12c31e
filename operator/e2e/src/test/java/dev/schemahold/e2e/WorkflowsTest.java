package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Programs;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkflowsTest {
    @Test
    void theWorkflowsPassActionlint() {
        Path actionlint = Programs.of("actionlint", "actionlint=1.7.12").path("actionlint");
        Result result = Command.of(actionlint, ".github/workflows/test.yaml", "examples/argocd/plan-workflow.yaml")
                .in(Checkout.root())
                .run();
        assertThat(result.exitCode()).as(result.stdout() + result.stderr()).isZero();
    }

    @Test
    void thePlanWorkflowTakesADeclaredSchemaOrSnapshotsOfASource() throws IOException {
        try (Shop shop = new Shop();
                Scratch scratch = Scratch.create("workflow")) {
            String declared = Shop.pipeline(
                    "shop",
                    "source: {mode: schemaOnly, streams: [{name: a.b, columns: [{name: id, type: int4}]}]}",
                    Shop.WAREHOUSE);
            scratch.write("before.yaml", declared);
            scratch.write("after.yaml", declared.replace("int4", "int8"));
            assertThat(comment(scratch)).contains("id changed from integer to bigint");

            String replicated = Shop.pipeline("shop", Shop.CDC, Shop.WAREHOUSE);
            scratch.write("before.yaml", replicated);
            scratch.write("after.yaml", replicated);
            for (String version : List.of("before", "after")) {
                Files.writeString(
                        Files.createDirectory(scratch.directory().resolve(version))
                                .resolve("source.json"),
                        Checkout.schemahold("discover", shop.source.url())
                                .run()
                                .orThrow()
                                .stdout());
                shop.widen();
            }
            assertThat(comment(scratch)).contains("amount changed from integer to bigint");
        }
    }

    /** Runs the step Plan on manifests that are rendered already, with the built program in place of its image. */
    private static String comment(Scratch scratch) throws IOException {
        String step = Files.readString(Checkout.root().resolve("examples/argocd/plan-workflow.yaml"))
                .replaceFirst("(?s).*?run: \\|\n(.*?)\n +- name: Comment.*", "$1")
                .replaceAll("kubectl kustomize .*", "")
                .replaceFirst("docker run .*\"\\$IMAGE\"", "\"\\$@\"");
        Command program = Checkout.schemahold();
        new Command(List.of("bash", "-ec", step, "plan"), program.environment(), scratch.directory())
                .with(program.words())
                .run()
                .orThrow();
        return Files.readString(scratch.directory().resolve("plan.md"));
    }
}
