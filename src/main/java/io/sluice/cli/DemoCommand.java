package io.sluice.cli;

import io.sluice.cli.config.Configuration;
import io.sluice.client.Endpoint;
import io.sluice.client.Load;
import java.io.PrintWriter;
import java.net.URI;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code sluice demo}. */
@Command(name = "demo", description = "Runs a temporary service under a made-up load.")
@SuppressWarnings("NullAway.Init") // Picocli sets the spec and the mixin.
final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private ServerOptions options;

  @Override
  @SuppressWarnings("try") // The load plays by itself until it is closed.
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (Server server = new Server(options, Logging.Verbosity.WARNING, out)) {
      URI url =
          server.start(
              Configuration.parse(DemoScenario.CONFIGURATION),
              server.temporaryFolder(),
              /* allowUnauthenticated= */ false,
              /* advertised= */ null);
      try (Load load =
          Load.start(new Endpoint(url.toString(), null, null), DemoScenario.WORKLOADS)) {
        out.print(guide(url));
        out.flush();
        server.awaitStop();
      }
    }
    return 0;
  }

  private static String guide(URI url) {
    return """

    Eight projects are loading it in waves: their leases and queries run, queue, time out and are refused.

      Console         %1$s/
      Metrics         %1$s/metrics
      Pools           %1$s/api/v1/pools

    Join the queue of admin:US.dashboards from another terminal. Fair sharing puts you ahead of the backlog:

      ./sluice run --server %1$s --project visitor -- echo "my turn"

    Ctrl-C ends the demo and removes its data.
    """
        .formatted(url);
  }
}
