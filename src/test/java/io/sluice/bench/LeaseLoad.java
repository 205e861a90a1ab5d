package io.sluice.bench;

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
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * Takes leases through their whole life over HTTP: submit, wait for the start, finish. It is one
 * thread on bare sockets, because it shares the machine with the service that it measures.
 */
final class LeaseLoad implements AutoCloseable {
  /**
   * What one stretch of load did.
   *
   * @param submitNanos for each job, from when it was due to be sent until it was running
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and there are millions.
  record Result(double jobsPerSecond, long[] submitNanos) {
    static Result of(List<Result> results) {
      return new Result(
          results.stream().mapToDouble(Result::jobsPerSecond).average().orElseThrow(),
          results.stream()
              .flatMapToLong(each -> Arrays.stream(each.submitNanos))
              .sorted()
              .toArray());
    }

    double millisAt(double quantile) {
      return submitNanos[(int) (quantile * (submitNanos.length - 1))] / 1e6;
    }
  }

  private static final String HEADER_END = "\r\n\r\n";

  private final Selector selector = Selector.open();
  private final Deque<Client> idle = new ArrayDeque<>();
  private final int clients;
  private final int projects;
  private final boolean randomIds;
  private final SplittableRandom random = new SplittableRandom();
  private LongStream.Builder submitNanos = LongStream.builder();

  LeaseLoad(URI url, int clients, int projects, boolean randomIds) throws IOException {
    this.clients = clients;
    this.projects = projects;
    this.randomIds = randomIds;
    for (int i = 0; i < clients; i++) {
      idle.add(new Client(new InetSocketAddress(url.getHost(), url.getPort())));
    }
  }

  /** Each client begins a job as soon as its last has finished. */
  Result flatOut(Duration length) throws IOException {
    return run(length, 0);
  }

  /** Jobs are due at a fixed rate, however slowly they are served. */
  Result atRate(Duration length, double jobsPerSecond) throws IOException {
    return run(length, (long) (1e9 / jobsPerSecond));
  }

  private Result run(Duration length, long intervalNanos) throws IOException {
    submitNanos = LongStream.builder();
    long began = System.nanoTime();
    long end = began + length.toNanos();
    long due = began;
    while (due < end || idle.size() < clients) {
      long now = System.nanoTime();
      due = intervalNanos == 0 ? now : due;
      while (due <= now && due < end && !idle.isEmpty()) {
        idle.pop().submit(due);
        due += intervalNanos;
      }
      if (now > end + Child.PATIENCE.toNanos()) {
        throw new IOException("The service stopped answering");
      }
      selector.select(key -> ((Client) key.attachment()).read(), 1);
    }
    long[] nanos = submitNanos.build().sorted().toArray();
    return new Result(nanos.length * 1e9 / (System.nanoTime() - began), nanos);
  }

  @Override
  public void close() throws IOException {
    for (Client client : idle) {
      client.socket.close();
    }
    selector.close();
  }

  private final class Client {
    private final SocketChannel socket;
    private final ByteBuffer buffer = ByteBuffer.allocate(4096);
    private String leases = "";
    private long dueAt;
    private boolean finishing;

    Client(InetSocketAddress server) throws IOException {
      socket = SocketChannel.open(server);
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      socket.register(selector, SelectionKey.OP_READ, this);
    }

    void submit(long due) throws IOException {
      dueAt = due;
      finishing = false;
      leases = "/api/v1/projects/p" + random.nextInt(projects) + "/leases";
      String id =
          randomIds ? "\"jobId\":\"" + new UUID(random.nextLong(), random.nextLong()) + "\"," : "";
      post(leases + "?waitMs=60000", "{" + id + "\"labels\":{\"team\":\"benchmark\"}}");
    }

    void read() {
      try {
        if (socket.read(buffer) < 0) {
          throw new IOException("The service closed a connection");
        }
        String response =
            new String(buffer.array(), 0, buffer.position(), StandardCharsets.ISO_8859_1);
        int body = response.indexOf(HEADER_END) + HEADER_END.length();
        if (body >= HEADER_END.length()
            && response.length() - body
                == Integer.parseInt(between(response, "content-length: ", '\r'))) {
          buffer.clear();
          answered(response);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void answered(String response) throws IOException {
      if (!response.startsWith("HTTP/1.1 200")
          || response.contains("\"error\"")
          || !response.contains(finishing ? "\"DONE\"" : "\"RUNNING\"")) {
        throw new IOException("Unexpected answer: " + response);
      }
      if (finishing) {
        idle.push(this);
      } else {
        submitNanos.add(System.nanoTime() - dueAt);
        finishing = true;
        post(leases + "/" + between(response, "\"jobId\":\"", '"') + "/finish", "");
      }
    }

    private void post(String path, String body) throws IOException {
      String request =
          "POST "
              + path
              + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
              + body.length()
              + HEADER_END
              + body;
      ByteBuffer bytes = ByteBuffer.wrap(request.getBytes(StandardCharsets.ISO_8859_1));
      while (bytes.hasRemaining()) {
        socket.write(bytes);
      }
    }
  }

  private static String between(String text, String prefix, char end) {
    int start = text.indexOf(prefix) + prefix.length();
    return text.substring(start, text.indexOf(end, start));
  }
}
