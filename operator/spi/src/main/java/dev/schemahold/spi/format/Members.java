package dev.schemahold.spi.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The members of one stored JSON object. A form names each once, for both directions: while it is read, each call gives the stored
 * value; while it is written, each call stores what the getter gives, and hands that back.
 *
 * @param <T> the type that the object stands for
 */
public abstract sealed class Members<T> {
    private Members() {}

    /** A member that may be null. One that is absent reads as null. */
    public abstract <V> @Nullable V nullable(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter);

    /** A member that is left out while it is null, so that a record which has no use for it stays as it was. */
    public abstract <V> @Nullable V sparse(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter);

    /** A member that every format has. */
    public final <V> V required(String name, StoredForm<V> form, Function<? super T, V> getter) {
        V value = nullable(name, form, getter);
        if (value == null) {
            throw new StoredForm.Malformed();
        }
        return value;
    }

    /** A member that an earlier release did not write, and what its absence means. */
    public final <V> V optional(String name, StoredForm<V> form, Function<? super T, V> getter, V absent) {
        return requireNonNullElse(nullable(name, form, getter), absent);
    }

    static final class Writer<T> extends Members<T> {
        private final JsonGenerator out;
        private final T object;

        Writer(JsonGenerator out, T object) {
            this.out = out;
            this.object = object;
        }

        @Override
        public <V> @Nullable V sparse(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter) {
            return getter.apply(object) == null ? null : nullable(name, form, getter);
        }

        @Override
        public <V> @Nullable V nullable(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter) {
            V value = getter.apply(object);
            try {
                out.writeFieldName(name);
                if (value == null) {
                    out.writeNull();
                } else {
                    form.writeTo(out, value);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return value;
        }
    }

    static final class Reader<T> extends Members<T> {
        private final JsonNode object;
        private int unread;

        private Reader(JsonNode object, int unread) {
            this.object = object;
            this.unread = unread;
        }

        /** Refuses an object with more than so many members that the form does not name, as writing it back would lose them. */
        static <T> T read(JsonNode object, int tags, Function<Members<T>, T> members) {
            Reader<T> reader = new Reader<>(object, object.size() - tags);
            StoredForm.expect(object.isObject());
            T value = members.apply(reader);
            StoredForm.expect(reader.unread == 0);
            return value;
        }

        @Override
        public <V> @Nullable V sparse(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter) {
            return nullable(name, form, getter);
        }

        @Override
        public <V> @Nullable V nullable(String name, StoredForm<V> form, Function<? super T, @Nullable V> getter) {
            JsonNode member = object.get(name);
            if (member == null) {
                return null;
            }
            unread--;
            return member.isNull() ? null : form.readFrom(member);
        }
    }
}
