package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A service whose one reservation, assigned to the whole organization, runs one job at a time. */
final class OnePlace implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      reservations:
        - {id: "admin:US.one", target_job_concurrency: 1, assignees: [organizations/1]}
      queue_timeouts:
        - {resource: projects/denied, interactive_ms: -1}
        - {resource: projects/hasty, interactive_ms: 300}
      """;
  private static final String LEASES = "/api/v1/projects/alpha/leases";

  private final Path home;
  private final int port = Child.freePort();
  private final List<Child> runs = new ArrayList<>();
  private SluiceJar jar;

  OnePlace(Path home) {
    this.home = home;
    start();
  }

  void start() {
    jar = SluiceJar.start(SluiceJar.serveCommand(home, CONFIGURATION, port));
  }

  /** Kills the service, and leaves the runs. */
  void crash() {
    jar.close();
  }

  /** {@code sluice run OPTIONS -- COMMAND}, in the home folder. */
  ProcessBuilder command(String options, String... command) {
    ProcessBuilder builder = SluiceJar.command(("run " + options + " --").split(" +", -1));
    builder.command().addAll(List.of(command));
    builder.environment().remove("SLUICE_LEASE");
    builder.environment().put("SLUICE_URL", jar.url().toString());
    return builder.directory(home.toFile());
  }

  Child start(ProcessBuilder command) {
    Child run = Child.start(command);
    runs.add(run);
    return run;
  }

  /** Starts a shell script as that job of project alpha. */
  Child run(String jobId, String script) {
    return start(command("--project alpha --job-id " + jobId, "sh", "-c", script));
  }

  /** Takes the place, until {@code post(jobId, "finish")}. */
  void occupy(String jobId) {
    JsonNode lease = jar.api().post(LEASES, "{'ttlMs': 600000, 'jobId': '" + jobId + "'}").ok();
    assertThat(lease.path("state").asString()).isEqualTo("RUNNING");
  }

  void post(String jobId, String action) {
    jar.api().post(LEASES + "/" + jobId + "/" + action, "").ok();
  }

  JsonNode lease(String jobId) {
    return jar.api().get(LEASES + "/" + jobId).ok();
  }

  /** The state of an unfinished job; otherwise its error's reason, or "succeeded". */
  String fate(String jobId) {
    JsonNode lease = lease(jobId);
    String state = lease.path("state").asString();
    return state.equals("DONE") ? lease.at("/error/reason").asString("succeeded") : state;
  }

  /** Ends every run, and every job that one of them left. */
  void clear() {
    runs.forEach(Child::close);
    runs.clear();
    for (JsonNode job : jar.api().get("/api/v1/pools/admin:US.one/jobs").ok().path("jobs")) {
      String project = job.path("project").asString();
      jar.api()
          .post(
              "/api/v1/projects/" + project + "/leases/" + job.path("jobId").asString() + "/finish",
              "")
          .ok();
    }
  }

  @Override
  public void close() {
    runs.forEach(Child::close);
    jar.close();
  }
}
