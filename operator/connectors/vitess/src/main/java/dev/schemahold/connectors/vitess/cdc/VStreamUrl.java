package dev.schemahold.connectors.vitess.cdc;

import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.core.settings.Endpoint;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Connection's URL, and the port of VStream that it names.
 *
 * @param sql the same endpoint without that parameter
 * @param port zero when it names none
 */
public record VStreamUrl(Endpoint sql, int port) {
    private static final Pattern PARAMETER = Pattern.compile("(?<=[?&])grpcPort=([^&@]*)(&|$)");

    public static VStreamUrl of(Endpoint endpoint) {
        Matcher found = PARAMETER.matcher(endpoint.url().strip());
        if (!found.find()) {
            return new VStreamUrl(endpoint, 0);
        }
        if (!found.group(1).matches("[1-9][0-9]{0,4}") || Integer.parseInt(found.group(1)) > 65_535) {
            throw DatabaseUrl.invalid("The URL parameter grpcPort must be from 1 to 65535", "Correct the URL");
        }
        int port = Integer.parseInt(found.group(1));
        return new VStreamUrl(
                new Endpoint(
                        endpoint.type(),
                        found.replaceFirst(""),
                        endpoint.password(),
                        endpoint.certificateAuthority(),
                        endpoint.objectStore(),
                        endpoint.key()),
                port);
    }
}
