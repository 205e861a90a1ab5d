package io.sluice.query;

import static java.util.Objects.requireNonNull;

import io.sluice.access.Permission;
import io.sluice.backend.Backend;
import io.sluice.backend.Results;
import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Principal;
import io.sluice.model.QueryDetails;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.service.QueryAdmission;
import io.sluice.service.TimeSource;
import io.sluice.service.Workers;
import io.sluice.views.Views;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** SQL jobs on the admission service and a backend. */
public final class QueryService implements Queries, AutoCloseable {
  private static final int MOST_WAITING = 10_000;
  private static final int MOST_WAITING_FOR_VIEWS = 200;

  private final QueryAdmission service;
  private final Backend backend;
  private final Views views;
  private final JobResults results;
  private final TimeSource time;
  private final Router router;
  private final Runner runner;
  private final Workers planners = new Workers("planning", 3, MOST_WAITING);
  private final Workers viewers;
  // One, since it takes a connection to the backend beyond the limit.
  private final Workers dryRunners = new Workers("dry runs", 1, MOST_WAITING);

  /** Make it before the service leads, so that it sees the queries that a restart interrupted. */
  public QueryService(
      QuerySettings settings,
      QueryAdmission service,
      Backend backend,
      Views views,
      Results results,
      TimeSource time) {
    this.service = service;
    this.backend = backend;
    this.views = views;
    this.results = new JobResults(results);
    this.time = time;
    // As many as the views run at once, so that queries wait here, where projects take turns.
    viewers = new Workers("views", views.mostRunning(), MOST_WAITING_FOR_VIEWS);
    router = new Router(settings, backend, views);
    runner = new Runner(service, backend);
    service.onCommit(runner::committed);
    backend.watchLimit(service::setBackendLimit);
  }

  @Override
  public CompletableFuture<JobRecord> submit(Principal by, Submission submission) {
    return plan(by, submission).thenCompose(route -> submit(by, submission, route));
  }

  private CompletableFuture<JobRecord> submit(Principal by, Submission submission, Route route) {
    if (submission.jobId() != null) {
      return create(by, new JobKey(submission.project(), submission.jobId()), submission, route);
    }
    if (submission.requestId() == null) {
      return create(by, service.newJobKey(submission.project()), submission, route);
    }
    long now = time.wallMillis();
    JobKey earlier = RequestIds.jobKey(by, submission, now - RequestIds.WINDOW_MS);
    JobKey key = RequestIds.jobKey(by, submission, now);
    Supplier<CompletableFuture<JobRecord>> createOnce =
        () ->
            unless(
                Refusal.Kind.DUPLICATE, create(by, key, submission, route), () -> job(by, key, 0));
    return unless(
        Refusal.Kind.NOT_FOUND,
        job(by, earlier, 0).thenApply(job -> requireRecent(job, now)),
        createOnce);
  }

  private static JobRecord requireRecent(JobRecord record, long now) {
    Job job = record.status().job();
    if (now - job.createdAt() > RequestIds.WINDOW_MS) {
      throw Refusal.notFound("Job " + job.key());
    }
    return record;
  }

  private CompletableFuture<JobRecord> create(
      Principal by, JobKey key, Submission submission, Route route) {
    Backend.Plan plan = route.plan();

    QueryDetails query =
        new QueryDetails(
            submission.query(),
            plan.statementType(),
            plan.readOnly(),
            plan.hasResult() ? UUID.randomUUID() : null);
    JobDetails details = new JobDetails(submission.labels(), submission.requestId(), query);
    JobRequest request =
        new JobRequest(
            key,
            route.location(),
            JobKind.QUERY,
            submission.priority(),
            0,
            submission.jobTimeoutMs(),
            submission.trace());
    Command.Submit submit = new Command.Submit(request, details);
    return start(by, submit, route).thenApply(status -> new JobRecord(status, details));
  }

