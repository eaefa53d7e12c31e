package dev.schemahold.connectors.login;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.ClientCertificate;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/**
 * A client certificate, made ready for TLS with no file. A driver makes its TLS classes by name and gives them only its properties, so
 * those carry the text.
 */
public final class ClientKeys {
    private static final String CHAIN = "schemahold.clientCertificate";
    private static final String KEY = "schemahold.clientKey";

    private ClientKeys() {}

    static void put(ClientCertificate certificate, Properties properties) {
        properties.setProperty(CHAIN, certificate.chain());
        properties.setProperty(KEY, certificate.key());
    }

    /** For the certificate that was {@link #put} there. */
    public static KeyManager[] managers(Properties properties) {
        return managers(new ClientCertificate(properties.getProperty(CHAIN, ""), properties.getProperty(KEY, "")));
    }

    /** Fails unless both parts can be read and belong together. */
    static KeyManager[] managers(ClientCertificate certificate) {
        List<X509Certificate> chain = chain(certificate.chain());
        PrivateKeyInfo encoded = key(certificate.key());
        PublicKey certified = chain.get(0).getPublicKey();
        PrivateKey key;
        try {
            key = KeyFactory.getInstance(certified.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(encoded.getEncoded()));
            requirePair(key, certified);
        } catch (GeneralSecurityException | IOException e) {
            throw invalid(
                    "tls.keyFrom is not the key of the first certificate in tls.certFrom",
                    "Give the two that belong together");
        }
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("client", key, new char[0], chain.toArray(X509Certificate[]::new));
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, new char[0]);
            return managers.getKeyManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Every JVM can keep a key in memory", e);
        }
    }

    private static void requirePair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("They are no pair");
        }
    }

    private static List<X509Certificate> chain(String pem) {
        List<X509Certificate> chain = new ArrayList<>();
        try {
            for (Object part : parts(pem)) {
                if (part instanceof X509CertificateHolder certificate) {
                    chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
                }
            }
        } catch (CertificateException e) {
            chain.clear();
        }
        if (chain.isEmpty()) {
            throw invalid("tls.certFrom cannot be read", "Give PEM text, from BEGIN CERTIFICATE to END CERTIFICATE");
        }
        return chain;
    }

    private static PrivateKeyInfo key(String pem) {
        for (Object part : parts(pem)) {
            if (part instanceof PEMKeyPair pair) {
                return pair.getPrivateKeyInfo();
            } else if (part instanceof PrivateKeyInfo key) {
                return key;
            }
        }
        throw invalid("tls.keyFrom cannot be read", "Give a private key as PEM text, with no passphrase");
    }

    /** None for text that is damaged. The parser's own words might quote it. */
    private static List<Object> parts(String pem) {
        List<Object> parts = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(pem.replaceAll("(?m)^[ \\t\\x{FEFF}]+", "")))) {
            for (Object part = parser.readObject(); part != null; part = parser.readObject()) {
                parts.add(part);
            }
            return parts;
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return List.of();
        }
    }

    private static Failure invalid(String happened, String next) {
        return new Failure(Reason.INVALID_CONNECTION, happened, next);
    }
}
