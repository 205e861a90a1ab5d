package io.sluice.cli;

import io.sluice.http.ListenAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that serves. */
final class ServerOptions {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen; port 0 takes a free one. Default: 127.0.0.1:9470.")
  private @Nullable ListenAddress listen;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "error, warning, info or debug. Default: info; for the demo, warning.")
  private Logging.@Nullable Verbosity verbosity;

  ListenAddress listenOr(ListenAddress configured) {
    return listen == null ? configured : listen;
  }

  Logging.Verbosity verbosityOr(Logging.Verbosity usual) {
    return verbosity == null ? usual : verbosity;
  }
}
