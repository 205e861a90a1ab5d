package io.sluice.clients;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.SluiceJar;
import java.net.URI;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/**
 * The jar, with one place and a queue of one for each project. Leases fill them, so a client's
 * query waits for exactly as long as a test wants.
 */
final class TightQueues implements AutoCloseable {
  /** Its queueing is off. */
  static final String NO_QUEUE = "no-queue";

  /** Its queue timeout is 300 ms. */
  static final String IMPATIENT = "impatient";

  private static final String CONFIGURATION =
      """
      capacity: {on_demand_slots: 10}
      queue_limits: {interactive: 1, batch: 1}
      queue_timeouts:
        - {resource: projects/no-queue, location: US, interactive_ms: -1}
        - {resource: projects/impatient, location: US, interactive_ms: 300}
      """;

  private final SluiceJar jar;
  private final Api api;

  TightQueues(Path home) {
    jar = SluiceJar.serve(home, CONFIGURATION);
    api = jar.api();
  }

  URI url() {
    return jar.url();
  }

  Api api() {
    return api;
  }

  /** Takes the project's place, or else the room in its queue, and returns the lease's id. */
  String occupy(String project) {
    return api.post(leases(project), "{'ttlMs':3600000}").ok().get("jobId").asString();
  }

  void release(String project, String lease) {
    api.post(leases(project) + "/" + lease + "/finish", "").ok();
  }

  /** The id of the project's waiting job, once it has one. */
  String awaitPending(String project) {
    return await()
        .atMost(Child.PATIENCE)
        .until(() -> jobs(project, "?stateFilter=pending"), pending -> !pending.isEmpty())
        .at("/0/jobReference/jobId")
        .asString();
  }

  JsonNode jobs(String project, String filter) {
    return api.get("/bigquery/v2/projects/" + project + "/jobs" + filter).ok().get("jobs");
  }

  /** How often anyone has tried to submit a query, whether or not a job came of it. */
  int submissions() {
    return requests("POST", "/jobs") + requests("POST", "/queries");
  }

  /** How many requests a route of the jobs API has answered. */
  int requests(String method, String route) {
    return (int)
        Exposition.parse(api.get("/metrics").body())
            .sum(
                "http_server_requests_seconds_count",
                "method=" + method,
                "route=/bigquery/v2/projects/{project}" + route);
  }

  @Override
  public void close() {
    jar.close();
  }

  private static String leases(String project) {
    return "/api/v1/projects/" + project + "/leases";
  }
}
