package io.sluice.http.leases;

import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Fields;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Checks;
import io.sluice.model.Command;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.service.Admission;
import java.util.List;
import java.util.Optional;

/** Submits, reads, renews, finishes and cancels leases. Each call answers with the lease. */
public final class LeaseApi {
  private static final String LEASES = "/api/v1/projects/{project}/leases";
  private static final String LEASE = LEASES + "/{jobId}";
  private static final long LONGEST_WAIT_MS = 60_000;
  private static final List<String> SUBMIT_FIELDS =
      List.of("jobId", "location", "priority", "ttlMs", "jobTimeoutMs", "labels", "requestId");

  private final Admission admission;
  private final Location defaultLocation;

  public LeaseApi(Admission admission, Location defaultLocation) {
    this.admission = admission;
    this.defaultLocation = defaultLocation;
  }

  public List<Route> routes() {
    return List.of(
        Route.post(LEASES, this::submit).waitingWhen(LeaseApi::waits),
        Route.post(LEASE + "/finish", this::finish),
        Route.post(LEASE + "/renew", this::renew).waitingWhen(LeaseApi::waits),
        Route.post(LEASE + "/cancel", this::cancel),
        Route.get(LEASE, this::get));
  }

  private Answer<JobView> submit(Request request) {
    ProjectId project = request.project();
    long waitMs = waitMs(request);
    Fields body = request.body().only(SUBMIT_FIELDS);
    Optional<JobKey> chosen = body.text("jobId").map(id -> new JobKey(project, id));
    JobRequest job =
        new JobRequest(
            chosen.orElseGet(() -> admission.newJobKey(project)),
            body.text("location").map(Location::new).orElse(defaultLocation),
            JobKind.LEASE,
            body.text("priority")
                .map(name -> Checks.oneOf("priority", name, Priority.class))
                .orElse(Priority.INTERACTIVE),
            body.integer("ttlMs").orElse(JobRequest.DEFAULT_LEASE_TTL_MS),
            body.integer("jobTimeoutMs").orElse(0L),
            request.trace());
    String requestId = body.text("requestId").filter(id -> !id.isEmpty()).orElse(null);
    if (requestId != null && chosen.isEmpty()) {
      throw Refusal.invalid("The field requestId needs a jobId.");
    }
    JobDetails details =
        body.labels().map(JobDetails::ofLease).orElse(JobDetails.NONE).withRequestId(requestId);
    Command.Submit submit = new Command.Submit(job, details);
    return Answer.poll(
        chosen.isPresent()
            ? new RepeatableSubmission(admission, request.caller(), submit).send(waitMs)
            : admission.submitNew(request.caller(), submit, waitMs),
        LeaseApi::reply);
  }

  private Answer<JobView> get(Request request) {
    return Answer.of(admission.job(request.caller(), key(request)), LeaseApi::reply);
  }

  private Answer<JobView> renew(Request request) {
    request.body().only(List.of());
    return Answer.poll(
        admission.renew(request.caller(), key(request), waitMs(request)), LeaseApi::reply);
  }

  private Answer<JobView> finish(Request request) {
    JobError failure =
        request
            .body()
            .only(List.of("error"))
            .object("error")
            .map(error -> JobError.reported(error.only(List.of("message")).requiredText("message")))
            .orElse(null);
    return Answer.of(admission.finish(request.caller(), key(request), failure), LeaseApi::reply);
  }

  private Answer<JobView> cancel(Request request) {
    request.body().only(List.of());
    return Answer.of(admission.cancel(request.caller(), key(request)), LeaseApi::reply);
  }

  private static JobKey key(Request request) {
    return new JobKey(request.project(), request.variable("jobId"));
  }

  private static boolean waits(Request request) {
    return waitMs(request) > 0;
  }

  private static long waitMs(Request request) {
    return request.query().count("waitMs", LONGEST_WAIT_MS);
  }

  private static Reply reply(JobView lease) {
    return Reply.json(lease, JobJson::write);
  }
}
