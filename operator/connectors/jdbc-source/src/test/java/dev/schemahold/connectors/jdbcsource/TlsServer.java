package dev.schemahold.connectors.jdbcsource;

import dev.schemahold.spi.Threads;
import dev.schemahold.testkit.sandbox.Certificates;
import dev.schemahold.testkit.sandbox.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A server on loopback with a certificate of its own, which keeps the first thing that each client sends it under TLS. */
public final class TlsServer implements AutoCloseable {
    private static final String PASSWORD = "unused";

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getByName(Loopback.ADDRESS));
    private final BlockingQueue<byte[]> heard = new LinkedBlockingQueue<>();
    private final KeyStore keys;

    /** What a protocol does before its handshake. */
    @FunctionalInterface
    public interface Greeting {
        Greeting NONE = socket -> socket;

        /** Gives the socket over which TLS then runs. */
        Socket exchange(Socket socket) throws IOException;
    }

    /** Takes a name as {@code keytool} does, such as {@code ip:127.0.0.1}. */
    public TlsServer(Path directory, String name, Greeting greeting) throws IOException, GeneralSecurityException {
        Path file = directory.resolve(listener.getLocalPort() + ".p12");
        keys = Certificates.selfSigned(file, name, PASSWORD);
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        Threads.daemons("tls").newThread(() -> serve(context, greeting)).start();
    }

    private void serve(SSLContext context, Greeting greeting) {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                SSLSocket tls = (SSLSocket) context.getSocketFactory()
                        .createSocket(greeting.exchange(socket), Loopback.ADDRESS, port(), false);
                tls.setUseClientMode(false);
                tls.setEnabledProtocols(new String[] {"TLSv1.2"});
                byte[] first = new byte[4096];
                int length = tls.getInputStream().read(first);
                if (length > 0) {
                    heard.add(Arrays.copyOf(first, length));
                }
            } catch (IOException refusedOrClosed) {
                continue;
            }
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Its certificate, in PEM. */
    public String authority() throws GeneralSecurityException {
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate("key").getEncoded()) + "\n-----END CERTIFICATE-----\n";
    }

    /** What clients have sent since this was last asked. It is noted before their connections are closed. */
    public List<byte[]> heard() {
        List<byte[]> all = new ArrayList<>();
        heard.drainTo(all);
        return all;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
