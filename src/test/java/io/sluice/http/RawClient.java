package io.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One connection, for the requests that a well-behaved client library will not send. */
final class RawClient implements AutoCloseable {
  private final Socket socket;

  /** A response, with its header names in lower case. */
  record Response(int status, Map<String, String> headers, String latin1Body) {
    byte[] bytes() {
      return latin1Body.getBytes(ISO_8859_1);
    }

    Api.Answer answer() {
      return new Api.Answer(status, new String(bytes(), UTF_8));
    }
  }

  RawClient(ApiServer server) throws IOException {
    this(server.url());
  }

  RawClient(URI url) throws IOException {
    socket = new Socket(url.getHost(), url.getPort());
    socket.setSoTimeout((int) Child.PATIENCE.toMillis());
  }

  static Response exchange(ApiServer server, String request, byte[] body, String... headers)
      throws IOException {
    try (RawClient client = new RawClient(server)) {
      client.send(request, body, headers);
      return client.read();
    }
  }

  static Response exchange(ApiServer server, String request, String... headers) throws IOException {
    return exchange(server, request, new byte[0], headers);
  }

  /** Sends {@code METHOD PATH}, adding a host and a length unless the headers have their own. */
  void send(String request, byte[] body, String... headers) {
    List<String> lines = new ArrayList<>(List.of(request + " HTTP/1.1"));
    lines.addAll(List.of(headers));
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: localhost");
    }
    if (lines.stream().noneMatch(line -> line.matches("(Content-Length|Transfer-Encoding):.*"))) {
      lines.add("Content-Length: " + body.length);
    }
    write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(ISO_8859_1));
    write(body);
  }

  void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Response read() throws IOException {
    int status = Integer.parseInt(line().split(" ", -1)[1]);
    Map<String, String> headers = new HashMap<>();
    for (String line = line(); !line.isEmpty(); line = line()) {
      String[] header = line.split(": ", 2);
      headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
    }
    int length = Integer.parseInt(headers.getOrDefault("content-length", "0"));
    return new Response(
        status, headers, new String(socket.getInputStream().readNBytes(length), ISO_8859_1));
  }

  void awaitFirstByte() throws IOException {
    assertThat(socket.getInputStream().read()).isNotEqualTo(-1);
  }

  /** How many more bytes come before the server ends the connection. */
  long drain() throws IOException {
    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  /** Whether the server ends the connection with nothing more to say. */
  boolean awaitEnd() {
    try {
      return socket.getInputStream().read() == -1;
    } catch (IOException e) {
      return !(e instanceof SocketTimeoutException);
    }
  }

  /** Leaves as a killed client does, with a reset. */
  void vanish() throws IOException {
    socket.setSoLinger(true, 0);
    socket.close();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    InputStream in = socket.getInputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      assertThat(next).as("the connection is open").isNotEqualTo(-1);
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
