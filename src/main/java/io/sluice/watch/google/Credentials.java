package io.sluice.watch.google;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Says who calls. Its methods may block, and any thread may call them. */
public interface Credentials {
  /** The headers for the next call, {@code Authorization} among them. */
  Map<String, List<String>> headers(URI target) throws IOException;

  /** The server did not accept the last token. */
  void rejected();
}
