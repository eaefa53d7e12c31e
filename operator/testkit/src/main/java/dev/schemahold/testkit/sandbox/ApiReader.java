package dev.schemahold.testkit.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads from an API server inside this process. It is for polling, where each start of kubectl would cost a tenth of a second. */
final class ApiReader {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final String server;
    private final Path certificates;
    private final String token;
    private @Nullable HttpClient client;

    ApiReader(String server, Path certificates, String token) {
        this.server = server;
        this.certificates = certificates;
        this.token = token;
    }

    /** The body of the answer. Throws unless that is 200. */
    String get(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server + path))
                .header("Authorization", "Bearer " + token)
                .timeout(TIMEOUT)
                .build();
        try {
            HttpResponse<String> response = client().send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new SandboxException(path + " answered " + response.statusCode() + ": " + response.body());
            }
            return response.body();
        } catch (IOException | GeneralSecurityException e) {
            throw new SandboxException("Cannot read " + path, e);
        } catch (InterruptedException e) {
            throw SandboxException.interrupted(e);
        }
    }

    /** Fails until the server has written its certificates. */
    private synchronized HttpClient client() throws IOException, GeneralSecurityException {
        if (client == null) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            try (InputStream file = Files.newInputStream(certificates)) {
                for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                    trusted.setCertificateEntry(Integer.toString(trusted.size()), each);
                }
            }
            if (trusted.size() == 0) {
                throw new IOException(certificates + " is empty");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            client = HttpClient.newBuilder()
                    .sslContext(tls)
                    .version(HttpClient.Version.HTTP_1_1)
                    .build();
        }
        return client;
    }
}