  private CompletableFuture<JobStatus> start(Principal by, Command.Submit submit, Route route) {
    if (route instanceof Route.ToViews toViews) {
      UUID result = requireNonNull(requireNonNull(submit.details().query()).resultId());
      long began = time.monotonicMillis();
      return refuseIfKnown(by, submit.request().key())
          .thenCompose(unknown ->
              viewers.run(
                  submit.request().key().project(),
                  () -> views.run(toViews.query(), result, submit.request().jobTimeoutMs()).join()))
          .thenCompose(failure ->
              service.bypassQueue(
                  by, submit, time.monotonicMillis() - began, administer -> failure.orElse(null)));
    }
    return route instanceof QueryAdmission.Work work
        ? service.bypassQueue(by, submit, 0, work)
        : service.submit(by, submit, 0).thenApply(JobView::status);
  }

  /**
   * Spares a repeated submission the work of running again. It also refuses unless the service
   * leads and has committed its start.
   */
  private CompletableFuture<Boolean> refuseIfKnown(Principal by, JobKey key) {
    CompletableFuture<Boolean> known =
        service
            .job(by, key)
            .thenApply(job -> {
              throw Refusal.duplicate("Job " + job.status().job().request().qualifiedId());
            });
    Supplier<CompletableFuture<Boolean>> goOn = () -> CompletableFuture.completedFuture(false);
    return unless(Refusal.Kind.ACCESS_DENIED, unless(Refusal.Kind.NOT_FOUND, known, goOn), goOn);
  }

  @Override
  public CompletableFuture<DryRun> dryRun(Principal by, Submission submission) {
    return plan(by, submission)
        .thenCompose(route ->
            check(by, submission, route)
                .thenApply(
                    schema -> new DryRun(route.location(), route.plan().statementType(), schema)));
  }

  /** The statement's columns, if it would be let run. */
  private CompletableFuture<List<Column>> check(Principal by, Submission submission, Route route) {
    if (route instanceof Route.ToCatalog ddl) {
      return service.authorize(by, ddl.commands()).thenApply(allowed -> List.of());
    }
    return route instanceof Route.ToBackend
        ? dryRunners.run(
            submission.project(), () -> backend.describe(submission.query(), route.plan()))
        : CompletableFuture.completedFuture(route.plan().schema());
  }

  /** Planning costs time and tells which tables exist, so the permission comes first. */
  private CompletableFuture<Route> plan(Principal by, Submission submission) {
    try {
      service.access().require(by, Permission.JOBS_CREATE, submission.project());
    } catch (Refusal denied) {
      return CompletableFuture.failedFuture(denied);
    }
    return planners.run(submission.project(), () -> router.route(by, submission));
  }

  @Override
  public CompletableFuture<JobRecord> job(Principal by, JobKey key, long waitMs) {
    CompletableFuture<JobView> poll = service.awaitEnd(by, key, waitMs);
    CompletableFuture<JobRecord> job = withDetails(poll);
    // Cancelling a future does not reach the one that it depends on.
    var _ = job.whenComplete((record, error) -> poll.cancel(false));
    return job;
  }

  @Override
  public CompletableFuture<JobRecord> cancel(Principal by, JobKey key) {
    return withDetails(service.cancel(by, key));
  }

  @Override
  public CompletableFuture<JobPage> list(Principal by, JobFilter filter) {
    return service.list(by, filter);
  }

  @Override
  public CompletableFuture<ResultPage> rows(
      Principal by, JobRecord job, long firstRow, int maxRows) {
    try {
      service.access().requireCreator(by, job.status().job(), "read its rows");
    } catch (Refusal denied) {
      return CompletableFuture.failedFuture(denied);
    }
    return results.page(job, firstRow, maxRows);
  }

  /** Cancels the running queries, and reports no more: their jobs are the next leader's to end. */
  @Override
  public void close() {
    runner.close();
    planners.close();
    viewers.close();
    dryRunners.close();
    results.close();
  }

  private CompletableFuture<JobRecord> withDetails(CompletableFuture<JobView> job) {
    return job.thenCompose(view -> service.withDetails(view.status()))
        .thenCompose(results::withAffectedRows);
  }

  private static <T> CompletableFuture<T> unless(
      Refusal.Kind kind, CompletableFuture<T> first, Supplier<CompletableFuture<T>> instead) {
    return first.exceptionallyCompose(error ->
        error.getCause() instanceof Refusal refusal && refusal.kind() == kind
            ? instead.get()
            : CompletableFuture.failedFuture(error));
  }
}
