package dev.schemahold.engine.filter;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.DurationLiteralValidator;
import dev.cel.validator.validators.RegexLiteralValidator;
import dev.cel.validator.validators.TimestampLiteralValidator;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Where;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code where} that has been compiled for its columns' types. It has no macros, so it cannot loop. Any thread may use it. */
final class CelCondition {
    private static final CelType DECIMAL = OpaqueType.create("decimal");
    private static final Cache<Signature, CelCondition> COMPILED =
            CacheBuilder.newBuilder().maximumSize(1000).build();

    private final CelRuntime.Program program;
    private final List<String> variables;
    private final List<CellKind> kinds;

    private record Signature(Where where, List<CellKind> kinds) {}

    private enum Comparison {
        LESS("_<_"),
        AT_MOST("_<=_"),
        GREATER("_>_"),
        AT_LEAST("_>=_");

        private final String operator;

        Comparison(String operator) {
            this.operator = operator;
        }

        boolean holds(ExactDecimal one, ExactDecimal other) {
            int sign = one.value().compareTo(other.value());
            return switch (this) {
                case LESS -> sign < 0;
                case AT_MOST -> sign <= 0;
                case GREATER -> sign > 0;
                case AT_LEAST -> sign >= 0;
            };
        }
    }

    private CelCondition(Where where, List<CellKind> kinds) {
        this.kinds = kinds;
        variables = where.columns().stream().map(name -> Where.PREFIX + name).toList();
        Cel cel = environment(where, i -> NullableType.create(typeOf(kinds.get(i), variables.get(i))));
        CelAbstractSyntaxTree tree = compile(cel, where);
        if (tree.getTypeMap().values().stream().anyMatch(CelCondition::isDynamic)) {
            // Values of different types would just be unequal.
            throw invalid(
                    "it has a list or a value of no one type",
                    "Write all the members of a list alike, and do without dyn()");
        }
        try {
            program = cel.createProgram(tree);
        } catch (CelEvaluationException e) {
            throw invalid(String.valueOf(e.getMessage()), "Correct the condition");
        }
    }

    /** Takes the kind of each of {@link Where#columns}. Throws a {@link Failure} if the condition does not suit them. */
    static CelCondition of(Where where, List<CellKind> kinds) {
        return COMPILED.asMap().computeIfAbsent(new Signature(where, kinds), absent -> new CelCondition(where, kinds));
    }

    /** Fails for what is wrong with it whatever its columns' types. */
    static void check(Where where) {
        compile(environment(where, i -> SimpleType.DYN), where);
    }

    /** Takes the text of each of its columns, or null for a NULL. Empty when there is no answer; CEL's reason may quote a value. */
    Optional<Boolean> test(IntFunction<@Nullable String> cells) {
        try {
            Object answer = program.eval(variable -> {
                int column = variables.indexOf(variable);
                if (column < 0) {
                    return Optional.empty();
                }
                String text = cells.apply(column);
                return text == null
                        ? Optional.of(NullValue.NULL_VALUE)
                        : kinds.get(column).read(text);
            });
            return answer instanceof Boolean passes ? Optional.of(passes) : Optional.empty();
        } catch (CelEvaluationException e) {
            return Optional.empty();
        }
    }

    private static CelType typeOf(CellKind kind, String variable) {
        return switch (kind) {
            case BOOL -> SimpleType.BOOL;
            case INT -> SimpleType.INT;
            case DECIMAL -> DECIMAL;
            case DOUBLE -> SimpleType.DOUBLE;
            case STRING, PADDED -> SimpleType.STRING;
            case TIMESTAMP -> SimpleType.TIMESTAMP;
            case OPAQUE -> OpaqueType.create("the type of " + variable);
        };
    }

    private static boolean isDynamic(CelType type) {
        return type.equals(SimpleType.DYN) || type.parameters().stream().anyMatch(CelCondition::isDynamic);
    }

