package io.sluice.http;

import io.vertx.core.http.HttpConnection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The open connections. When there are too many, the one that has kept the server waiting longest
 * makes way, so whoever only holds connections open shuts nobody out. Confined to the event loop.
 */
final class Connections {
  private static final long LARGEST_BACKLOG = 2 << 20;

  final HttpLimits limits;
  private final Destination destination;
  private final Map<HttpConnection, Connection> open = new HashMap<>();
  private final Set<Connection> awaitedLongestFirst = new LinkedHashSet<>();
  private final Map<Connection, Long> backlogsOldestFirst = new LinkedHashMap<>();
  private long backlog;

  Connections(HttpLimits limits, Destination destination) {
    this.limits = limits;
    this.destination = destination;
  }

  /** How many may be open at the moment. */
  int most() {
    return destination.forwarder() == null
        ? limits.connections()
        : HttpLimits.onStandby(limits.connections());
  }

  void accept(HttpConnection http) {
    int most = most();
    while (open.size() >= most && !awaitedLongestFirst.isEmpty()) {
      awaitedLongestFirst.iterator().next().drop();
    }
    open.put(http, Connection.watch(http, this, open.size() >= most));
  }

  /** Null if it has been dropped. */
  @Nullable Connection find(HttpConnection http) {
    return open.get(http);
  }

  void closed(HttpConnection http, Connection connection) {
    open.remove(http);
    awaitedLongestFirst.remove(connection);
    setBacklog(connection, 0);
  }

  /** Whether the next move is the client's. */
  void setAwaited(Connection connection, boolean awaited) {
    awaitedLongestFirst.remove(connection);
    if (awaited) {
      awaitedLongestFirst.add(connection);
    }
  }

  /** Bytes that no request accounts for: unfinished heads, and answers that pile up unread. */
  void setBacklog(Connection connection, long bytes) {
    Long before =
        bytes == 0
            ? backlogsOldestFirst.remove(connection)
            : backlogsOldestFirst.put(connection, bytes);
    backlog += bytes - (before == null ? 0 : before);
    while (bytes > 0 && backlog > LARGEST_BACKLOG) {
      backlogsOldestFirst.keySet().iterator().next().drop();
    }
  }

  /** Ends the connections whose clients have taken too long. */
  void sweep() {
    long now = System.nanoTime();
    awaitedLongestFirst.stream()
        .filter(connection -> connection.isOverdue(now))
        .toList()
        .forEach(Connection::timeOut);
  }
}
