package io.sluice.client;

import io.sluice.model.JobKey;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One service's lease API. Each call blocks; an {@link IOException} means that it is worth trying
 * again, and {@link Declined} that it is not.
 */
final class LeaseClient {
  private final Endpoint service;
  private final Duration patience;
  private final String requestId = LeaseRequest.newId();

  LeaseClient(Endpoint service, Duration patience) {
    this.service = service;
    this.patience = patience;
  }

  /** Safe to repeat: the service knows this client's own earlier try by its request id. */
  Lease submit(LeaseRequest request) throws IOException, Declined {
    return call(leases(request.key()), LeaseJson.submission(request, requestId), Duration.ZERO);
  }

  /** Answers once the lease is no longer PENDING, or after {@code wait}. */
  Lease renew(JobKey key, Duration wait) throws IOException, Declined {
    return call(lease(key) + "/renew?waitMs=" + wait.toMillis(), Endpoint.EMPTY, wait);
  }

  void finish(JobKey key, @Nullable String failure) throws IOException, Declined {
    call(lease(key) + "/finish", LeaseJson.outcome(failure), Duration.ZERO);
  }

  void cancel(JobKey key) throws IOException, Declined {
    call(lease(key) + "/cancel", Endpoint.EMPTY, Duration.ZERO);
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

  private Lease call(String path, byte[] body, Duration wait) throws IOException, Declined {
    Endpoint.Answer answer = service.post(path, body, patience, wait);
    return LeaseJson.answer(answer.status(), answer.body());
  }
}
