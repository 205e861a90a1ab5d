package io.sluice.http.jobs;

import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Query;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.sluice.model.TableId;
import io.sluice.query.Queries;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Submits, reads, lists and cancels jobs, and hands out their results. */
public final class JobsApi {
  private static final String PROJECT = "/bigquery/v2/projects/{project}";
  private static final String JOBS = PROJECT + "/jobs";
  private static final String QUERIES = PROJECT + "/queries";

  private final Queries queries;
  private final ResultReader results;

  public JobsApi(Queries queries) {
    this.queries = queries;
    this.results = new ResultReader(queries);
  }

  public List<Route> routes() {
    return List.of(
        Route.post(QUERIES, this::query)
            .waitingWhen(
                request -> ResultOptions.ofBody(request.body().inAnySpelling()).waitMs() > 0),
        Route.get(QUERIES + "/{jobId}", this::getQueryResults)
            .waitingWhen(request -> ResultOptions.ofQuery(request.query()).waitMs() > 0),
        Route.post(JOBS, this::insert),
        Route.get(JOBS + "/{jobId}", this::get),
        Route.get(JOBS, this::list),
        Route.post(JOBS + "/{jobId}/cancel", this::cancel),
        Route.get(PROJECT + "/datasets/{dataset}/tables/{table}/data", this::listTableData),
        Route.post("/upload" + JOBS, JobsApi::upload));
  }

  // A job repeats its query and parameters, so even one job's answer may be large.
  private Answer<?> insert(Request request) {
    QueryRequest query = QueryRequest.ofInsert(request);
    Queries.Submission submission = query.submission();
    if (query.dryRun()) {
      return Answer.large(
          queries.dryRun(request.caller(), submission),
          plan -> Reply.json(out -> JobResource.writeDryRun(out, submission, plan)));
    }
    return Answer.large(queries.submit(request.caller(), submission), JobsApi::reply);
  }

  private Answer<?> query(Request request) {
    QueryRequest query = QueryRequest.ofQuery(request);
    ResultOptions options = ResultOptions.ofBody(request.body().inAnySpelling());
    if (query.dryRun()) {
      return Answer.large(
          queries.dryRun(request.caller(), query.submission()),
          plan -> ResultJson.dryRun(request.project(), plan));
    }
    return Answer.largePoll(
        results.submitAndRead(request.caller(), query.submission(), options),
        result -> ResultJson.query(result, options.timestamps()));
  }

  private Answer<?> getQueryResults(Request request) {
    ResultOptions options = ResultOptions.ofQuery(request.query());
    return Answer.largePoll(
        results.read(request.caller(), JobReference.of(request), options),
        result -> ResultJson.queryResults(result, options.timestamps()));
  }

  private Answer<?> listTableData(Request request) {
    Query query = request.query();
    if (query.text("selectedFields").isPresent()) {
      throw Refusal.invalid(
          "The parameter selectedFields is not supported: select the columns in the query.");
    }
    ResultOptions options = ResultOptions.ofQuery(query);
    TableId table =
        new TableId(request.project(), request.variable("dataset"), request.variable("table"));
    return Answer.large(
        results.readTable(request.caller(), table, options),
        page -> ResultJson.tableData(page, options.timestamps()));
  }

  private Answer<?> get(Request request) {
    return Answer.large(find(request.caller(), JobReference.of(request)), JobsApi::reply);
  }

  private Answer<?> cancel(Request request) {
    Principal by = request.caller();
    JobReference job = JobReference.of(request);
    CompletableFuture<JobRecord> cancelled =
        job.location() == null
            ? queries.cancel(by, job.key())
            : find(by, job).thenCompose(found -> queries.cancel(by, job.key()));
    return Answer.large(
        cancelled,
        record ->
            Reply.json(out -> {
              out.text("kind", "bigquery#jobCancelResponse");
              out.object("job", inner -> JobResource.write(inner, record));
            }));
  }

  private Answer<?> list(Request request) {
    JobListing listing = JobListing.of(request);
    if (request.query().text("parentJobId").isPresent()) {
      // Several statements run as one job, so no job has children.
      return Answer.now(listing.reply(new JobPage(List.of(), null)));
    }
    return Answer.large(queries.list(request.caller(), listing.filter()), listing::reply);
  }

  private static Answer<?> upload(Request request) {
    throw Unsupported.jobType("load");
  }

  private CompletableFuture<JobRecord> find(Principal by, JobReference job) {
    return queries.job(by, job.key(), 0).thenApply(job::confirm);
  }

  private static Reply reply(JobRecord job) {
    return Reply.json(job, JobResource::write);
  }
}
