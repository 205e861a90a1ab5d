package io.sluice.views;

import static io.sluice.testing.Fixtures.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.access.Access;
import io.sluice.backend.Results;
import io.sluice.model.JobError;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.store.Feed;
import io.sluice.store.Store;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits of view queries, and how their jobs behave. */
class ViewsTest {
  private static final String OPTIONS =
      " FROM `region-us`.INFORMATION_SCHEMA.EFFECTIVE_PROJECT_OPTIONS";
  private static final String MANY =
      ", UNNEST(GENERATE_ARRAY(1, 100000)) AS a, UNNEST(GENERATE_ARRAY(1, 100000)) AS b";
  private static final Duration LONG = Duration.ofMinutes(2);

  @TempDir Path data;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aQueryPassesAFullQueueAndIsInNoViewOrList() {
    Scene scene = own(new Scene(data));
    Stream.of("a", "b", "c").forEach(id -> scene.lease("my-proj/" + id));
    String states = "SELECT state FROM `region-us`.INFORMATION_SCHEMA.JOBS ORDER BY job_id";

    JobStatus job = scene.submit(states).join().status();

    assertThat(job.state()).isEqualTo(JobState.DONE);
    assertThat(scene.embedded.queries().job(Scene.ANN, job.job().key(), 0).join().status())
        .isEqualTo(job);
    assertThat(scene.rows(states)).containsExactly("RUNNING", "RUNNING", "PENDING");
  }

  @Test
  void aQueryRunsWhereItsViewIsAndNowhereElse() {
    Scene scene = own(new Scene(data));
    QuerySpec abroad = QuerySpec.of("SELECT 1 FROM `region-eu`.INFORMATION_SCHEMA.JOBS");

    assertThat(scene.submit(abroad.text()).join().status().job().request().location())
        .hasToString("EU");
    assertThat(
            refusalOf(
                scene
                    .embedded
                    .queries()
                    .submit(Scene.ANN, Scene.submission(null, Location.US, abroad))))
        .hasMessageContaining("runs in location US, so it cannot read a view in EU");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM information_schema.tables",
        "SELECT 'region-us.INFORMATION_SCHEMA.JOBS'",
        "SELECT 1 -- `region-us`.INFORMATION_SCHEMA.JOBS",
        "SELECT $$ it's INFORMATION_SCHEMA $$."
      })
  void otherMentionsOfTheSchemaAreForTheBackend(String sql) {
    assertThat(Views.areNamedIn(sql)).isFalse();
  }

  @Test
  void aQueryThatRunsTooLongFailsAlone() {
    Views views = views(new ViewSettings.Limits(2, 128_000_000, LONG, LONG), () -> {});

    var careless = views.run(query("SELECT SUM(a ^ b)" + OPTIONS + MANY), UUID.randomUUID(), 300);

    assertThat(run(views, "SELECT 1" + OPTIONS).join()).isEmpty();
    assertThat(careless.join().orElseThrow().message()).contains("timed out after 300 ms");
  }

  @Test
  void aQueryThatNeedsTooMuchMemoryFailsAlone() {
    Views views =
        views(new ViewSettings.Limits(2, 64_000_000, Duration.ofSeconds(30), LONG), () -> {});

    var careless =
        run(
            views,
            "SELECT ARRAY_AGG(REPEAT(option_name, 1000) || a)[OFFSET(0)]"
                + OPTIONS
                + ", UNNEST(GENERATE_ARRAY(1, 10000)) AS a");
    var careful = run(views, "SELECT 1" + OPTIONS);

    assertThat(careless.join().orElseThrow().reason()).isEqualTo("resourcesExceeded");
    assertThat(careless.join().orElseThrow().message()).contains("memory", "INFORMATION_SCHEMA");
    assertThat(careful.join()).isEmpty();
  }

  @Test
  void whileTheHistoryLoadsAQuerySaysSo() {
    CompletableFuture<Void> slowStore = new CompletableFuture<>();
    Views views =
        views(
            new ViewSettings.Limits(1, 128_000_000, LONG, Duration.ofMillis(200)), slowStore::join);

    Refusal refusal = refusalOf(run(views, "SELECT 1" + OPTIONS));
    slowStore.complete(null);

    assertThat(refusal.kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
    assertThat(refusal).hasMessageContaining("is loading");
    await()
        .atMost(LONG)
        .ignoreExceptions()
        .until(() -> run(views, "SELECT 1" + OPTIONS).join().isEmpty());
  }

  private Views views(ViewSettings.Limits limits, Runnable beforeFeed) {
    Store store = own(Stores.open(data));
    Results results = own(Results.open(data, InstantSource.system(), Results.Limits.DEFAULT));
    Supplier<Feed> feeds =
        () -> {
          beforeFeed.run();
          return store.feed();
        };
    return own(
        new Views(
            ViewSettings.of(Location.US, Scene.ENGINE, Access.OPEN, limits),
            data,
            feeds,
            results,
            InstantSource.system()));
  }

  private static CompletableFuture<Optional<JobError>> run(Views views, String sql) {
    return views.run(query(sql), UUID.randomUUID(), 0);
  }

  private static ViewQuery query(String sql) {
    return new ViewQuery(Scene.ANN, new ProjectId("my-proj"), null, QuerySpec.of(sql));
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }
}
