package io.sluice.bench;

import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import java.io.IOException;
import java.net.URI;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Submits leases over HTTP as fast as the service takes them, to a pool that starts none. */
final class PendingJobs {
  private final int jobs;
  private final IntFunction<JobKey> keys;
  private final Supplier<String> fields;
  private int sent;

  private PendingJobs(int jobs, IntFunction<JobKey> keys, Supplier<String> fields) {
    this.jobs = jobs;
    this.keys = keys;
    this.fields = fields;
  }

  /**
   * Returns once all are waiting.
   *
   * @param fields more of the next submission's body, each after a comma
   */
  static void submit(URI url, int jobs, IntFunction<JobKey> keys, Supplier<String> fields)
      throws IOException {
    PendingJobs backlog = new PendingJobs(jobs, keys, fields);
    try (Sockets sockets = new Sockets(url)) {
      for (int i = 0; i < LeaseLoad.CLIENTS; i++) {
        backlog.submitNext(sockets.connect());
      }
      sockets.receiveAll();
    }
  }

  private void submitNext(Sockets.Client client) {
    if (sent < jobs) {
      JobKey key = keys.apply(sent++);
      client.post(
          Sockets.leasesOf(key.project().id()),
          "{\"jobId\":\""
              + key.id()
              + "\",\"ttlMs\":3600000,\"labels\":{\"team\":\"benchmark\"}"
              + fields.get()
              + "}",
          lease -> {
            lease.require(JobState.PENDING);
            submitNext(client);
          });
    }
  }
}
