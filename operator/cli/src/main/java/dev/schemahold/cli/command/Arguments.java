package dev.schemahold.cli.command;

import dev.schemahold.api.Formats;
import dev.schemahold.api.Typos;
import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads arguments as the manifests spell the same things. */
final class Arguments {
    private Arguments() {}

    static final class ToAction implements ITypeConverter<Action> {
        @Override
        public Action convert(String text) {
            return constant(text, Action.values());
        }
    }

    static final class ToMode implements ITypeConverter<Mode> {
        @Override
        public Mode convert(String text) {
            return constant(text, Mode.values());
        }
    }

    static final class ToDuration implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Formats.duration(matching(text, Formats.DURATION));
        }
    }

    static final class ToName implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return matching(text, Formats.LABEL);
        }
    }

    static final class ToPattern implements ITypeConverter<TablePattern> {
        @Override
        public TablePattern convert(String text) {
            return pattern(text, TablePattern::parse);
        }
    }

    /** Also takes the name of a tap's stream, which has no schema. */
    static final class ToStream implements ITypeConverter<TablePattern> {
        @Override
        public TablePattern convert(String text) {
            return pattern(text, TablePattern::parseAny);
        }
    }

    static final class ToAddress implements ITypeConverter<InetSocketAddress> {
        private static final Pattern ADDRESS = Pattern.compile("\\[?(.*?)]?:([0-9]{1,5})");

        @Override
        public InetSocketAddress convert(String text) {
            Matcher parts = ADDRESS.matcher(text);
            if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
                throw new TypeConversionException(text + " is not an address such as 127.0.0.1:8080 or :8080");
            }
            int port = Integer.parseInt(parts.group(2));
            return parts.group(1).isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(parts.group(1), port);
        }
    }

    /** A database named on the command line, where {@code -} keeps the password out of the list of processes. */
    static Endpoint endpoint(String argument, Terminal terminal) {
        String url = argument.equals("-")
                ? terminal.ask("")
                        .orElseThrow(() -> Stop.usage("Standard input has no URL", "Write one on a line of its own"))
                : argument.strip();
        var endpoint = new Endpoint(Spelling.lowerCamel(ConnectionSpec.Type.ofUrl(url)), url, null, null);
        try {
            Engine.check(endpoint);
        } catch (Failure e) {
            throw Stop.usage(e.problem());
        }
        return endpoint;
    }

    private static TablePattern pattern(String text, Function<String, TablePattern> parser) {
        try {
            return parser.apply(text);
        } catch (Failure e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static String matching(String text, String format) {
        if (!text.matches(format)) {
            throw new TypeConversionException(text + " is not " + Formats.describe(format));
        }
        return text;
    }

    private static <T extends Enum<T>> T constant(String text, T[] constants) {
        return Arrays.stream(constants)
                .filter(constant -> Spelling.lowerCamel(constant).equals(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(text + " is unknown; "
                        + Typos.advice(
                                text,
                                Arrays.stream(constants)
                                        .map(Spelling::lowerCamel)
                                        .toList())));
    }
}
