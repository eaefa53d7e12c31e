package dev.schemahold.connectors.singer;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A temporary file that is written once and then read. Its key is random and stays in this object, so nothing else can read it. It has no
 * name where the system allows that.
 */
final class EncryptedFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int BLOCK_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final FileChannel file;
    private final byte[] key = new byte[BLOCK_BYTES];

    EncryptedFile() throws IOException {
        RANDOM.nextBytes(key);
        file = FileChannel.open(
                Files.createTempFile("schemahold", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Closing the stream ends the writing, and leaves the file open. */
    OutputStream out() {
        OutputStream plain = new FilterOutputStream(Channels.newOutputStream(file)) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() {}
        };
        return new BufferedOutputStream(new CipherOutputStream(plain, cipher(Cipher.ENCRYPT_MODE)), BUFFER_BYTES);
    }

    /** Reads from the start. Several may at once. */
    InputStream in() {
        InputStream stored = new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = file.read(ByteBuffer.wrap(into, offset, length), position);
                position += Math.max(0, count);
                return count;
            }
        };
        return new CipherInputStream(new BufferedInputStream(stored, BUFFER_BYTES), cipher(Cipher.DECRYPT_MODE));
    }

    /** The key encrypts this one text, so the counter may begin at zero. */
    private Cipher cipher(int mode) {
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[BLOCK_BYTES]));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The JVM has no AES in counter mode", e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
