package io.sluice.http.leases;

import io.sluice.model.Command;
import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobView;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.sluice.service.Admission;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A submission under the client's own id. With a request id, sending it again is a renewal. */
record RepeatableSubmission(Admission admission, Principal by, Command.Submit submit) {
  @SuppressWarnings("FutureReturnValueIgnored") // It only passes a cancellation on.
  CompletableFuture<JobView> send(long waitMs) {
    CompletableFuture<JobView> first = admission.submit(by, submit, waitMs);
    if (submit.details().requestId() == null) {
      return first;
    }
    CompletableFuture<JobView> answer =
        first.exceptionallyCompose(failure ->
            is(Refusal.Kind.DUPLICATE, failure)
                ? renewOr(failure)
                : CompletableFuture.failedFuture(failure));
    answer.whenComplete((lease, failure) -> first.cancel(false));
    return answer;
  }

  private CompletableFuture<JobView> renewOr(Throwable duplicate) {
    JobKey key = submit.request().key();
    return admission
        .job(by, key)
        .thenCompose(job -> admission.withDetails(job.status()))
        .thenApply(this::isRepeatOf)
        .exceptionallyCompose(failure ->
            is(Refusal.Kind.ACCESS_DENIED, failure)
                ? CompletableFuture.completedFuture(false)
                : CompletableFuture.failedFuture(failure))
        .thenCompose(repeat ->
            repeat ? admission.renew(by, key, 0) : CompletableFuture.failedFuture(duplicate));
  }

  private boolean isRepeatOf(JobRecord earlier) {
    Job job = earlier.status().job();
    return job.kind() == JobKind.LEASE
        && job.creator().equals(by)
        && Objects.equals(earlier.details().requestId(), submit.details().requestId());
  }

  private static boolean is(Refusal.Kind kind, Throwable failure) {
    return Objects.requireNonNullElse(failure.getCause(), failure) instanceof Refusal refusal
        && refusal.kind() == kind;
  }
}
