package io.sluice.http;

import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.Fields;
import io.sluice.http.wire.JsonReader;
import io.sluice.model.Refusal;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Collects a request's body and reads it as JSON, whatever its content type claims. */
final class RequestBody {
  static final int LARGEST = 10 * 1024 * 1024;
  private static final int LARGEST_ON_EVENT_LOOP = 16 * 1024;

  private final HttpServerRequest http;
  private final Context loop;
  private final Consumer<Fields> onBody;
  private final Consumer<Throwable> onFailure;
  private final List<Buffer> chunks = new ArrayList<>(1);
  private int size;
  private boolean settled;

  private RequestBody(
      HttpServerRequest http,
      Context loop,
      Consumer<Fields> onBody,
      Consumer<Throwable> onFailure) {
    this.http = http;
    this.loop = loop;
    this.onBody = onBody;
    this.onFailure = onFailure;
  }

  /** Calls one of the two consumers, once, on the event loop. No body is an empty object. */
  static void read(
      HttpServerRequest http,
      Context loop,
      Consumer<Fields> onBody,
      Consumer<Throwable> onFailure) {
    RequestBody body = new RequestBody(http, loop, onBody, onFailure);
    // The decoder has already refused a length that is not a number.
    String declared = http.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (declared != null && Long.parseLong(declared) > LARGEST) {
      body.refuse(tooLarge());
      return;
    }
    http.handler(body::append)
        .exceptionHandler(broken -> body.refuse(ApiError.malformed(broken)))
        .endHandler(ended -> body.parse());
  }

  private void append(Buffer chunk) {
    size += chunk.length();
    if (size > LARGEST) {
      refuse(tooLarge());
    } else {
      chunks.add(chunk);
    }
  }

  private void refuse(ApiError error) {
    if (!settled) {
      settled = true;
      chunks.clear();
      onFailure.accept(error);
    }
  }

  private void parse() {
    if (settled) {
      return;
    }
    settled = true;
    String encoding = http.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (size == 0) {
      onBody.accept(Fields.EMPTY);
    } else if (encoding == null && size <= LARGEST_ON_EVENT_LOOP) {
      parseHere();
    } else {
      loop.executeBlocking(() -> JsonReader.object(decode(encoding, takeBytes())), false)
          .onComplete(onBody::accept, onFailure::accept);
    }
  }

  private void parseHere() {
    try {
      onBody.accept(JsonReader.object(takeBytes()));
    } catch (RuntimeException e) {
      onFailure.accept(e);
    }
  }

  // Lets go of the chunks, which a long poll would otherwise keep for as long as it lasts.
  private byte[] takeBytes() {
    byte[] bytes = new byte[size];
    int at = 0;
    for (Buffer chunk : chunks) {
      chunk.getBytes(bytes, at);
      at += chunk.length();
    }
    chunks.clear();
    return bytes;
  }

  private static byte[] decode(@Nullable String encoding, byte[] sent) {
    if (encoding == null || encoding.equalsIgnoreCase("identity")) {
      return sent;
    }
    if (!encoding.equalsIgnoreCase("gzip")) {
      throw ApiError.unsupportedEncoding(encoding);
    }
    try (InputStream inflated = new GZIPInputStream(new ByteArrayInputStream(sent))) {
      byte[] bytes = inflated.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw tooLarge();
      }
      return bytes;
    } catch (IOException e) {
      throw Refusal.invalid(
          "Invalid request body: Content-Encoding says gzip, but it is not gzip or is cut short.");
    }
  }

  private static ApiError tooLarge() {
    return ApiError.tooLarge(413, "The request body, after any decompression,", LARGEST);
  }
}
