package io.sluice.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource({
    "US, US",
    "us, US",
    "region-us, US",
    "REGION-Eu, EU",
    "Europe-West1, europe-west1",
    "region-europe-west1, europe-west1"
  })
  void aLocationHasOneSpelling(String typed, String printed) {
    assertThat(new Location(typed)).isEqualTo(new Location(printed)).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " US", "region-", "region-1", "us-", "us.east", "US\n"})
  void aMalformedLocationIsRefused(String name) {
    assertInvalid(() -> new Location(name), "Invalid location");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "my-project-1", "example.com:proj"})
  void aProjectSurvivesInPathsAndReservationLabels(String id) {
    ProjectId project = new ProjectId(id);
    ReservationId reservation = new ReservationId(project, Location.US, "prod");

    assertThat(Resource.parse(project.path())).isEqualTo(project);
    assertThat(reservation.label()).isEqualTo(id + ":US.prod");
    assertThat(ReservationId.parse(reservation.label())).isEqualTo(reservation);
    assertThat(ReservationId.isLabel(reservation.label())).isTrue();
    assertThat(ReservationId.isLabel(id)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Alpha", "-a", "a-", "a_b", "a.b", "a/b", "x:y:z", "example.com:"})
  void aMalformedProjectIsRefused(String id) {
    assertInvalid(() -> new ProjectId(id), "Invalid project id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"prod", "admin.US.prod", "admin:US", "admin:US.", "admin:US.Prod", "admin:US.1st"})
  void aMalformedReservationIsRefused(String label) {
    assertInvalid(() -> ReservationId.parse(label), "Invalid reservation");
  }

  @ParameterizedTest
  @CsvSource({
    "alpha, resource",
    "users/1, resource",
    "folders/x, folder",
    "organizations/, organization"
  })
  void aMalformedResourceIsRefused(String path, String what) {
    assertInvalid(() -> Resource.parse(path), "Invalid " + what);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a b", "a.b", "a/b", "caf\u00e9", "a\n"})
  void aMalformedJobIdIsRefused(String id) {
    assertInvalid(() -> job(id), "Invalid job id");
  }

  @Test
  void namesMayBeAsLongAsBigQuerysAndNoLonger() {
    assertThat(job("Az09_-" + "x".repeat(1018)).id()).hasSize(1024);
    assertThat(new ProjectId("p".repeat(63)).id()).hasSize(63);
    assertThat(ReservationId.parse("a:US." + "r".repeat(64)).name()).hasSize(64);

    assertInvalid(() -> job("x".repeat(1025)), "Invalid job id");
    assertInvalid(() -> new ProjectId("p".repeat(64)), "Invalid project id");
    assertInvalid(() -> ReservationId.parse("a:US." + "r".repeat(65)), "Invalid reservation name");
  }

  @Test
  void aRefusalQuotesTextShortAndOnOneLine() {
    assertThat(Refusal.quote("a\nb\0")).isEqualTo("\"a\\u000ab\\u0000\"");
    assertThat(Refusal.quote("x".repeat(81))).isEqualTo("\"" + "x".repeat(80) + "...\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\0b", "half \ud83d"})
  void textThatADatabaseWouldAlterIsRefused(String text) {
    assertInvalid(() -> Labels.of(Map.of("key", text)), "Invalid value of label \"key\"");
  }

  private static JobKey job(String id) {
    return new JobKey(new ProjectId("a"), id);
  }

  private static void assertInvalid(Supplier<?> name, String message) {
    assertThatThrownBy(name::get)
        .hasFieldOrPropertyWithValue("kind", Refusal.Kind.INVALID)
        .hasMessageStartingWith(message);
  }
}
