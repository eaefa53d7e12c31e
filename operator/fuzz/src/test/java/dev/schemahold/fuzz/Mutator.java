package dev.schemahold.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes inputs from seeds by a few random edits. The same random seed gives the same inputs. */
final class Mutator {
    private static final byte[] BOUNDARIES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xfe, (byte) 0xff, '9', '-', '"', '\\'};

    private final List<byte[]> seeds;
    private final Random random;

    Mutator(List<byte[]> seeds, long randomSeed) {
        this.seeds = seeds;
        random = new Random(randomSeed);
    }

    byte[] next() {
        byte[] input = seed();
        for (int edits = 1 + random.nextInt(3); edits > 0 && input.length > 0; edits--) {
            input = edited(input);
        }
        return input;
    }

    private byte[] seed() {
        return seeds.get(random.nextInt(seeds.size()));
    }

    private byte[] edited(byte[] input) {
        int from = random.nextInt(input.length);
        int to = Math.min(input.length, from + 1 + random.nextInt(4));
        byte[] piece = Arrays.copyOfRange(input, from, to);
        switch (random.nextInt(6)) {
            case 0 -> piece[0] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 1 -> Arrays.fill(piece, BOUNDARIES[random.nextInt(BOUNDARIES.length)]);
            case 2 -> piece = new byte[0];
            case 3 -> to = from;
            case 4 -> to = input.length;
            default -> {
                byte[] other = seed();
                int start = random.nextInt(other.length);
                piece = Arrays.copyOfRange(other, start, Math.min(other.length, start + 1 + random.nextInt(16)));
            }
        }
        return ByteBuffer.allocate(from + piece.length + input.length - to)
                .put(input, 0, from)
                .put(piece)
                .put(input, to, input.length - to)
                .array();
    }
}
