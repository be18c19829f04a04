package io.catamount.otlp.internal.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.protobuf.Descriptors;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rewrites an OTLP request in JSON as protobuf while it reads it. Protobuf's own parser would take the hex ids for base64. */
public final class JsonToProtobuf {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(100).build())
            .build();

    /** A message's length is known only at its end, so it gets a varint of a fixed size. */
    private static final int LENGTH_BYTES = 4;

    private final JsonParser json;
    private final ByteSink out = new ByteSink();

    private JsonToProtobuf(JsonParser json) {
        this.json = json;
    }

    /** Throws {@link MalformedException}, naming the place. */
    public static byte[] convert(OtlpSignal signal, byte[] text) {
        try (JsonParser json = JSON.createParser(text)) {
            JsonToProtobuf converter = new JsonToProtobuf(json);
            if (json.nextToken() != null) {
                converter.writeFields(signal.request());
            }
            if (json.nextToken() != null) {
                throw converter.expected("the end of the request");
            }
            return converter.out.toByteArray();
        } catch (JsonProcessingException e) {
            throw new MalformedException("the body is not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new MalformedException("the body is not JSON: " + e.getMessage());
        }
    }

    private void writeFields(Descriptors.Descriptor type) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw expected("an object");
        }
        for (String name; (name = json.nextFieldName()) != null; ) {
            Descriptors.FieldDescriptor field = fieldOf(type, name);
            JsonToken token = json.nextToken();
            if (field == null || token == JsonToken.VALUE_NULL) {
                json.skipChildren();
            } else if (!field.isRepeated()) {
                writeValue(field);
            } else if (token == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    writeValue(field);
                }
            } else {
                throw expected("an array");
            }
        }
    }

    private static Descriptors.@Nullable FieldDescriptor fieldOf(Descriptors.Descriptor type, String name) {
        for (int i = 0; i < type.getFieldCount(); i++) {
            Descriptors.FieldDescriptor field = type.getField(i);
            if (field.getJsonName().equals(name) || field.getName().equals(name)) {
                return field;
            }
        }
        return null;
    }

    private void writeValue(Descriptors.FieldDescriptor field) throws IOException {
        out.writeVarint((long) field.getNumber() << 3 | field.getLiteType().getWireType());
        if (field.getType() == Descriptors.FieldDescriptor.Type.MESSAGE) {
            writeMessage(field.getMessageType());
            return;
        }
        if (!json.currentToken().isScalarValue()) {
            throw expected("a single value");
        }
        try {
            writeScalar(field, json.getText());
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw expected(
                    isId(field)
                            ? "hexadecimal digits"
                            : "a value of type " + field.getType().name().toLowerCase(Locale.ROOT));
        }
    }

    private void writeMessage(Descriptors.Descriptor type) throws IOException {
        int lengthAt = out.size();
        writeLittleEndian(0, LENGTH_BYTES);
        writeFields(type);
        int length = out.size() - lengthAt - LENGTH_BYTES;
        for (int i = 0; i < LENGTH_BYTES; i++) {
            out.array()[lengthAt + i] = (byte) (((length >>> (7 * i)) & 0x7F) | (i < LENGTH_BYTES - 1 ? 0x80 : 0));
        }
    }

    private void writeScalar(Descriptors.FieldDescriptor field, String text) {
        switch (field.getType()) {
            case STRING -> out.writeString(text);
            case BYTES -> {
                byte[] bytes = isId(field)
                        ? HexFormat.of().parseHex(text)
                        : Base64.getMimeDecoder().decode(text);
                out.writeSized(bytes, 0, bytes.length);
            }
            case BOOL -> out.writeByte(Boolean.parseBoolean(text) ? 1 : 0);
            case DOUBLE -> writeLittleEndian(Double.doubleToLongBits(Double.parseDouble(text)), Long.BYTES);
            case FIXED64, SFIXED64 -> writeLittleEndian(parseInteger(text), Long.BYTES);
            case FIXED32 -> writeLittleEndian(parseInteger(text), Integer.BYTES);
            case SINT32 -> out.writeSigned(parseInteger(text));
            case ENUM -> {
                Descriptors.EnumValueDescriptor named = field.getEnumType().findValueByName(text);
                out.writeVarint(named != null ? named.getNumber() : parseInteger(text));
            }
            default -> out.writeVarint(parseInteger(text));
        }
    }

    private static boolean isId(Descriptors.FieldDescriptor field) {
        return field.getName().endsWith("_id");
    }

    /** JavaScript writes a large number with an exponent. */
    private static long parseInteger(String text) {
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0 || text.indexOf('.') >= 0) {
            return (long) Double.parseDouble(text);
        }
        return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
    }

    private void writeLittleEndian(long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            out.writeByte((int) (value >>> (8 * i)));
        }
    }

    private MalformedException expected(String expected) {
        return new MalformedException(
                "expected " + expected + " at \"" + json.getParsingContext().pathAsPointer() + "\"");
    }
}
