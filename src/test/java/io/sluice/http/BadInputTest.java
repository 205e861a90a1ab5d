package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BadInputTest {
  @RegisterExtension final Served served = new Served();

  @AfterEach
  void nothingChanged() {
    assertThat(served.api.get("/api/v1/pools").ok().get("pools")).isEmpty();
  }

  @Test
  void aBadBodyIsRefusedWithItsCause() {
    Map.ofEntries(
            entry("{'jobId':'a'", "ends too early"),
            entry("{'jobId':'a',", "end-of-input"),
            entry("{'jobId':'a']", "line 1, column 13"),
            entry("{\n  jobId: 1}", "line 2"),
            entry("jobId=a", "Unrecognized token"),
            entry("{} {}", "more text follows"),
            entry("{} trailing", "'trailing'"),
            entry("{'ttlMs':NaN}", "NaN"),
            entry("{/* why */}", "comment"),
            entry("{'ttlMs':1,'ttlMs':2}", "Duplicate Object property \"ttlMs\""),
            entry("[]", "must be a JSON object, not an array"),
            entry("null", "must be a JSON object, not null"),
            entry("{'prority':'BATCH'}", "Unknown field \"prority\""),
            entry("{'ttl_ms':5}", "Unknown field \"ttl_ms\""),
            entry("{'priority':'URGENT'}", "one of INTERACTIVE, BATCH"),
            entry("{'priority':1}", "priority: it must be a string, not 1"),
            entry("{'jobId':''}", "job id \"\""),
            entry("{'jobId':'a b'}", "job id \"a b\""),
            entry("{'jobId':'" + "x".repeat(1025) + "'}", "up to 1024"),
            entry("{'location':'U S'}", "location \"U S\""),
            entry("{'ttlMs':-5}", "ttlMs -5"),
            entry("{'ttlMs':0}", "ttlMs 0"),
            entry("{'ttlMs':86400001}", "between 1 and 86400000"),
            entry("{'ttlMs':1.5}", "ttlMs: it must be a whole number"),
            entry("{'ttlMs':true}", "ttlMs: it must be a whole number"),
            entry("{'ttlMs':'soon'}", "ttlMs: it must be a whole number"),
            entry("{'ttlMs':1e999999999}", "ttlMs: it must be a whole number"),
            entry("{'ttlMs':18446744073709551617}", "fits in 64 bits"),
            entry("{'ttlMs':" + "9".repeat(5_000) + "}", "Number value length"),
            entry("{'jobTimeoutMs':9223372036854775807}", "jobTimeoutMs"),
            entry("{'labels':['a']}", "labels: it must be an object"),
            entry("{'labels':{'a':1}}", "label \"a\": it must be a string"),
            entry("{'labels':{'a':'\\u0000'}}", "NUL"),
            entry("{'labels':{'a':'\\ud800'}}", "surrogate"),
            entry("{'labels':{'\\udc00':'a'}}", "surrogate"),
            entry("{'labels':{'a':'\0'}}", "code 0"))
        .forEach((body, cause) ->
            assertThat(invalid(served.api.post(LEASES, body)))
                .contains(cause)
                .doesNotContain("Feature", "Source:", "`", "Exception")
                .hasSizeLessThan(300));
  }

  @Test
  void aBadPathOrQueryIsRefusedWithItsCause() throws IOException {
    Map<String, String> causes =
        Map.ofEntries(
            entry("/api/v1/projects/Alpha/leases", "project id \"Alpha\""),
            entry("/api/v1/projects//leases", "project id \"\""),
            entry("/api/v1/projects/a%2Fb/leases", "project id \"a/b\""),
            entry("/api/v1/projects/a%00/leases", "project id \"a\\u0000\""),
            entry("/api/v1/projects/%ED%A0%80/leases", "project id"),
            entry("/api/v1/projects/a%zz/leases", "percent-escape in the path"),
            entry("/api/v1/projects/a%/leases", "percent-escape in the path"),
            entry(LEASES + "/../finish", "job id \"..\""),
            entry(LEASES + "?waitMs=%2", "percent-escape in the query"),
            entry(LEASES + "?waitMs=-1", "waitMs -1"),
            entry(LEASES + "?wait_ms=60001", "between 0 and 60000"),
            entry(LEASES + "?waitMs=5s", "waitMs: it must be a whole number"),
            entry(LEASES + "?waitMs=99999999999999999999", "fits in 64 bits"),
            entry(LEASES + "?waitMs=1&waitMs=2", "waitMs is given twice"));

    for (Map.Entry<String, String> bad : causes.entrySet()) {
      assertThat(invalid(RawClient.exchange(served.server, "POST " + bad.getKey()).answer()))
          .contains(bad.getValue());
    }
  }

  @Test
  void bytesThatAreNotTextAreRefused() throws IOException {
    byte[] latin1 = "{\"labels\":{\"a\":\"café\"}}".getBytes(StandardCharsets.ISO_8859_1);

    assertThat(invalid(RawClient.exchange(served.server, "POST " + LEASES, latin1).answer()))
        .contains("UTF-8");
  }

  @Test
  void anUnknownPathOrMethodHasTheSameErrorShape() throws IOException {
    assertThat(refused(served.api.get("/api/v2/pools"), 404, "notFound"))
        .isEqualTo("Not found: Path \"/api/v2/pools\"");
    refused(RawClient.exchange(served.server, "OPTIONS *").answer(), 404, "notFound");

    RawClient.Response response =
        RawClient.exchange(served.server, "PUT " + RESERVATIONS + "/prod");
    refused(response.answer(), 405, "methodNotAllowed");
    assertThat(response.headers())
        .containsEntry("allow", "GET, PATCH, DELETE")
        .containsEntry("content-type", "application/json");
  }

  @Test
  void onlyAPostMayNameAnotherMethod() throws IOException {
    String override = "X-HTTP-Method-Override: ";

    refused(
        RawClient.exchange(served.server, "GET " + LEASES, override + "POST").answer(),
        405,
        "methodNotAllowed");
    assertThat(
            invalid(RawClient.exchange(served.server, "POST " + LEASES, override + "a b").answer()))
        .contains("X-HTTP-Method-Override");
  }

  @Test
  void whatIsNotHttpHasTheSameErrorShape() throws IOException {
    Api.Answer longLine =
        RawClient.exchange(served.server, "GET /" + "a".repeat(8 * 1024)).answer();
    Api.Answer longHeader =
        RawClient.exchange(served.server, "GET /", "A: " + "a".repeat(32 * 1024)).answer();

    assertThat(refused(longLine, 414, "requestTooLarge")).contains("8 KB");
    assertThat(refused(longHeader, 431, "requestTooLarge")).contains("32 KB");
    assertThat(
            invalid(
                RawClient.exchange(served.server, "POST " + LEASES, "Content-Length: x").answer()))
        .contains("Content-Length");
  }

  @Test
  void aBodyThatBreaksOffSubmitsNothing() throws IOException {
    try (RawClient client = new RawClient(served.server)) {
      client.send("POST " + LEASES, new byte[0], "Content-Length: 9", "Expect: 100-continue");
      assertThat(client.read().status()).isEqualTo(100);
      client.write("{}".getBytes(UTF_8));
      client.vanish();
    }
    byte[] badChunk = "2\r\n{}\r\nzz\r\n".getBytes(UTF_8);

    assertThat(
            invalid(
                RawClient.exchange(
                        served.server, "POST " + LEASES, badChunk, "Transfer-Encoding: chunked")
                    .answer()))
        .contains("Invalid HTTP request");
  }
}
