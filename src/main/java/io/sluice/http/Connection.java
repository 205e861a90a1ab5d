package io.sluice.http;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.sluice.model.Refusal;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection: whose move it is, and since when. Vert.x shows no request until its head
 * is whole, and its idle timeout would end a long poll and spare a client that trickles, so this
 * sits in Netty's pipeline, just before the decoder.
 */
final class Connection extends ChannelInboundHandlerAdapter {
  // What an exact count misses: line ends, and the frame of a chunk.
  private static final int FRAMING_BYTES = 16;

  private enum Phase {
    IDLE,
    HEAD,
    BODY,
    WORKING,
    SENDING,
    CLOSED
  }

  private final HttpConnection http;
  private final Connections all;
  private final boolean surplus;
  private @Nullable ChannelHandlerContext context;
  private @Nullable Runnable onSlowBody;
  private Phase phase = Phase.HEAD;
  private long since;
  private long unreadBytes;
  private long unsentBytes;
  private long overtakenBytes;

  private Connection(HttpConnection http, Connections all, boolean surplus) {
    this.http = http;
    this.all = all;
    this.surplus = surplus;
  }

  /** A {@code surplus} connection is one beyond the limit, and is good only for a refusal. */
  static Connection watch(HttpConnection http, Connections all, boolean surplus) {
    Connection connection = new Connection(http, all, surplus);
    ChannelPipeline pipeline = ((ConnectionBase) http).channel().pipeline();
    pipeline.addBefore(pipeline.context(HttpRequestDecoder.class).name(), null, connection);
    // A connection that breaks is the client's affair, and not worth a line in the log.
    http.exceptionHandler(broken -> {}).closeHandler(closed -> connection.forget());
    connection.enter(Phase.HEAD);
    return connection;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext added) {
    context = added;
  }

  @Override
  public void channelRead(ChannelHandlerContext from, Object message) {
    unreadBytes += ((ByteBuf) message).readableBytes();
    from.fireChannelRead(message);
    if (phase == Phase.IDLE && unreadBytes > 0) {
      enter(Phase.HEAD);
    }
    reportBacklog();
  }

  private void reportBacklog() {
    if (phase != Phase.CLOSED) {
      all.setBacklog(this, overtakenBytes + (phase == Phase.BODY ? 0 : unreadBytes));
    }
  }

  void requireWithinLimit() {
    if (surplus) {
      throw Refusal.overQuota(
          "the service has its maximum of %s connections.".formatted(all.most()));
    }
  }

  boolean isSurplus() {
    return surplus;
  }

  void headRead(int bytes, Runnable whenBodyIsSlow) {
    onSlowBody = whenBodyIsSlow;
    overtakenBytes = unsentBytes;
    consumed(bytes);
    enter(Phase.BODY);
    reportBacklog();
  }

  void consumed(int bytes) {
    unreadBytes = Math.max(0, unreadBytes - bytes - FRAMING_BYTES);
  }

  void bodyRead() {
    enter(Phase.WORKING);
  }

  void sending(int bytes) {
    onSlowBody = null;
    unsentBytes += bytes;
    enter(Phase.SENDING);
  }

  void sent(int bytes) {
    unsentBytes -= bytes;
    if (unsentBytes == 0 && phase == Phase.SENDING) {
      overtakenBytes = 0;
      enter(unreadBytes == 0 ? Phase.IDLE : Phase.HEAD);
      reportBacklog();
    }
  }

  boolean isOverdue(long now) {
    Duration allowed = phase == Phase.IDLE ? all.limits.idleTimeout() : all.limits.clientTimeout();
    return Duration.ofNanos(now - since).compareTo(allowed) > 0;
  }

  void timeOut() {
    if (phase == Phase.BODY && onSlowBody != null) {
      onSlowBody.run();
    } else {
      drop();
    }
  }

  /** Closes at once, where Vert.x would first wait for the client to read. */
  void drop() {
    forget();
    var _ = requireNonNull(context).close();
  }

  private void forget() {
    phase = Phase.CLOSED;
    all.closed(http, this);
  }

  private void enter(Phase next) {
    if (phase != Phase.CLOSED) {
      phase = next;
      since = System.nanoTime();
      all.setAwaited(this, next != Phase.WORKING);
    }
  }
}
