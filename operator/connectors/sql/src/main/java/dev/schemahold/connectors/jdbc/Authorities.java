package dev.schemahold.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Certificate authorities, as a Connection gives them. */
public final class Authorities {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----");

    private Authorities() {}

    /** The certificates in PEM text, whatever its line endings, indentation and comments. */
    public static List<Certificate> certificates(String pem) {
        List<Certificate> certificates = new ArrayList<>();
        try {
            for (Matcher found = CERTIFICATE.matcher(pem); found.find(); ) {
                certificates.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(decoded(found))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            certificates.clear();
        }
        if (certificates.isEmpty()) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "The certificate authority cannot be read",
                    "Give PEM text, from BEGIN CERTIFICATE to END CERTIFICATE");
        }
        return certificates;
    }

    /** The certificates alone, as the strictest reader takes them. */
    public static String tidy(String pem) {
        certificates(pem);
        return CERTIFICATE
                .matcher(pem)
                .results()
                .map(found -> "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder().encodeToString(decoded(found)) + "\n-----END CERTIFICATE-----\n")
                .collect(joining());
    }

    private static byte[] decoded(MatchResult found) {
        return Base64.getMimeDecoder().decode(found.group(1).getBytes(UTF_8));
    }

    /** Trusts these authorities, or with none the JVM's. */
    public static TrustManager[] trusting(@Nullable String pem) throws GeneralSecurityException, IOException {
        KeyStore store = null;
        if (pem != null) {
            store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : certificates(pem)) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }
}
