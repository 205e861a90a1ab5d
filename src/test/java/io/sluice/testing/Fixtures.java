package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.service.Declarations;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Short ways to write the values that many tests need. */
public final class Fixtures {
  public static final Principal ME = new Principal("me@example.com");
  public static final Resource ORGANIZATION = Hierarchy.FLAT.organization();

  private Fixtures() {}

  /** The job {@code project/id}. */
  public static JobKey key(String name) {
    int slash = name.indexOf('/');
    return new JobKey(new ProjectId(name.substring(0, slash)), name.substring(slash + 1));
  }

  /** An interactive lease in the US that may be silent for a minute. */
  public static Command.Submit lease(JobKey key) {
    return new Command.Submit(
        new JobRequest(key, Location.US, JobKind.LEASE, Priority.INTERACTIVE, 60_000, 0, null),
        JobDetails.NONE);
  }

  public static ReservationId reservation(String name) {
    return ReservationId.parse("admin:US." + name);
  }

  public static ReservationSettings withTarget(int target) {
    return new ReservationSettings(100, 0, target, false, Edition.ENTERPRISE, Labels.NONE);
  }

  /** Declares the reservation {@code admin:US.prod} for the whole organization. */
  public static Declarations sharedPool(int target) {
    return new Declarations(
        List.of(
            new Declarations.DeclaredReservation(
                reservation("prod"), withTarget(target), List.of(ORGANIZATION))),
        Map.of());
  }

  /** The refusal with which a request ends. */
  public static Refusal refusalOf(CompletableFuture<?> request) {
    Throwable error = request.handle((value, failure) -> failure).join();
    assertThat(error).isNotNull();
    return (Refusal) (error instanceof CompletionException ? error.getCause() : error);
  }
}
