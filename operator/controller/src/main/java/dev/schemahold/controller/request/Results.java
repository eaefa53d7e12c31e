package dev.schemahold.controller.request;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.crypto.ECDHEncrypter;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import dev.schemahold.api.ApiJson;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.ParseException;
import java.util.Base64;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The form of {@code status.result}. One with row values is encrypted, so that neither the API server nor its backups can read them. */
public final class Results {
    /** The API server takes objects of about 1.5 MB. */
    private static final int MOST_CHARACTERS = 1_000_000;

    /** A command may be of another release than the operator. */
    private static final ObjectMapper JSON = ApiJson.mapper()
            .registerModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Results() {}

    static String write(Object answer) {
        return fitting(Base64.getEncoder().encodeToString(compress(answer)));
    }

    public static <T> T read(String result, Class<T> type) {
        return expand(Base64.getDecoder().decode(result), type);
    }

    /** Gives what encrypts answers for this public key. */
    static Function<Object, String> writerFor(String publicKey) {
        try {
            ECDHEncrypter encrypter = new ECDHEncrypter(ECKey.parse(publicKey));
            return answer -> fitting(encrypt(compress(answer), encrypter));
        } catch (ParseException | JOSEException e) {
            throw new InvalidRequest(
                    "spec.publicKey: is not a public JSON Web Key on the curve P-256. The command makes one by itself");
        }
    }

    private static String encrypt(byte[] bytes, ECDHEncrypter encrypter) {
        JWEObject sealed =
                new JWEObject(new JWEHeader(JWEAlgorithm.ECDH_ES, EncryptionMethod.A256GCM), new Payload(bytes));
        try {
            sealed.encrypt(encrypter);
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return sealed.serialize();
    }

    private static String fitting(String result) {
        if (result.length() > MOST_CHARACTERS) {
            throw new InvalidRequest(
                    "the answer is too large for a Kubernetes object. Ask for less, or run the command with -f where the databases can be reached");
        }
        return result;
    }

    private static byte[] compress(Object answer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            JSON.writeValue(gzip, answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static <T> T expand(byte[] bytes, Class<T> type) {
        try (GZIPInputStream gzip = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return JSON.readValue(gzip, type);
        } catch (IOException e) {
            throw unreadable();
        }
    }

    /** The cause is left out, as it may quote a value. */
    private static Failure unreadable() {
        return new Failure(
                Reason.NEWER_FORMAT,
                "the operator's answer cannot be read",
                "Use a schemahold command of the same release as the operator");
    }

    /** A key pair that lasts for one command, and never leaves its memory. */
    public static final class Key {
        private final ECKey pair;

        public Key() {
            try {
                pair = new ECKeyGenerator(Curve.P_256).generate();
            } catch (JOSEException e) {
                throw new IllegalStateException(e);
            }
        }

        public String publicKey() {
            return pair.toPublicJWK().toJSONString();
        }

        public <T> T read(String result, Class<T> type) {
            try {
                JWEObject sealed = JWEObject.parse(result);
                sealed.decrypt(new ECDHDecrypter(pair));
                return expand(sealed.getPayload().toBytes(), type);
            } catch (ParseException | JOSEException e) {
                throw unreadable();
            }
        }
    }
}
