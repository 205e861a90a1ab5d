package io.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.testing.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Calls a server with a token, or with none if it is null. In a JSON body, write ' for ". */
record Caller(URI url, String token) {
  Api.Answer get(String path) {
    return send("GET " + path, "");
  }

  Api.Answer post(String path, String json) {
    return send("POST " + path, json);
  }

  Api.Answer send(String request, String json) {
    return send(request, json.replace('\'', '"').getBytes(UTF_8)).answer();
  }

  RawClient.Response send(String request, byte[] body, String... headers) {
    try (RawClient client = begin(request, body, headers)) {
      return client.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a request on a new connection, and leaves the answer unread. */
  RawClient begin(String request, byte[] body, String... headers) throws IOException {
    List<String> all = new ArrayList<>(List.of(headers));
    if (token != null) {
      all.add("Authorization: Bearer " + token);
    }
    RawClient client = new RawClient(url);
    client.send(request, body, all.toArray(String[]::new));
    return client;
  }
}
