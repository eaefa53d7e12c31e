package dev.schemahold.spi.source;

/** Digests of the rows with no key that a sender may send again, under the serial numbers of the inputs that brought them. */
public interface Fingerprints {

    void remember(long serial, long[] prints);

    /** Those of this serial number and the later ones. */
    long[] recall(long serial);

    /** Forgets those of these two serial numbers and the ones between them. */
    void forget(long first, long last);
}