    private static Cel environment(Where where, IntFunction<CelType> types) {
        CelBuilder cel = CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableQuotedIdentifierSyntax(true)
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setResultType(SimpleType.BOOL)
                .addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                        "decimal",
                        CelOverloadDecl.newGlobalOverload("string_to_decimal", DECIMAL, SimpleType.STRING),
                        CelOverloadDecl.newGlobalOverload("int_to_decimal", DECIMAL, SimpleType.INT)))
                .addFunctionBindings(
                        CelFunctionBinding.from("string_to_decimal", String.class, ExactDecimal::parse),
                        CelFunctionBinding.from("int_to_decimal", Long.class, ExactDecimal::of));
        Stream.of(Comparison.values()).forEach(comparison -> declare(cel, comparison));
        List<String> columns = where.columns();
        for (int i = 0; i < columns.size(); i++) {
            cel.addVar(Where.PREFIX + columns.get(i), types.apply(i));
        }
        return cel.build();
    }

    /** Lets an operator compare a decimal with another, or with a whole number. */
    private static void declare(CelBuilder cel, Comparison comparison) {
        String operator = comparison.operator;
        String both = "decimal" + operator + "decimal";
        String left = "decimal" + operator + "int";
        String right = "int" + operator + "decimal";
        cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                        operator,
                        CelOverloadDecl.newGlobalOverload(both, SimpleType.BOOL, DECIMAL, DECIMAL),
                        CelOverloadDecl.newGlobalOverload(left, SimpleType.BOOL, DECIMAL, SimpleType.INT),
                        CelOverloadDecl.newGlobalOverload(right, SimpleType.BOOL, SimpleType.INT, DECIMAL)))
                .addFunctionBindings(
                        CelFunctionBinding.from(
                                both,
                                ExactDecimal.class,
                                ExactDecimal.class,
                                (one, other) -> comparison.holds(one, other)),
                        CelFunctionBinding.from(
                                left,
                                ExactDecimal.class,
                                Long.class,
                                (one, other) -> comparison.holds(one, ExactDecimal.of(other))),
                        CelFunctionBinding.from(
                                right,
                                Long.class,
                                ExactDecimal.class,
                                (one, other) -> comparison.holds(ExactDecimal.of(one), other)));
    }

    private static CelAbstractSyntaxTree compile(Cel cel, Where where) {
        try {
            CelAbstractSyntaxTree checked = cel.compile(where.text()).getAst();
            requireSmallRegexes(checked);
            CelAbstractSyntaxTree tree = CelValidatorFactory.standardCelValidatorBuilder(cel)
                    .addAstValidators(
                            TimestampLiteralValidator.INSTANCE,
                            DurationLiteralValidator.INSTANCE,
                            RegexLiteralValidator.INSTANCE)
                    .build()
                    .validate(checked)
                    .getAst();
            CelNavigableAst.fromAst(tree)
                    .getRoot()
                    .allNodes()
                    .filter(node -> node.expr().callOrDefault().function().equals("decimal"))
                    .map(node -> node.expr().call().args().get(0))
                    .forEach(CelCondition::requireDecimal);
            return tree;
        } catch (CelValidationException e) {
            throw explain(e.getErrors().get(0));
        }
    }

    /** It comes before any is compiled, which could take the whole heap. */
    private static void requireSmallRegexes(CelAbstractSyntaxTree tree) {
        double size = CelNavigableAst.fromAst(tree)
                .getRoot()
                .allNodes()
                .filter(node -> node.expr().callOrDefault().function().equals("matches"))
                .map(node -> node.expr().call().args())
                .mapToDouble(arguments -> RegexSize.of(regex(arguments.get(arguments.size() - 1))))
                .sum();
        if (size > RegexSize.MOST) {
            throw invalid("its regular expressions repeat too much", "Write + or * in the place of large counts");
        }
    }

    private static String regex(CelExpr argument) {
        CelConstant constant = argument.constantOrDefault();
        if (constant.getKind() != CelConstant.Kind.STRING_VALUE) {
            throw invalid("a regular expression that is computed could cost anything", "Write it as one quoted text");
        }
        return constant.stringValue();
    }

    private static void requireDecimal(CelExpr argument) {
        CelConstant constant = argument.constantOrDefault();
        if (constant.getKind() == CelConstant.Kind.STRING_VALUE
                && CellKind.DECIMAL.read(constant.stringValue()).isEmpty()) {
            throw invalid("'" + constant.stringValue() + "' is not a decimal", "Write one as in decimal('9.99')");
        }
    }

    private static Failure explain(CelIssue issue) {
        String message = issue.getMessage()
                .replaceFirst(" \\((candidates:|in container).*", "")
                .replaceAll("wrapper\\((\\w+)\\)", "$1");
        String advice = message.startsWith("undeclared")
                ? "Name a column as in row.region or row.`unit price`, and put text in quotes"
                : message.contains("decimal")
                        ? "Compare a decimal with one such as decimal('9.99')"
                        : "Write a condition in CEL, such as row.region == 'eu' && row.id > 0";
        return invalid(message + ", at character " + (issue.getSourceLocation().getColumn() + 1), advice);
    }

    private static Failure invalid(String happened, String next) {
        return new Failure(Reason.INVALID_STREAM, happened, next);
    }
}
