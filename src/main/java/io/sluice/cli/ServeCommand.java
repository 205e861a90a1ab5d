package io.sluice.cli;

import io.sluice.cli.config.Configuration;
import io.sluice.http.ListenAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code sluice serve}. */
@Command(
    name = "serve",
    description = "Runs the service until it is sent SIGTERM or SIGINT.",
    footer = "%nAn option beats the same setting in the configuration file.")
@SuppressWarnings("NullAway.Init") // Picocli sets the spec and the mixin.
final class ServeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--config", paramLabel = "FILE", description = "A YAML configuration file.")
  private @Nullable Path file;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: ./sluice-data.")
  private @Nullable Path data;

  @Option(
      names = "--ephemeral",
      description = "Use a temporary data folder, which is removed at the end.")
  private boolean ephemeral;

  @Option(
      names = "--allow-unauthenticated",
      description = "Without auth, serve anyone who can reach it, on any address and host name.")
  private boolean allowUnauthenticated;

  @Option(
      names = "--advertise",
      paramLabel = "HOST:PORT",
      description =
          "Where other instances on a PostgreSQL store reach this one. Default: where it listens.")
  private @Nullable ListenAddress advertised;

  @Mixin private ServerOptions options;

  @Override
  public Integer call() {
    if (ephemeral && data != null) {
      throw new ParameterException(spec.commandLine(), "Give --data or --ephemeral, not both.");
    }
    Configuration configuration =
        file == null ? Configuration.parse("") : Configuration.read(file, System.getenv());
    try (Server server = new Server(options, Logging.Verbosity.INFO, spec.commandLine().getOut())) {
      Path folder =
          ephemeral
              ? server.temporaryFolder()
              : Objects.requireNonNullElse(data, configuration.store().data());
      server.start(configuration, folder, allowUnauthenticated, advertised);
      server.awaitStop();
    }
    return 0;
  }
}
