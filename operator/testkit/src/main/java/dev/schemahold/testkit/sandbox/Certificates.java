package dev.schemahold.testkit.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;

/** Keys for a test's own TLS servers. */
public final class Certificates {
    private Certificates() {}

    /** Writes a new key store, whose entry {@code key} is its own authority. It takes a name as {@code keytool} does, such as {@code ip:127.0.0.1}. */
    public static KeyStore selfSigned(Path file, String name, String password)
            throws IOException, GeneralSecurityException {
        MavenPrograms.jdk("keytool", "-genkeypair", "-alias", "key", "-keyalg", "EC", "-dname", "CN=server")
                .with("-ext", "san=" + name, "-storepass", password, "-keystore", file.toString())
                .run()
                .orThrow();
        return KeyStore.getInstance(file.toFile(), password.toCharArray());
    }
}
