package io.sluice.client;

import io.sluice.model.JobKey;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One service's lease API. Each call blocks; an {@link IOException} means that it is worth trying
 * again, and {@link Declined} that it is not.
 */
public final class LeaseApi {
  private final Endpoint service;

  public LeaseApi(Endpoint service) {
    this.service = service;
  }

  Lease submit(LeaseRequest request) throws IOException, Declined {
    return call(leases(request.key()), LeaseJson.submission(request), 0);
  }

  /** Answers once the lease is no longer PENDING, or after {@code wait}. */
  Lease renew(JobKey key, Duration wait) throws IOException, Declined {
    return call(
        lease(key) + "/renew?waitMs=" + wait.toMillis(), Endpoint.EMPTY, (int) wait.toMillis());
  }

  void finish(JobKey key, @Nullable String failure) throws IOException, Declined {
    call(lease(key) + "/finish", LeaseJson.outcome(failure), 0);
  }

  void cancel(JobKey key) throws IOException, Declined {
    call(lease(key) + "/cancel", Endpoint.EMPTY, 0);
  }

  String trouble(IOException failure) {
    return service.trouble(failure);
  }

  // Project and job ids hold no character that a path would have to escape.
  private static String leases(JobKey key) {
    return "/api/v1/projects/" + key.project().id() + "/leases";
  }

  private static String lease(JobKey key) {
    return leases(key) + "/" + key.id();
  }

  private Lease call(String path, byte[] body, int waitMs) throws IOException, Declined {
    Endpoint.Answer answer = service.post(path, body, waitMs);
    return LeaseJson.answer(answer.status(), answer.body());
  }
}
