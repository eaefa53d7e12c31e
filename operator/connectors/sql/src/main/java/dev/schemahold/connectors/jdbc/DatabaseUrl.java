package dev.schemahold.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database's URL, taken apart. Whoever writes a Connection must not be able to make a driver load a class or read a
 * file, so no driver sees their URL: a connector passes on only the parameters that it knows. No refusal repeats a value.
 */
public final class DatabaseUrl {
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[a-z:]+)(\\+[a-z0-9_]+)?://((?<login>[^/?]*)@)?(?<hosts>[^/?@]*)(/(?<database>[^?@]*))?(\\?(?<parameters>.*))?");
    private static final Pattern HOST = Pattern.compile("(?<name>[\\w.-]+|\\[[0-9a-fA-F:.]+])(:(?<port>[0-9]{1,5}))?");

    private final Endpoint endpoint;
    private final String form;
    private final Matcher parts;
    private final boolean jdbc;
    private final List<Host> hosts = new ArrayList<>();

    /** A name or address, which has brackets if it is IPv6, and a port. */
    public record Host(String name, int port) {
        @Override
        public String toString() {
            return name + ":" + port;
        }
    }

    /** Reads a URL with one of these schemes, which may name a driver as SQLAlchemy's do. The first is the one that messages suggest. */
    public DatabaseUrl(Endpoint endpoint, List<String> schemes, int defaultPort) {
        this.endpoint = endpoint;
        form = schemes.get(0) + "://USER:PASSWORD@HOST:" + defaultPort + "/DATABASE";
        parts = URL.matcher(endpoint.url().strip());
        if (!parts.matches() && endpoint.url().strip().matches("(?s)(export +)?(\\w+=|[\"']).*://.*")) {
            throw invalid("The URL comes with quotes or a variable's name", "Give the URL alone, as " + form);
        }
        // A question mark in a password would make the rest of it look like parameters, and refusals name those.
        if (!parts.matches()
                || !schemes.contains(parts.group("scheme"))
                || (parts.group("login") == null
                        && endpoint.url().contains("@")
                        && !endpoint.url().contains("user="))) {
            throw malformed();
        }
        jdbc = parts.group("scheme").startsWith("jdbc");
        for (String text : parts.group("hosts").split(",", -1)) {
            Matcher host = HOST.matcher(text);
            if (!host.matches()) {
                throw text.matches("[0-9a-fA-F]*(:[0-9a-fA-F]*+){2,}+")
                        ? invalid("The URL's IPv6 address needs brackets", "Write it as in [::1]:" + defaultPort)
                        : malformed();
            }
            int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
            if (port == 0 || port > 65_535) {
                throw invalid("The URL's port must be from 1 to 65535", "Correct the URL");
            }
            hosts.add(new Host(host.group("name"), port));
        }
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    /** Empty when the URL names none. */
    public String database() {
        return decode(requireNonNullElse(parts.group("database"), ""), jdbc);
    }

    /** Gives the login as {@code user} and {@code password}, then each parameter, then the endpoint's own password. */
    public void forEachSetting(BiConsumer<String, String> setting) {
        if (parts.group("login") != null) {
            String[] login = parts.group("login").split(":", 2);
            setting.accept("user", decode(login[0], false));
            setting.accept("password", login.length == 2 ? decode(login[1], false) : "");
        }
        for (String parameter :
                requireNonNullElse(parts.group("parameters"), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                if (!pair[0].matches("[\\w.-]{1,64}")) {
                    throw malformed();
                }
                setting.accept(pair[0], pair.length == 2 ? decode(pair[1], jdbc) : "");
            }
        }
        if (endpoint.password() != null) {
            // A Secret made from a file ends with the file's line break.
            setting.accept("password", endpoint.password().replaceFirst("\\r?\\n\\z", ""));
        }
    }

    /** Fails for what cannot go with {@code awsIam}, whose token is made for one host, and is sent as it is. */
    public void requireFitForTokens(String password, boolean verifies, String verifyingMode) {
        if (hosts.size() > 1) {
            throw invalid("With awsIam the URL must name one host", "Name the cluster's endpoint");
        }
        if (!password.isEmpty()) {
            throw invalid("awsIam takes the place of a password", "Take that out of the URL");
        }
        if (!verifies) {
            throw invalid(
                    "With awsIam the server's certificate must be checked, or anyone in between could use the token",
                    "Use " + verifyingMode + ", and give Amazon's authorities in tls.caFrom");
        }
    }

    public Failure noUser() {
        return invalid("The URL names no user", "Write " + form.replace(":PASSWORD", ""));
    }

    public static String oneOf(String name, String value, String... allowed) {
        if (!List.of(allowed).contains(value)) {
            throw invalid(
                    "The URL parameter " + name + " must be one of " + String.join(", ", allowed), "Correct the URL");
        }
        return value;
    }

    public static Failure invalid(String happened, String next) {
        return new Failure(Reason.INVALID_CONNECTION, happened, next);
    }

    /** A plus is a space to a JDBC driver, and itself to other clients. */
    private String decode(String text, boolean plusIsSpace) {
        String decoded;
        try {
            decoded = URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
        // A percent sign that stood for itself seldom decodes to UTF-8.
        if (decoded.indexOf('\0') >= 0
                || (decoded.contains("\uFFFD") && !text.toUpperCase(Locale.ROOT).contains("%EF%BF%BD"))) {
            throw malformed();
        }
        return decoded;
    }

    private Failure malformed() {
        return invalid(
                "The URL is not of the form " + form,
                "Correct it, and percent-encode any of @ / ? % in the user, password or database");
    }
}
