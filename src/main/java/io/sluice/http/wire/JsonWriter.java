package io.sluice.http.wire;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes the fields of a JSON object straight to bytes, with no tree and no reflection. */
public final class JsonWriter {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final JsonGenerator out;

  private JsonWriter(JsonGenerator out) {
    this.out = out;
  }

  static byte[] document(Consumer<JsonWriter> fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      new JsonWriter(out).enclose(fields);
      out.writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  public void text(String name, String value) {
    out.writeStringProperty(name, value);
  }

  public void integer(String name, long value) {
    out.writeNumberProperty(name, value);
  }

  /** A whole value is written without a fraction. */
  public void number(String name, double value) {
    if (value == Math.rint(value)) {
      integer(name, (long) value);
    } else {
      out.writeNumberProperty(name, value);
    }
  }

  public void flag(String name, boolean value) {
    out.writeBooleanProperty(name, value);
  }

  /** Google's APIs write 64 bits as a string, which JavaScript cannot round. */
  public void int64(String name, long value) {
    text(name, Long.toString(value));
  }

  public void nothing(String name) {
    out.writeNullProperty(name);
  }

  public void object(String name, Consumer<JsonWriter> fields) {
    out.writeName(name);
    enclose(fields);
  }

  public <T> void objects(String name, List<T> items, BiConsumer<JsonWriter, T> fields) {
    out.writeArrayPropertyStart(name);
    for (T item : items) {
      enclose(inner -> fields.accept(inner, item));
    }
    out.writeEndArray();
  }

  public void texts(String name, List<String> values) {
    out.writeName(name);
    out.writeArray(values.toArray(String[]::new), 0, values.size());
  }

  private void enclose(Consumer<JsonWriter> fields) {
    out.writeStartObject();
    fields.accept(this);
    out.writeEndObject();
  }
}
