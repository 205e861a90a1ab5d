package io.sluice.cli;

import io.sluice.cli.config.Authorities;
import io.sluice.cli.config.Quantities;
import io.sluice.client.Endpoint;
import io.sluice.client.LeaseRequest;
import io.sluice.client.Run;
import io.sluice.client.Signal;
import io.sluice.model.JobKey;
import io.sluice.model.JobRequest;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sluice run}. */
@Command(
    name = "run",
    description = "Waits its turn, runs a command, and frees the place.",
    showEndOfOptionsDelimiterInUsageHelp = true,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "any:The command's own, or 128 plus the signal that ended it.",
      "75:Its turn never came: refused, timed out, cancelled or given up.",
      "126:The command cannot be executed.",
      "127:The command was not found."
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the required fields.
final class RunCommand implements Callable<Integer> {
  private static final String DEFAULT_SERVER = "http://127.0.0.1:9470";
  private static final Duration SHORTEST_TTL = Duration.ofSeconds(2);

  @Spec private CommandSpec spec;

  @Option(
      names = "--project",
      required = true,
      paramLabel = "PROJECT",
      description = "The project whose queue it joins.")
  private ProjectId project;

  @Option(names = "--batch", description = "Queue at batch priority, not interactive.")
  private boolean batch;

  @Option(
      names = "--location",
      paramLabel = "LOCATION",
      description = "Such as US or europe-west1. Default: the service's.")
  private @Nullable Location location;

  @Option(
      names = "--job-id",
      paramLabel = "ID",
      description = "The job's id. If the project has used it, nothing runs. Default: a new one.")
  private @Nullable String jobId;

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label. May be repeated.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--max-wait",
      paramLabel = "DURATION",
      description = "Give up after this long, such as 90s or 2h; 0 to start at once or not at all.")
  private Duration maxWait = Quantities.CENTURY;

  @Option(
      names = "--ttl",
      paramLabel = "DURATION",
      description = "How long the place is kept without contact, from 2s to 24h. Default: 60s.")
  private Duration ttl = Duration.ofMillis(JobRequest.DEFAULT_LEASE_TTL_MS);

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Default: SLUICE_URL, or " + DEFAULT_SERVER + ". SLUICE_TOKEN is sent if set.")
  private String server = Objects.requireNonNullElse(variable("SLUICE_URL"), DEFAULT_SERVER);

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "The PEM certificates to trust for https. Default: SLUICE_CA_FILE, or Java's.")
  private @Nullable String authorities = variable("SLUICE_CA_FILE");

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments. No shell reads them.")
  private List<String> command;

  @Override
  public Integer call() throws InterruptedException {
    Run run;
    try {
      run =
          new Run(
              new Endpoint(
                  server,
                  variable("SLUICE_TOKEN"),
                  authorities == null ? null : Authorities.trusting(Path.of(authorities))),
              new Run.Plan(request(), maxWait, command),
              spec.commandLine().getErr());
    } catch (Refusal refusal) {
      throw new ParameterException(spec.commandLine(), refusal.getMessage());
    }
    Signal.trapAll(run::signal);
    return variable(Run.LEASE_VARIABLE) == null ? run.underLease() : run.nested();
  }

  private LeaseRequest request() {
    if (ttl.compareTo(SHORTEST_TTL) < 0 || ttl.toMillis() > JobRequest.LONGEST_LEASE_TTL_MS) {
      throw Refusal.invalid("Invalid --ttl: it must be between 2s and 24h.");
    }
    return new LeaseRequest(
        jobId == null ? LeaseRequest.newKey(project) : new JobKey(project, jobId),
        location,
        batch ? Priority.BATCH : Priority.INTERACTIVE,
        ttl,
        Duration.ZERO,
        Labels.of(labels));
  }

  /** Null if it is unset or blank. */
  private static @Nullable String variable(String name) {
    String value = System.getenv(name);
    return value == null || value.isBlank() ? null : value.strip();
  }
}
