package io.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import io.sluice.cli.config.Configuration;
import io.sluice.http.ApiServer;
import io.sluice.http.ListenAddress;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.telemetry.Telemetry;
import io.sluice.watch.BlindSpots;
import io.sluice.watch.Watch;
import io.sluice.watch.WatchSettings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code sluice watch}. */
@Command(
    name = "watch",
    description = "Exports the queues of real BigQuery projects as metrics.",
    footer = "%nAn option beats the same setting in the configuration file's watch section.")
@SuppressWarnings("NullAway.Init") // Picocli sets the spec and the mixin.
final class WatchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--config", paramLabel = "FILE", description = "A YAML configuration file.")
  private @Nullable Path file;

  @Option(
      names = "--project",
      paramLabel = "P",
      arity = "1..*",
      split = ",",
      description = "The projects whose jobs are watched.")
  private @Nullable List<ProjectId> projects;

  @Option(
      names = "--discover",
      description = "Also watch the projects that assignments and projects.list name.")
  private @Nullable Boolean discover;

  @Option(
      names = "--admin-project",
      paramLabel = "A",
      arity = "1..*",
      split = ",",
      description = "Projects that hold reservations. Those that jobs name are read anyway.")
  private @Nullable List<ProjectId> adminProjects;

  @Option(
      names = "--location",
      paramLabel = "L",
      arity = "1..*",
      split = ",",
      description = "Watch only these locations. Default: all.")
  private @Nullable List<Location> locations;

  @Option(
      names = "--interval",
      paramLabel = "D",
      description = "Time between the polls of a busy project. Default: 5s.")
  private @Nullable Duration interval;

  @Option(
      names = "--max-rps",
      paramLabel = "N",
      description = "Calls per second, for all projects together. Default: 50.")
  private @Nullable Integer maxRps;

  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      description = "Replaces both of Google's hosts.")
  private @Nullable String endpoint;

  @Option(
      names = "--token-file",
      paramLabel = "F",
      description = "An access token, reread for each call. Default: Google's default credentials.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--read-timeouts",
      description = "Read the queue timeouts, by an hourly billed query for each active project.")
  private @Nullable Boolean readTimeouts;

  @Option(
      names = "--billing-project",
      paramLabel = "P",
      description = "The project that runs those queries.")
  private @Nullable ProjectId billingProject;

  @Mixin private ServerOptions options;

  @Override
  public Integer call() {
    Configuration configuration =
        file == null ? Configuration.parse("") : Configuration.read(file, System.getenv());
    WatchSettings settings = over(configuration.watch());
    WatchSettings.Given given = configuration.givenToWatch();
    // Like any exporter it may use any address, and then has fewer routes.
    ListenAddress listen = options.listenOr(configuration.listen());
    Lifetime lifetime = new Lifetime(options.verbosityOr(Logging.Verbosity.INFO));
    try (Watch watch = Watch.start(settings, given, Version.number());
        Telemetry telemetry = Telemetry.start(watch::snapshot, Version.number(), System.getenv());
        ApiServer api =
            ApiServer.startWatching(
                configuration.http(listen, !listen.isLoopback()),
                configuration.security().access(),
                watch,
                telemetry)) {
      PrintWriter out = spec.commandLine().getOut();
      BlindSpots.of(settings, given).forEach(out::println);
      out.printf("Sluice %s is listening on %s%n", Version.number(), api.url());
      out.flush();
      lifetime.awaitSignalOr(watch.broken());
    }
    return 0;
  }

  private WatchSettings over(WatchSettings configured) {
    try {
      WatchSettings settings =
          new WatchSettings(
              requireNonNullElse(projects, configured.projects()),
              requireNonNullElse(discover, configured.discover()),
              requireNonNullElse(adminProjects, configured.adminProjects()),
              requireNonNullElse(locations, configured.locations()),
              requireNonNullElse(interval, configured.interval()),
              requireNonNullElse(maxRps, configured.maxRps()),
              endpoint == null ? configured.endpoint() : WatchSettings.parseEndpoint(endpoint),
              tokenFile == null ? configured.tokenFile() : tokenFile,
              requireNonNullElse(readTimeouts, configured.readTimeouts()),
              billingProject == null ? configured.billingProject() : billingProject);
      settings.requireComplete();
      return settings;
    } catch (Refusal refusal) {
      throw new ParameterException(spec.commandLine(), refusal.getMessage());
    }
  }
}
