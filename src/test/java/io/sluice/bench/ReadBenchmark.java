package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.time.Duration;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/**
 * Listings, look-ups, DDL and the scrape in a {@link ReadWorld} of the usual size and in one of ten
 * times that. A cost follows the answer if it grows no more than twice as fast as the answer does.
 */
public final class ReadBenchmark {
  private static final Duration WARM_UP = Duration.ofMillis(700);
  private static final Duration TIMED = Duration.ofMillis(500);
  private static final int PAGE = 50;
  private static final String ALL = "allUsers=true";

  /** Asks, checks the answer, and returns its length. */
  private interface Question {
    long ask(ReadWorld world);
  }

  private final Report report = new Report(ReadBenchmark.class);
  private final ReadWorld usual;
  private final ReadWorld tenfold;

  private ReadBenchmark(ReadWorld usual, ReadWorld tenfold) {
    this.usual = usual;
    this.tenfold = tenfold;
  }

  public static void main(String[] arguments) throws Exception {
    try (ReadWorld usual = ReadWorld.ofSize(1);
        ReadWorld tenfold = ReadWorld.ofSize(10)) {
      new ReadBenchmark(usual, tenfold).measure();
    }
  }

  private void measure() throws Exception {
    // Warms up what all the listings share.
    Question firstPage = world -> list(world, "big", ALL, PAGE);
    medianMillis(firstPage, WARM_UP.multipliedBy(4));
    compare("`jobs.list`, a page of 50", firstPage);
    compare(
        "`jobs.list`, pending", world -> list(world, "big", ALL + "&stateFilter=pending", PAGE));
    compare("`jobs.list`, done", world -> list(world, "big", ALL + "&stateFilter=done", PAGE));
    compare(
        "`jobs.list`, running: none", world -> list(world, "big", ALL + "&stateFilter=running", 0));
    compare("`jobs.list`, a rare project", world -> list(world, "rare", ALL, ReadWorld.FEW));
    compare(
        "`jobs.list`, a rare user", world -> list(world, "big", "stateFilter=done", ReadWorld.FEW));
    compare("`jobs.list`, a user with no jobs", world -> list(world, "p1", "stateFilter=done", 0));
    compare(
        "`jobs.list`, a minute two hours ago",
        world -> {
          long from = world.historyEnd() - Duration.ofHours(2).toMillis();
          String span = "&minCreationTime=%s&maxCreationTime=%s".formatted(from, from + 60_000);
          return list(world, "big", ALL + span, PAGE);
        });
    compare(
        "`jobs.get`, an old job",
        world -> get(world, "/bigquery/v2/projects/rare/jobs/" + world.oldJob().id()));
    compare(
        "`jobs.get`, a pending job", world -> get(world, "/bigquery/v2/projects/big/jobs/job5000"));
    compare("All pools", world -> get(world, "/api/v1/pools"));
    compare(
        "A page of a large pool",
        world -> get(world, "/api/v1/pools/admin:US.large/jobs?pageSize=50"));
    compare("A small pool's jobs", world -> get(world, "/api/v1/pools/admin:US.small/jobs"));
    compare(
        "`ALTER RESERVATION`",
        world ->
            ddl(
                world,
                "ALTER RESERVATION `admin.region-us.small` SET OPTIONS (target_job_concurrency = 1)"));
    compare(
        "`CREATE` and `DROP` of a reservation and its assignment",
        world ->
            ddl(
                world,
                """
                CREATE RESERVATION `admin.region-us.brief` OPTIONS (slot_capacity = 100); \
                CREATE ASSIGNMENT `admin.region-us.brief.a` OPTIONS (assignee = \\'projects/rare\\', job_type = \\'QUERY\\'); \
                DROP ASSIGNMENT `admin.region-us.brief.a`; \
                DROP RESERVATION `admin.region-us.brief`\
                """));
    compare("The scrape", world -> get(world, "/metrics"));
  }

  private void compare(String name, Question question) throws Exception {
    medianMillis(question, WARM_UP);
    double[] millis = medianMillis(question, TIMED);
    double answerGrowth = (double) question.ask(tenfold) / question.ask(usual);
    report.atMost(
        String.format(Locale.ROOT, "%s: %.2f ms, then %.2f ms", name, millis[0], millis[1]),
        millis[1] / millis[0],
        2 * Math.max(1, Math.rint(answerGrowth)),
        "times");
  }

  /** In the usual world and in the larger one, which are asked in turn. */
  private double[] medianMillis(Question question, Duration each) throws Exception {
    Timings inUsual = new Timings();
    Timings inTenfold = new Timings();
    long end = System.nanoTime() + 2 * each.toNanos();
    while (System.nanoTime() < end || inUsual.count() < 5) {
      inUsual.time(() -> question.ask(usual));
      inTenfold.time(() -> question.ask(tenfold));
    }
    return new double[] {inUsual.medianMillis(), inTenfold.medianMillis()};
  }

  /** Follows the page tokens until it has a page of jobs, or all that there are. */
  private static long list(ReadWorld world, String project, String filter, int expected) {
    String path = "/bigquery/v2/projects/%s/jobs?%s&maxResults=%s".formatted(project, filter, PAGE);
    int jobs = 0;
    String token = "";
    do {
      JsonNode page = world.api().get(path + "&pageToken=" + token).ok();
      jobs += page.path("jobs").size();
      token = page.path("nextPageToken").asString();
    } while (jobs < PAGE && !token.isEmpty());
    assertThat(jobs).isEqualTo(expected);
    return 1L + jobs;
  }

  private static long get(ReadWorld world, String path) {
    Api.Answer answer = world.api().get(path);
    assertThat(answer.status()).as(path).isEqualTo(200);
    return answer.body().length();
  }

  private static long ddl(ReadWorld world, String script) {
    Api.Answer answer =
        world.api().post("/bigquery/v2/projects/admin/queries", "{'query':'" + script + "'}");
    assertThat(answer.ok().has("errors")).as(answer.body()).isFalse();
    return answer.body().length();
  }
}
