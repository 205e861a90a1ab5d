package io.sluice.http.wire;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A response, ready to send. */
public record Reply(
    int status, CharSequence contentType, Map<String, String> headers, Buffer body) {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

  public static Reply of(CharSequence contentType, byte[] body) {
    return new Reply(200, contentType, Map.of(), Buffer.buffer(body));
  }

  /** A JSON object with the fields that {@code fields} writes. */
  public static Reply json(Consumer<JsonWriter> fields) {
    return of(JSON, JsonWriter.document(fields));
  }

  /** A JSON object for one value. */
  public static <T> Reply json(T value, BiConsumer<JsonWriter, T> fields) {
    return json(out -> fields.accept(out, value));
  }

  public Reply withHeaders(Map<String, String> newHeaders) {
    return new Reply(status, contentType, newHeaders, body);
  }

  Reply withStatus(int newStatus) {
    return new Reply(newStatus, contentType, headers, body);
  }
}
