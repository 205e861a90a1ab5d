package io.sluice.bench;

import io.sluice.model.JobState;
import io.sluice.testing.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * Many clients of the lease API on one thread and bare sockets, because load shares the machine
 * with the service that it measures. Any answer but a 200 fails the benchmark.
 */
final class Sockets implements AutoCloseable {
  private static final String HEADER_END = "\r\n\r\n";

  private final Selector selector = Selector.open();
  private final InetSocketAddress server;
  private int unanswered;
  private long lastActive;

  /** A lease as an answer showed it. */
  record Lease(String response) {
    String path() {
      return leasesOf(text("project")) + "/" + text("jobId");
    }

    long startTime() {
      return Long.parseLong(between(response.replace('}', ','), "\"startTime\":", ','));
    }

    Lease require(JobState state) {
      if (!text("state").equals(state.name()) || response.contains("\"error\"")) {
        throw new AssertionError("Not " + state + ": " + response);
      }
      return this;
    }

    private String text(String field) {
      return between(response, "\"" + field + "\":\"", '"');
    }
  }

  Sockets(URI url) throws IOException {
    server = new InetSocketAddress(url.getHost(), url.getPort());
  }

  static String leasesOf(String project) {
    return "/api/v1/projects/" + project + "/leases";
  }

  Client connect() throws IOException {
    return new Client();
  }

  /** Hands on the answers that have come, or that come within a millisecond. */
  void receive() throws IOException {
    if (unanswered > 0 && System.nanoTime() - lastActive > Child.PATIENCE.toNanos()) {
      throw new IOException("The service stopped answering");
    }
    selector.select(key -> ((Client) key.attachment()).read(), 1);
  }

  void receiveAll() throws IOException {
    while (unanswered > 0) {
      receive();
    }
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }

  /** One connection, with one request at a time. */
  final class Client {
    private final SocketChannel socket = SocketChannel.open(server);
    private final ByteBuffer buffer = ByteBuffer.allocate(2048);
    private Consumer<Lease> then;

    private Client() throws IOException {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      socket.register(selector, SelectionKey.OP_READ, this);
    }

    /** Submits a lease, and goes on once it is running. */
    void acquire(String project, String body, Consumer<Lease> then) {
      post(
          leasesOf(project) + "?waitMs=60000",
          body,
          lease -> then.accept(lease.require(JobState.RUNNING)));
    }

    void finish(Lease lease, Runnable then) {
      post(
          lease.path() + "/finish",
          "",
          finished -> {
            finished.require(JobState.DONE);
            then.run();
          });
    }

    void post(String path, String body, Consumer<Lease> then) {
      this.then = then;
      unanswered++;
      lastActive = System.nanoTime();
      String request =
          "POST "
              + path
              + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
              + body.length()
              + HEADER_END
              + body;
      ByteBuffer bytes = ByteBuffer.wrap(request.getBytes(StandardCharsets.ISO_8859_1));
      try {
        while (bytes.hasRemaining()) {
          socket.write(bytes);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void read() {
      try {
        if (socket.read(buffer) < 0) {
          throw new IOException("The service closed a connection");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      String response =
          new String(buffer.array(), 0, buffer.position(), StandardCharsets.ISO_8859_1);
      int body = response.indexOf(HEADER_END) + HEADER_END.length();
      if (body >= HEADER_END.length()
          && response.length() - body
              == Integer.parseInt(between(response, "content-length: ", '\r'))) {
        if (!response.startsWith("HTTP/1.1 200")) {
          throw new AssertionError("Unexpected answer: " + response);
        }
        buffer.clear();
        unanswered--;
        then.accept(new Lease(response));
      }
    }
  }

  private static String between(String text, String prefix, char end) {
    int start = text.indexOf(prefix) + prefix.length();
    return text.substring(start, text.indexOf(end, start));
  }
}
