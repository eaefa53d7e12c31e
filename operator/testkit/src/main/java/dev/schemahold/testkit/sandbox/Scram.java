package dev.schemahold.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** PostgreSQL's stored form of a password. */
final class Scram {
    private static final String HMAC = "HmacSHA256";

    private Scram() {}

    /** With one round of hashing in place of 4,096, which would be most of the cost of a test's many logins. */
    static String cheapVerifier(String password) {
        try {
            byte[] salted = hmac(password.getBytes(UTF_8), "sandbox\0\0\0\1");
            byte[] stored = MessageDigest.getInstance("SHA-256").digest(hmac(salted, "Client Key"));
            Base64.Encoder base64 = Base64.getEncoder();
            return "SCRAM-SHA-256$1:" + base64.encodeToString("sandbox".getBytes(UTF_8)) + "$"
                    + base64.encodeToString(stored) + ":" + base64.encodeToString(hmac(salted, "Server Key"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + HMAC, e);
        }
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(HMAC);
        mac.init(new SecretKeySpec(key, HMAC));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}
