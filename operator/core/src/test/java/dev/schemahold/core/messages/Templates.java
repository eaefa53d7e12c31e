package dev.schemahold.core.messages;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import java.util.List;
import java.util.regex.Pattern;

/** Spells an expression that makes a text, with a placeholder for whatever is filled in. */
final class Templates {
    /** A word in lower case beside another, or beside a placeholder. */
    private static final Pattern WORDS = Pattern.compile(
            "(?<![\\w.])[A-Za-z]+[,:.;]? [a-z]{2,}(?![\\w(]|\\.\\w)|\\{}[:,.]? [A-Za-z][a-z]+\\b|(?<![\\w.])[A-Za-z][a-z]+:? (a\\b|\\{})");

    private static final Pattern SQL = Pattern.compile(
            "[\\s(,{}]*(SELECT|WITH|CREATE|ALTER|INSERT|UPDATE|DELETE|DROP|SET|COPY|MERGE|DO|FROM|WHERE|AND|OR|ON|CASE|JOIN|LEFT|UNION|ORDER|GROUP|EXEC|AS)\\b"
                    + "|(?s)[^:]*\\bSELECT\\b.*\\bFROM\\b"
                    + "|\\w+ \\(\\w+ (TEXT|INT)\\b|CAST\\(");

    private Templates() {}

    /** Whether it is a string constant, or joins or chooses among some. */
    static boolean isText(Tree tree) {
        return tree instanceof LiteralTree literal
                ? literal.getValue() instanceof String
                : operands(tree).stream().anyMatch(Templates::isText);
    }

    /** Whether it is a text with words, and not a name or a statement. In doubt it is. */
    static boolean isProse(Tree tree) {
        if (!isText(tree)) {
            return false;
        }
        String text = spell(tree).replaceAll("\\{[^}]*}", "{}");
        return WORDS.matcher(text).find() && !SQL.matcher(text).lookingAt();
    }

    /** The expressions that a text is joined from, or chosen among. */
    static List<ExpressionTree> operands(Tree tree) {
        if (tree instanceof ParenthesizedTree parenthesized) {
            return List.of(parenthesized.getExpression());
        } else if (tree instanceof ConditionalExpressionTree choice) {
            return List.of(choice.getTrueExpression(), choice.getFalseExpression());
        } else if (tree instanceof BinaryTree sum && tree.getKind() == Tree.Kind.PLUS) {
            return List.of(sum.getLeftOperand(), sum.getRightOperand());
        }
        return List.of();
    }

    static String spell(Tree tree) {
        if (!isText(tree)) {
            return "{" + name(tree) + "}";
        } else if (tree instanceof LiteralTree literal) {
            return literal.getValue().toString().replace("\n", "\\n").replaceAll("[\\p{C}]", "?");
        }
        List<String> parts = operands(tree).stream().map(Templates::spell).toList();
        return tree instanceof ConditionalExpressionTree
                ? "[" + String.join(" | ", parts) + "]"
                : String.join("", parts);
    }

    /** What a value is of: {@code table.name} for {@code quote(table.name())}, and {@code names} for a stream of them. */
    private static String name(Tree tree) {
        if (tree instanceof IdentifierTree identifier) {
            return identifier.getName().toString();
        } else if (tree instanceof MemberSelectTree member) {
            String owner = name(member.getExpression());
            return member.getIdentifier().contentEquals("stream") ? owner : owner + "." + member.getIdentifier();
        } else if (tree instanceof MethodInvocationTree call) {
            if (call.getArguments().isEmpty()) {
                return name(call.getMethodSelect());
            } else if (call.getMethodSelect() instanceof MemberSelectTree member
                    && member.getExpression() instanceof MethodInvocationTree earlier) {
                return name(earlier);
            }
            return call.getArguments().stream()
                    .filter(argument -> !isText(argument))
                    .findFirst()
                    .map(Templates::name)
                    .orElseGet(() -> name(call.getMethodSelect()));
        }
        return operands(tree).stream().findFirst().map(Templates::name).orElse("value");
    }
}
