package dev.schemahold.connectors.iceberg.catalog;

import dev.schemahold.connectors.jdbc.Authorities;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.apache.iceberg.rest.auth.TLSConfigurer;

/** TLS that trusts the Connection's own authority, or else the JVM's. The REST client makes it. */
public final class Trust implements TLSConfigurer {

    private Map<String, String> properties = Map.of();

    public Trust() {}

    static TrustManager[] managers(Map<String, String> properties) {
        try {
            return Authorities.trusting(properties.get(Storage.AUTHORITY));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Every JVM can check certificates", e);
        }
    }

    @Override
    public void initialize(Map<String, String> given) {
        properties = given;
    }

    @Override
    public SSLContext sslContext() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], managers(properties), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has TLS", e);
        }
    }
}
