package dev.schemahold.core;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Keeps one of many equal values. A process may know a million columns, each in several records, but few differ. */
public final class Interner<T> {
    private final Map<T, WeakReference<T>> known = new WeakHashMap<>();

    /** This value, which must never change, or an equal one that others keep already. */
    public synchronized T of(T value) {
        WeakReference<T> reference = known.get(value);
        T same = reference == null ? null : reference.get();
        if (same != null) {
            return same;
        }
        known.put(value, new WeakReference<>(value));
        return value;
    }
}
