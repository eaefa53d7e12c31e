package dev.schemahold.connectors.iceberg.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.schemahold.connectors.iceberg.catalog.NativeLibraries;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.iceberg.TableProperties;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Zstandard with one context for all of a file's pages. The library's makes a stream and a context for each. */
final class PageCompressor implements CompressionCodecFactory.BytesInputCompressor {

    private final ZstdCompressCtx context;
    private byte[] plain = new byte[0];
    private byte[] compressed = new byte[0];

    private PageCompressor(int level) {
        NativeLibraries.zstd();
        context = new ZstdCompressCtx().setLevel(level);
    }

    /** The codec that a table's properties name. */
    static CompressionCodecFactory.BytesInputCompressor of(Map<String, String> properties, int pageBytes) {
        CompressionCodecName codec =
                CompressionCodecName.fromConf(properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd"));
        String level = properties.get(TableProperties.PARQUET_COMPRESSION_LEVEL);
        if (codec == CompressionCodecName.ZSTD) {
            return new PageCompressor(level == null ? 1 : Integer.parseInt(level));
        }
        CompressionCodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), pageBytes);
        return level == null ? codecs.getCompressor(codec) : codecs.getCompressor(codec, Integer.parseInt(level));
    }

    static byte[] array(BytesInput bytes) throws IOException {
        return copy(bytes, new byte[Math.toIntExact(bytes.size())]);
    }

    private static byte[] copy(BytesInput bytes, byte[] to) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(to);
        bytes.writeAllTo(new OutputStream() {
            @Override
            public void write(int one) {
                buffer.put((byte) one);
            }

            @Override
            public void write(byte[] some, int offset, int length) {
                buffer.put(some, offset, length);
            }
        });
        return to;
    }

    /** What it gives lasts until the next call, as does what the library's gives. */
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        int size = Math.toIntExact(page.size());
        if (size > plain.length || compressed.length == 0) {
            plain = new byte[size + size / 16];
            compressed = new byte[Math.toIntExact(Zstd.compressBound(plain.length))];
        }
        int length = context.compressByteArray(compressed, 0, compressed.length, copy(page, plain), 0, size);
        return BytesInput.from(compressed, 0, length);
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {
        context.close();
    }
}
