package io.sluice.bench;

import static org.awaitility.Awaitility.await;

import io.sluice.engine.EngineSettings;
import io.sluice.model.Command;
import io.sluice.model.GeneratedIds;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobView;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.query.Queries;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import io.sluice.testing.ManualTime;
import io.sluice.testing.Threshold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Monitoring queries on a long history, a million jobs a day, with 20,000 more that have waited for
 * an hour. Each time runs from submission, through the durable job and result, to the first page.
 *
 * <p>Arguments: the number of finished jobs (1000000), and {@code plain} to try the threshold query
 * on the plain expansion too.
 */
public final class ViewsBenchmark {
  private static final ProjectId PROJECT = new ProjectId("alpha");
  private static final String VIEWS = "`region-us`.INFORMATION_SCHEMA.";
  private static final String LATELY = " > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 5 MINUTE)";
  private static final int BACKLOG = 20_000;

  private final EmbeddedService service;

  private ViewsBenchmark(EmbeddedService service) {
    this.service = service;
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    int jobs = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
    try (Scratch home = Scratch.create()) {
      writeHistory(home.data(), jobs);
      try (EmbeddedService service =
          new EmbeddedService(
              home.data(),
              EmbeddedService.settings(EngineSettings.DEFAULTS, Fixtures.sharedPool(50)))) {
        new ViewsBenchmark(service).run(jobs, List.of(arguments).contains("plain"));
      }
    }
  }

  private void run(long jobs, boolean plain) throws IOException {
    IntStream.range(0, 50 + BACKLOG)
        .mapToObj(i -> lease(i < 50 ? Priority.INTERACTIVE : Priority.BATCH))
        .toList()
        .forEach(CompletableFuture::join);
    service.advance(Duration.ofHours(1));
    long began = System.nanoTime();
    await()
        .forever()
        .ignoreExceptions()
        .until(() -> !ask("SELECT 1 FROM " + VIEWS + "JOBS LIMIT 1").isEmpty());
    System.out.printf(
        "%,d finished jobs and %,d pending, loaded in %.1f s%n",
        jobs, BACKLOG, (System.nanoTime() - began) / 1e9);

    String threshold = Threshold.query("JOBS_TIMELINE", "prod");
    String reference = System.getenv("SLUICE_REFERENCE");
    if (reference != null) {
      String page = Files.readString(Path.of(reference, "query-queues/threshold.sql"));
      time(
          "BigQuery's threshold query",
          5,
          page.replace("PROJECT_ID.REGION_ID", "region-us").replace("RESERVATION_ID", "prod"));
    }
    time("threshold", 5, threshold);
    time(
        "threshold of the organization",
        3,
        Threshold.query("JOBS_TIMELINE_BY_ORGANIZATION", "prod"));
    time(
        "pending now",
        21,
        "SELECT priority, COUNT(*), MIN(creation_time) FROM "
            + VIEWS
            + "JOBS WHERE state = 'PENDING' GROUP BY 1");
    time(
        "jobs of the last five minutes",
        21,
        "SELECT state, COUNT(*), SUM(total_slot_ms) FROM "
            + VIEWS
            + "JOBS WHERE creation_time"
            + LATELY
            + " GROUP BY 1");
    time(
        "timeline of the last five minutes",
        21,
        "SELECT period_start, state, COUNT(DISTINCT job_id) FROM "
            + VIEWS
            + "JOBS_TIMELINE WHERE period_start"
            + LATELY
            + " GROUP BY 1, 2");
    System.out.printf(
        "Peak resident memory: %.0f MB%n",
        Footprint.peakResidentMegabytes(ProcessHandle.current()));
    if (plain) {
      // No rewrite reaches through a LIMIT.
      String view = VIEWS + "JOBS_TIMELINE";
      time(
          "threshold, plainly expanded",
          1,
          threshold.replace(view, "(SELECT * FROM " + view + " LIMIT 1000000000000)"));
    }
  }

  private void time(String name, int trials, String sql) {
    long[] nanos = new long[trials];
    String outcome = "";
    for (int i = 0; i < trials; i++) {
      long began = System.nanoTime();
      outcome = ask(sql);
      nanos[i] = System.nanoTime() - began;
    }
    Arrays.sort(nanos);
    System.out.printf(
        "%-34s median %,6d ms, best %,6d, worst %,6d: %s%n",
        name,
        nanos[trials / 2] / 1_000_000,
        nanos[0] / 1_000_000,
        nanos[trials - 1] / 1_000_000,
        outcome);
  }

  private String ask(String sql) {
    Queries.Submission submission =
        new Queries.Submission(
            PROJECT,
            null,
            null,
            Priority.INTERACTIVE,
            0,
            Labels.NONE,
            null,
            QuerySpec.of(sql),
            null);
    JobRecord job = service.queries().submit(Fixtures.ME, submission).join();
    JobError error = job.status().error();
    return error != null
        ? error.message()
        : service.queries().rows(Fixtures.ME, job, 0, 1000).join().totalRows() + " rows";
  }

  private CompletableFuture<JobView> lease(Priority priority) {
    JobRequest request =
        new JobRequest(
            service.service().newJobKey(PROJECT),
            Location.US,
            JobKind.LEASE,
            priority,
            JobRequest.LONGEST_LEASE_TTL_MS,
            0,
            null);
    return service
        .service()
        .submitNew(Fixtures.ME, new Command.Submit(request, JobDetails.NONE), 0);
  }

  private static void writeHistory(Path data, int jobs) throws SQLException {
    StoredJobs.write(
        data,
        jobs,
        ManualTime.START + Duration.ofHours(1).toMillis(),
        (number, createdAt) ->
            new StoredJobs.Owner(
                new JobKey(PROJECT, GeneratedIds.next(createdAt)),
                new Principal("user" + number % 20 + "@example.com")));
  }
}
