package io.sluice.views;

import static io.sluice.testing.Fixtures.key;
import static io.sluice.views.Scene.ANN;
import static io.sluice.views.Scene.BOB;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobError;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.testing.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Queries with their answers, from this package's resources, on one short history. */
class KnownHistoryTest {
  private static final List<QueryParameter> PARAMETERS =
      List.of(
          new QueryParameter("state", SqlType.Scalar.STRING, new SqlValue.Scalar("DONE")),
          new QueryParameter("pool", SqlType.Scalar.STRING, new SqlValue.Scalar("prod")),
          new QueryParameter("min_ms", SqlType.Scalar.INT64, new SqlValue.Scalar("20000")));

  private static Scene scene;

  @BeforeAll
  static void makeHistory(@TempDir Path data) {
    scene = new Scene(data);
    scene.reserve("admin:US.prod", 1);
    scene.assign("admin:US.prod", "all", Fixtures.ORGANIZATION);
    scene
        .at(0.25)
        .lease(
            ANN,
            "my-proj/job_1",
            Location.US,
            Priority.INTERACTIVE,
            Map.of("team", "data", "env", "prod"));
    scene.at(0.5).lease(BOB, "my-proj/job_2", Location.US, Priority.BATCH, Map.of("team", "web"));
    scene.at(1.5).lease("my-proj/77");
    scene.at(2.75).finish("my-proj/job_1");
    scene.at(3.25).embedded.service().cancel(ANN, key("my-proj/77")).join();
    scene
        .at(4)
        .embedded
        .service()
        .finish(BOB, key("my-proj/job_2"), JobError.reported("no"))
        .join();
    scene.at(4.5).lease(BOB, "my-proj/held", Location.US, Priority.INTERACTIVE, Map.of());
    scene
        .at(5)
        .embedded
        .queries()
        .submit(BOB, Scene.submission("job_9", null, QuerySpec.of("SELECT 1 FROM t")))
        .join();
    scene.lease("my-proj-123/other");
    scene.lease("sibling/job_9");
    scene.lease(ANN, "my-proj/far", new Location("europe-west1"), Priority.INTERACTIVE, Map.of());
    scene.at(6.5);
  }

  @AfterAll
  static void stop() {
    scene.close();
  }

  @TestFactory
  Stream<DynamicTest> eachQueryGivesItsAnswer() {
    return Stream.of("samples.txt", "jobs.txt", "constructs.txt", "scripts.txt")
        .flatMap(KnownHistoryTest::cases)
        .map(text ->
            DynamicTest.dynamicTest(text.lines().findFirst().orElseThrow(), () -> check(text)));
  }

  @ParameterizedTest
  @EnumSource(View.Kind.class)
  void everyColumnOfEveryViewCanBeSelected(View.Kind kind) {
    String project = kind.showsJobs() ? "my-proj" : "admin";
    String view = "`%s.region-us`.INFORMATION_SCHEMA.%s".formatted(project, kind);
    assertThat(scene.rows("SELECT COUNT(*) FROM " + view))
        .containsExactly(Integer.toString(scene.rows("SELECT * FROM " + view).size()));
  }

  private static Stream<String> cases(String file) {
    try (InputStream in = KnownHistoryTest.class.getResourceAsStream(file)) {
      return Stream.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\\R\\R"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** After the dashes come the rows, in any order unless the query sorts them, or a refusal. */
  private static void check(String text) {
    String[] halves = text.split("\\R----\\R?", -1);
    QuerySpec query = new QuerySpec(halves[0], PARAMETERS, null, null, false);
    List<String> expected = halves[1].lines().toList();
    if (halves[1].startsWith("refused: ")) {
      assertThat(Fixtures.refusalOf(scene.embedded.queries().submit(ANN, Scene.submission(query))))
          .hasMessageContaining(expected.get(0).substring("refused: ".length()));
    } else if (halves[0].matches("(?s).*ORDER BY [^()]*")) {
      assertThat(scene.rows(query)).containsExactlyElementsOf(expected);
    } else {
      assertThat(scene.rows(query)).containsExactlyInAnyOrderElementsOf(expected);
    }
  }
}
