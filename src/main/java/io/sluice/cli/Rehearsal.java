package io.sluice.cli;

import io.sluice.cli.config.Configuration;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;

/**
 * Starts a temporary service and runs one command under a lease. The {@code sluice} script has Java
 * archive the classes that this loads, which makes every later start quicker.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) {
    int status;
    try (Server server =
        new Server(
            new ServerOptions(), Logging.Verbosity.WARNING, new PrintWriter(Writer.nullWriter()))) {
      URI url =
          server.start(
              Configuration.parse("listen: 127.0.0.1:0"),
              server.temporaryFolder(),
              /* allowUnauthenticated= */ false,
              /* advertised= */ null);
      status = Main.commandLine().execute("run", "--project=rehearsal", "--server=" + url, "true");
    }
    System.exit(status);
  }
}
