package dev.schemahold.connectors.cassandra.session;

import com.datastax.oss.driver.api.core.metadata.EndPoint;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** Secures the connection to each node. */
final class TlsEngines implements SslEngineFactory {
    private final CassandraAddress address;
    private final SSLContext context;

    TlsEngines(CassandraAddress address) {
        this.address = address;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(null, Authorities.trusting(address.certificateAuthority()), null);
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure(
                    Reason.INVALID_CONNECTION, "TLS cannot be set up", "Check the Connection's tls.caFrom", e);
        }
    }

    /** The nodes of Keyspaces are listed by address, and all show the certificate of the service's name. */
    @Override
    public SSLEngine newSslEngine(EndPoint node) {
        InetSocketAddress socket = (InetSocketAddress) node.resolve();
        String name = address.isKeyspaces() ? address.hosts().get(0).name() : socket.getHostString();
        SSLEngine engine = context.createSSLEngine(name, socket.getPort());
        engine.setUseClientMode(true);
        if (address.sslMode() == CassandraAddress.SslMode.VERIFY_FULL) {
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            engine.setSSLParameters(parameters);
        }
        return engine;
    }

    @Override
    public void close() {}
}
