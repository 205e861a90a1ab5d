package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RequestBodyTest {
  private static final String LEASE = "{\"jobId\":\"mine\"}";
  private static final String GZIP = "Content-Encoding: gzip";
  private static final String CHUNKED = "Transfer-Encoding: chunked";

  @RegisterExtension final Served served = new Served();

  @Test
  void aFormContentTypeAByteOrderMarkAndCrlfAreStillJson() throws IOException {
    byte[] saved = ("\ufeff\r\n" + LEASE + "\r\n\r\n").getBytes(UTF_8);

    assertSubmitted(submit(saved, "Content-Type: application/x-www-form-urlencoded"));
  }

  @Test
  void utf16AsPowerShellSavesItIsRead() throws IOException {
    assertSubmitted(submit(("\ufeff" + LEASE).getBytes(StandardCharsets.UTF_16LE)));
  }

  @Test
  void aGzippedChunkedBodyIsRead() throws IOException {
    assertSubmitted(submit(chunked(gzip(LEASE.getBytes(UTF_8))), GZIP, CHUNKED));
  }

  @Test
  void anEncodingThatIsWrongOrUnknownIsRefused() throws IOException {
    byte[] plain = LEASE.getBytes(UTF_8);

    assertThat(invalid(submit(plain, GZIP))).contains("not gzip");
    assertThat(invalid(submit(Arrays.copyOf(gzip(plain), 20), GZIP))).contains("cut short");
    assertThat(refused(submit(plain, "Content-Encoding: br"), 415, "invalid")).contains("\"br\"");
  }

  @Test
  void aBodyOfExactlyTheLimitIsRead() throws IOException {
    assertSubmitted(submit(padded(RequestBody.LARGEST)));
    refused(submit(gzip(padded(RequestBody.LARGEST)), GZIP), 409, "duplicate");
  }

  @Test
  void oneByteMoreIsRefusedHoweverItComes() throws IOException {
    byte[] body = padded(RequestBody.LARGEST + 1);

    for (Api.Answer answer :
        List.of(submit(body), submit(chunked(body), CHUNKED), submit(gzip(body), GZIP))) {
      assertThat(refused(answer, 413, "requestTooLarge")).contains("10 MB");
    }
    refused(served.api.get(LEASES + "/mine"), 404, "notFound");
  }

  @Test
  void aDeclaredLengthIsRefusedBeforeTheBodyComes() throws IOException {
    refused(submit(new byte[0], "Content-Length: 99999999999"), 413, "requestTooLarge");
  }

  @Test
  void aConnectionServesOnAfterARefusalThatLeftTheBodyUnread() throws IOException {
    try (RawClient client = new RawClient(served.server)) {
      client.send("POST /nowhere", padded(100_000));
      assertThat(client.read().status()).isEqualTo(404);

      client.send("POST " + LEASES, LEASE.getBytes(UTF_8));
      assertSubmitted(client.read().answer());
    }
  }

  @Test
  void nestingIsLimitedTo200Levels() {
    IntFunction<String> nested =
        levels -> "{'x':" + "[".repeat(levels - 1) + "]".repeat(levels - 1) + "}";

    assertThat(invalid(createReservation(nested.apply(201)))).contains("nesting", "200");
    assertThat(invalid(createReservation(nested.apply(1_000_000)))).contains("nesting", "200");
    createReservation(nested.apply(200)).ok();
  }

  @Test
  void aSmallBodyCannotGrowIntoAHugeTree() {
    IntFunction<String> numbers = count -> "{'x':[0" + ",0".repeat(count - 1) + "]}";

    assertThat(invalid(createReservation(numbers.apply(1_000_000))))
        .contains("Token count", "1000000");
    createReservation(numbers.apply(999_990)).ok();
  }

  private Api.Answer createReservation(String body) {
    return served.api.post(RESERVATIONS + "?reservationId=prod", body);
  }

  private Api.Answer submit(byte[] body, String... headers) throws IOException {
    return RawClient.exchange(served.server, "POST " + LEASES, body, headers).answer();
  }

  private static void assertSubmitted(Api.Answer answer) {
    assertThat(answer.ok().get("jobId").asString()).isEqualTo("mine");
  }

  private static byte[] padded(int size) {
    return (" ".repeat(size - LEASE.length()) + LEASE).getBytes(UTF_8);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private static byte[] chunked(byte[] body) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int half = body.length / 2;
    out.writeBytes("%x\r\n".formatted(half).getBytes(UTF_8));
    out.write(body, 0, half);
    out.writeBytes("\r\n%x\r\n".formatted(body.length - half).getBytes(UTF_8));
    out.write(body, half, body.length - half);
    out.writeBytes("\r\n0\r\n\r\n".getBytes(UTF_8));
    return out.toByteArray();
  }
}
