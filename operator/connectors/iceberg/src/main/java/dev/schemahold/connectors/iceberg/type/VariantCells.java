package dev.schemahold.connectors.iceberg.type;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/**
 * The text of a value that is or has a variant, for which the library has none that it can read back. Each variant is taken as the bytes
 * that encode it, its metadata's first.
 */
final class VariantCells {

    private VariantCells() {}

    static String format(Type type, Object value) {
        return SingleValueParser.toJson(asBytes(type), convert(type, value, variant -> bytes((Variant) variant)));
    }

    static Object parse(Type type, String text) {
        return requireNonNull(convert(
                type,
                SingleValueParser.fromJson(asBytes(type), text),
                bytes -> Variant.from(((ByteBuffer) bytes).order(ByteOrder.LITTLE_ENDIAN))));
    }

    private static ByteBuffer bytes(Variant variant) {
        int metadata = variant.metadata().sizeInBytes();
        ByteBuffer bytes =
                ByteBuffer.allocate(metadata + variant.value().sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        variant.metadata().writeTo(bytes, 0);
        variant.value().writeTo(bytes, metadata);
        return bytes.clear();
    }

    /** The type with {@code binary} for each {@code variant}. */
    private static Type asBytes(Type type) {
        if (type instanceof Types.StructType struct) {
            return Types.StructType.of(struct.fields().stream()
                    .map(field -> Types.NestedField.from(field)
                            .ofType(asBytes(field.type()))
                            .build())
                    .toList());
        }
        if (type instanceof Types.ListType list) {
            return Types.ListType.ofOptional(list.elementId(), asBytes(list.elementType()));
        }
        if (type instanceof Types.MapType map) {
            return Types.MapType.ofOptional(
                    map.keyId(), map.valueId(), asBytes(map.keyType()), asBytes(map.valueType()));
        }
        return type.isVariantType() ? Types.BinaryType.get() : type;
    }

    /** A copy with something else wherever the type has a variant. */
    private static @Nullable Object convert(Type type, @Nullable Object value, UnaryOperator<Object> change) {
        if (value == null) {
            return null;
        }
        if (type instanceof Types.StructType struct) {
            Tuple fields = Tuple.of((StructLike) value, struct.fields().size());
            for (int i = 0; i < fields.size(); i++) {
                fields.set(i, convert(struct.fields().get(i).type(), fields.get(i), change));
            }
            return fields;
        }
        if (type instanceof Types.ListType list) {
            List<@Nullable Object> elements = new ArrayList<>();
            ((List<?>) value).forEach(element -> elements.add(convert(list.elementType(), element, change)));
            return elements;
        }
        if (type instanceof Types.MapType map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, entry) ->
                            entries.put(convert(map.keyType(), key, change), convert(map.valueType(), entry, change)));
            return entries;
        }
        return type.isVariantType() ? change.apply(value) : value;
    }
}
