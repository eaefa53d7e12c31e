package dev.schemahold.core.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Finds the messages in one source file. It takes every text with words in it, whatever is done with that, so a new way to
 * show one cannot escape review. It leaves out only what it can tell is no message.
 */
final class SourceMessages extends TreeScanner<@Nullable Void, @Nullable Void> {
    private static final Pattern SOURCE = Pattern.compile("(.+)/src/main/java/.*/(\\w+)\\.java");
    private static final Set<String> NOT_SHIPPED = Set.of("bench", "e2e", "image", "simulation", "testkit");

    /** Calls that compare a text, or whose text only a developer sees. */
    private static final Set<String> UNSEEN = Set.of(
            "contains",
            "startsWith",
            "endsWith",
            "equals",
            "matches",
            "compile",
            "debug",
            "trace",
            "IllegalStateException",
            "UnsupportedOperationException");

    /** Calls that take a reason, what happened and the next step. Both parts are listed, even one that is put together elsewhere. */
    private static final Set<String> WITH_NEXT_STEP = Set.of("Failure", "Problem");

    private final String module;
    private final String className;
    private final List<SourceMessage> found = new ArrayList<>();

    private SourceMessages(String module, String className) {
        this.module = module;
        this.className = className;
    }

    /** Those of every module of the program, which is parsed and not compiled. */
    static List<SourceMessage> under(Path modules) throws IOException {
        Path root = modules.toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
                Stream<Path> paths = Files.walk(root)) {
            List<Path> sources =
                    paths.filter(path -> scanner(root, path).isPresent()).toList();
            var task = (JavacTask)
                    compiler.getTask(null, files, null, List.of(), null, files.getJavaFileObjectsFromPaths(sources));
            List<SourceMessage> messages = new ArrayList<>();
            for (CompilationUnitTree unit : task.parse()) {
                SourceMessages scanner =
                        scanner(root, Path.of(unit.getSourceFile().toUri())).orElseThrow();
                scanner.scan(unit, null);
                messages.addAll(scanner.found);
            }
            return messages;
        }
    }

    private static Optional<SourceMessages> scanner(Path root, Path file) {
        Matcher source = SOURCE.matcher(root.relativize(file).toString());
        return source.matches() && !NOT_SHIPPED.contains(source.group(1))
                ? Optional.of(new SourceMessages(source.group(1), source.group(2)))
                : Optional.empty();
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree == null || tree instanceof AnnotationTree) {
            // An annotation has help or a field's description, which the manual's generated pages show.
            return null;
        } else if (!Templates.isText(tree)) {
            return super.scan(tree, null);
        } else if (Templates.isProse(tree)) {
            found.add(new SourceMessage(module, className, List.of(Templates.spell(tree))));
        }
        scanPlaceholders(tree);
        return null;
    }

    @Override
    public @Nullable Void visitNewClass(NewClassTree call, @Nullable Void unused) {
        scan(call.getClassBody(), null);
        scanArguments(call.getIdentifier().toString(), call.getArguments());
        return null;
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
        ExpressionTree method = call.getMethodSelect();
        scan(method, null);
        scanArguments(
                method instanceof MemberSelectTree member
                        ? member.getIdentifier().toString()
                        : method.toString(),
                call.getArguments());
        return null;
    }

    private void scanArguments(String callee, List<? extends ExpressionTree> arguments) {
        List<String> parts = new ArrayList<>();
        boolean hasNextStep = WITH_NEXT_STEP.contains(callee) && arguments.size() > 2;
        boolean hasWords = hasNextStep || arguments.stream().anyMatch(Templates::isProse);
        for (int i = 0; i < arguments.size(); i++) {
            ExpressionTree argument = arguments.get(i);
            boolean part = hasNextStep ? i == 1 || i == 2 : Templates.isText(argument) || isSharedWording(argument);
            if (part) {
                parts.add(Templates.spell(argument));
            }
            scanPlaceholders(argument);
        }
        if (hasWords && !UNSEEN.contains(callee)) {
            found.add(new SourceMessage(module, heading(arguments), parts));
        }
    }

    private void scanPlaceholders(Tree tree) {
        if (!Templates.isText(tree)) {
            scan(tree, null);
            return;
        }
        if (tree instanceof ConditionalExpressionTree choice) {
            scan(choice.getCondition(), null);
        }
        Templates.operands(tree).forEach(this::scanPlaceholders);
    }

    private static boolean isSharedWording(ExpressionTree argument) {
        return argument instanceof MemberSelectTree constant
                && Set.of("Problem", "Stop", "Advice")
                        .contains(constant.getExpression().toString());
    }

    private String heading(List<? extends ExpressionTree> arguments) {
        for (ExpressionTree argument : arguments) {
            if (argument instanceof MemberSelectTree constant
                    && constant.getExpression().toString().equals("Reason")) {
                Reason reason = Reason.valueOf(constant.getIdentifier().toString());
                return "(" + reason.label() + ") " + reason.risk();
            }
        }
        return className;
    }
}
