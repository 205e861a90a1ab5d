package io.sluice.http;

import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.Fields;
import io.sluice.http.wire.JsonReader;
import io.sluice.model.Refusal;
import io.sluice.service.Workers;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Collects a request's body and reads it as JSON, whatever its content type claims. */
final class RequestBody {
  static final int LARGEST = 10 * 1024 * 1024;
  static final int LARGEST_WITHOUT_TOKEN = 1024;
  private static final int LARGEST_ON_EVENT_LOOP = 16 * 1024;

  /** A body as it reads, and as it was sent. */
  record Read(Fields fields, Buffer sent) {}

  private record Parsed(Fields fields, int bytes) {}

  private final HttpServerRequest http;
  private final Context loop;
  private final Connection connection;
  private final Allowance allowance;
  private final Workers parsers;
  private final int largest;
  // Neither is kept once the body is read, or a long poll would hold it for as long as it lasts.
  private @Nullable Promise<Read> outcome;
  private Buffer received = Buffer.buffer(0);

  RequestBody(
      HttpServerRequest http,
      Context loop,
      Connection connection,
      Allowance allowance,
      Workers parsers,
      int largest) {
    this.http = http;
    this.loop = loop;
    this.connection = connection;
    this.allowance = allowance;
    this.parsers = parsers;
    this.largest = largest;
  }

  /** Completes on the event loop. No body is an empty object. */
  Future<Read> read() {
    // The decoder has already refused a length that is not a number.
    String declared = http.getHeader(HttpHeaders.CONTENT_LENGTH);
    requireRoom(declared == null ? 0 : Long.parseLong(declared));
    Promise<Read> promise = Promise.promise();
    outcome = promise;
    http.handler(this::append)
        .exceptionHandler(broken -> settle(() -> Future.failedFuture(ApiError.malformed(broken))))
        .endHandler(ended -> settle(this::parse));
    return promise.future();
  }

  private void requireRoom(long bytes) {
    if (bytes > largest) {
      throw ApiError.tooLarge(413, "The request body, after any decompression,", largest);
    }
    allowance.requireForBody(bytes);
  }

  private void append(Buffer chunk) {
    connection.consumed(chunk.length());
    try {
      requireRoom((long) received.length() + chunk.length());
      received.appendBuffer(chunk);
    } catch (ApiError | Refusal e) {
      settle(() -> Future.failedFuture(e));
    }
  }

  private void settle(Supplier<Future<Fields>> result) {
    Promise<Read> promise = outcome;
    if (promise != null) {
      outcome = null;
      Buffer sent = received;
      Future<Read> body = result.get().map(fields -> new Read(fields, sent));
      received = Buffer.buffer(0);
      body.onComplete(promise);
    }
  }

  private Future<Fields> parse() {
    connection.bodyRead();
    byte[] sent = received.getBytes();
    if (sent.length == 0) {
      return Future.succeededFuture(Fields.EMPTY);
    }
    String encoding = http.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (encoding == null && sent.length <= LARGEST_ON_EVENT_LOOP) {
      return Future.succeededFuture(sent).map(JsonReader::object);
    }
    return Future.fromCompletionStage(
            parsers.run(allowance.party(), () -> parse(decode(encoding, sent))), loop)
        .map(parsed -> {
          requireRoom(parsed.bytes);
          return parsed.fields;
        });
  }

  private Parsed parse(byte[] json) {
    return new Parsed(json.length > largest ? Fields.EMPTY : JsonReader.object(json), json.length);
  }

  /** Stops one byte past the limit. */
  private byte[] decode(@Nullable String encoding, byte[] sent) {
    if (encoding == null || encoding.equalsIgnoreCase("identity")) {
      return sent;
    }
    if (!encoding.equalsIgnoreCase("gzip")) {
      throw ApiError.unsupportedEncoding(encoding);
    }
    try (InputStream inflated = new GZIPInputStream(new ByteArrayInputStream(sent))) {
      return inflated.readNBytes(largest + 1);
    } catch (IOException e) {
      throw Refusal.invalid(
          "Invalid request body: Content-Encoding says gzip, but it is not gzip or is cut short.");
    }
  }
}
