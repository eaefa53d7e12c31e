package dev.schemahold.connectors.postgres.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import org.postgresql.copy.CopyIn;

/** Keeps what is written to a COPY, in the place of a server. */
final class CopiedBytes {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    CopyIn copy() {
        return (CopyIn) Proxy.newProxyInstance(
                CopyIn.class.getClassLoader(), new Class<?>[] {CopyIn.class}, (proxy, method, arguments) -> {
                    assertThat(method.getName()).isEqualTo("writeToCopy");
                    bytes.write((byte[]) arguments[0], (Integer) arguments[1], (Integer) arguments[2]);
                    return null;
                });
    }

    byte[] bytes() {
        return bytes.toByteArray();
    }
}
