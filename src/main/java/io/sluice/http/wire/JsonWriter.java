package io.sluice.http.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes the fields of a JSON object straight to bytes, with no tree and no reflection. */
public final class JsonWriter {
  private static final JsonFactory FACTORY = new JsonFactory();

  private interface Step {
    void run() throws IOException;
  }

  private final JsonGenerator out;

  private JsonWriter(JsonGenerator out) {
    this.out = out;
  }

  static byte[] document(Consumer<JsonWriter> fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    write(() -> {
      try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
        new JsonWriter(out).enclose(fields);
        out.writeRaw('\n');
      }
    });
    return bytes.toByteArray();
  }

  public void text(String name, String value) {
    write(() -> out.writeStringField(name, value));
  }

  public void integer(String name, long value) {
    write(() -> out.writeNumberField(name, value));
  }

  /** A whole value is written without a fraction. */
  public void number(String name, double value) {
    if (value == Math.rint(value)) {
      integer(name, (long) value);
    } else {
      write(() -> out.writeNumberField(name, value));
    }
  }

  public void flag(String name, boolean value) {
    write(() -> out.writeBooleanField(name, value));
  }

  /** Google's APIs write 64 bits as a string, which JavaScript cannot round. */
  public void int64(String name, long value) {
    text(name, Long.toString(value));
  }

  public void nothing(String name) {
    write(() -> out.writeNullField(name));
  }

  public void object(String name, Consumer<JsonWriter> fields) {
    write(() -> {
      out.writeFieldName(name);
      enclose(fields);
    });
  }

  public <T> void objects(String name, List<T> items, BiConsumer<JsonWriter, T> fields) {
    write(() -> {
      out.writeArrayFieldStart(name);
      for (T item : items) {
        enclose(inner -> fields.accept(inner, item));
      }
      out.writeEndArray();
    });
  }

  public void texts(String name, List<String> values) {
    write(() -> {
      out.writeFieldName(name);
      out.writeArray(values.toArray(String[]::new), 0, values.size());
    });
  }

  private void enclose(Consumer<JsonWriter> fields) throws IOException {
    out.writeStartObject();
    fields.accept(this);
    out.writeEndObject();
  }

  private static void write(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
