package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.access.Binding;
import io.sluice.access.Permission;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.Resource;
import io.sluice.service.Declarations;
import io.sluice.service.ServiceSettings;
import io.sluice.stats.StatsSettings;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each view that a query names takes its permission, on what it shows. */
class ViewAccessTest {
  private static final ProjectId PROJECT = new ProjectId("my-proj");

  @ParameterizedTest
  @CsvSource({
    "JOBS_BY_USER, JOBS_LIST, projects/my-proj",
    "JOBS, JOBS_LIST_ALL, projects/my-proj",
    "JOBS_TIMELINE_BY_FOLDER, JOBS_LIST_ALL, folders/1001",
    "JOBS_BY_ORGANIZATION, JOBS_LIST_ALL, organizations/1",
    "RESERVATIONS_TIMELINE, RESERVATIONS_LIST, projects/my-proj",
    "ASSIGNMENT_CHANGES, ASSIGNMENTS_LIST, projects/my-proj",
    "EFFECTIVE_PROJECT_OPTIONS, CONFIG_GET, projects/my-proj",
    "ORGANIZATION_OPTIONS, CONFIG_GET, organizations/1"
  })
  void aViewIsCheckedHoweverDeeplyItIsNamed(
      String view, Permission needed, String scope, @TempDir Path data) {
    Access access =
        Access.of(
            Scene.HIERARCHY,
            List.of(
                new Binding(
                    Scene.ANN, EnumSet.complementOf(EnumSet.of(needed)), Fixtures.ORGANIZATION),
                new Binding(Scene.BOB, EnumSet.of(Permission.JOBS_CREATE), PROJECT),
                new Binding(Scene.BOB, EnumSet.of(needed), Resource.parse(scope))));
    ServiceSettings settings =
        new ServiceSettings(Scene.ENGINE, StatsSettings.DEFAULTS, Declarations.NONE, 10, access);
    String sql =
        "SELECT 1 FROM UNNEST([1]) WHERE EXISTS (SELECT 1 FROM `region-us`.INFORMATION_SCHEMA.%s)"
            .formatted(view);

    try (Scene scene = new Scene(new EmbeddedService(data, settings))) {
      Refusal refusal = Fixtures.refusalOf(scene.submit(sql));
      assertThat(refusal.kind()).isEqualTo(Refusal.Kind.ACCESS_DENIED);
      assertThat(refusal).hasMessageContainingAll(needed.id(), scope);
      assertThat(
              scene
                  .embedded
                  .queries()
                  .dryRun(Scene.BOB, Scene.submission(QuerySpec.of(sql)))
                  .join()
                  .schema())
          .hasSize(1);
    }
  }
}
