package io.sluice.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a server's requests go at the moment: to its own routes, or on to a leader. */
final class Destination {
  private volatile Routes routes = new Routes(List.of());
  private volatile @Nullable Forwarder forwarder;

  Routes routes() {
    return routes;
  }

  /** Null unless this is a standby that knows its leader. */
  @Nullable Forwarder forwarder() {
    return forwarder;
  }

  void serve(Routes next) {
    routes = next;
  }

  void forwardWith(@Nullable Forwarder next) {
    Forwarder last = forwarder;
    forwarder = next;
    if (last != null) {
      last.close();
    }
  }
}
