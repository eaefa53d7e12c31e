package dev.schemahold.testkit.sandbox;

import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** The files by which an API server and its administrator know each other. */
final class ClusterCredentials {
    private static final String CERTIFICATE = "apiserver.crt";

    private final Scratch scratch;
    private final String server;
    private final Path certificates;
    private final Path signingKey;
    private final Path tokens;
    private final Path kubeconfig;
    private final ApiReader reader;

    ClusterCredentials(Scratch scratch, String server) {
        this.scratch = scratch;
        this.server = server;
        String token = UUID.randomUUID().toString();
        certificates = scratch.directory().resolve("certificates");
        signingKey = scratch.write("service-account.key", newSigningKey());
        tokens = scratch.write("tokens.csv", token + ",admin,admin,system:masters\n");
        kubeconfig = scratch.write("kubeconfig", kubeconfigText(server, certificates, token));
        reader = new ApiReader(server, certificates.resolve(CERTIFICATE), token);
    }

    List<String> serverArguments() {
        return List.of(
                "--cert-dir=" + certificates,
                "--token-auth-file=" + tokens,
                "--service-account-key-file=" + signingKey,
                "--service-account-signing-key-file=" + signingKey,
                "--service-account-issuer=https://kubernetes.default.svc");
    }

    ApiReader reader() {
        return reader;
    }

    Path kubeconfig() {
        return kubeconfig;
    }

    Path kubeconfig(String token) {
        return scratch.write("kubeconfig-" + UUID.randomUUID(), kubeconfigText(server, certificates, token));
    }

    /** The server writes its own certificate, with the authority that signed it, when it first starts. */
    private static String kubeconfigText(String server, Path certificates, String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: sandbox
                clusters:
                  - name: sandbox
                    cluster:
                      server: %s
                      certificate-authority: '%s'
                users:
                  - name: sandbox
                    user:
                      token: '%s'
                contexts:
                  - name: sandbox
                    context:
                      cluster: sandbox
                      user: sandbox
                      namespace: default
                """.formatted(
                        server, certificates.resolve(CERTIFICATE).toString().replace("'", "''"), token);
    }

    private static String newSigningKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
            return "-----BEGIN PRIVATE KEY-----\n"
                    + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key)
                    + "\n-----END PRIVATE KEY-----\n";
        } catch (NoSuchAlgorithmException e) {
            throw new SandboxException("This JDK cannot make an RSA key", e);
        }
    }
}
