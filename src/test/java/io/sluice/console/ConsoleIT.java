package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import io.sluice.testing.Api;
import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The console of {@code sluice serve}. The tests share the service, each with its own projects. */
class ConsoleIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static SluiceJar sluice;

  @BeforeAll
  static void serve(@TempDir Path home) {
    sluice = SluiceJar.serve(home, "");
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  void jobsQueueBehindATargetAndStartWhenItIsRaised() {
    try (Tab tab = manage("admin")) {
      tab.press("Create reservation");
      tab.field("Name").fill("prod");
      tab.page.getByText("Advanced settings").click();
      tab.field("Override automatic target job concurrency").check();
      tab.field("Target job concurrency").fill("1");
      tab.confirm("Create");
      tab.press("Assign a project");
      tab.field("Project").fill("alpha");
      tab.confirm("Assign");
      submit("alpha", 4);

      tab.go("Queues");
      tab.go("admin:US.prod");
      tab.sees("The limit is 1, the target job concurrency");
      assertThat(tab.rows("Jobs", "At the target")).hasCount(3);
      assertThat(tab.rows("Jobs", "job-3").locator("td").nth(4)).hasText("3");

      tab.go("Capacity management");
      tab.press("Edit");
      tab.field("Target job concurrency").fill("3");
      tab.confirm("Save");
      tab.page.goBack();
      assertThat(tab.rows("Jobs", "Running")).hasCount(3);

      tab.press(tab.rows("Jobs", "Pending"), "Cancel");
      tab.confirm("Cancel job");
      assertThat(tab.rows("Jobs", "Pending")).hasCount(0);
      assertThat(tab.page.locator("section:focus h2")).hasText("Jobs");
      Assertions.assertThat(endReason("alpha", "job-3")).isEqualTo("cancelled");
    }
  }

  @Test
  void anAssignmentMovesAndDeletingSaysWhatWillBeLost() {
    reserve("movers", "first", "beta");
    reserve("movers", "second", "gamma");
    try (Tab tab = manage("movers")) {
      tab.press(tab.rows("Assignments", "beta"), "Move");
      tab.confirm("Move");
      assertThat(tab.rows("Assignments", "second")).hasCount(2);
      tab.press(tab.rows("Assignments", "gamma"), "Unassign");
      tab.confirm("Unassign");
      submit("beta", 3);

      tab.press(tab.rows("Reservations", "second"), "Delete");
      tab.sees("1 assignment will be removed, and 2 queued jobs will time out");
      tab.confirm("Delete reservation");

      assertThat(tab.rows("Reservations", "")).hasText(Pattern.compile("^first"));
      Assertions.assertThat(endReason("beta", "job-2")).isEqualTo("reservation_deleted");
    }
  }

  @Test
  void editingChangesEachFieldAndStandardHasNoTarget() {
    String path = reserve("editors", "small", "delta");
    try (Tab tab = manage("editors")) {
      tab.press("Edit");
      tab.field("Autoscale slots").fill("30");
      tab.field("Edition").selectOption("STANDARD");
      assertThat(tab.field("Override automatic target job concurrency")).isDisabled();
      assertThat(tab.field("Target job concurrency")).isDisabled();
      tab.confirm("Save");

      assertThat(tab.rows("Reservations", "small")).containsText("Standard5030Automatic");
      Assertions.assertThat(sluice.api().get(path).ok().has("concurrency")).isFalse();
    }
  }

  @Test
  void aChangeThatFailsAfterItsDialogWasClosedIsStillReported() {
    try (Tab tab = manage("hasty")) {
      List<Route> held = new ArrayList<>();
      tab.page.route(url -> url.contains("reservationId="), held::add);
      tab.expectFailedRequests("status of 400");
      tab.press("Create reservation");
      tab.field("Name").fill("Not Valid");
      tab.press(tab.dialog(), "Create");
      tab.confirm("Close");
      tab.page.waitForCondition(() -> !held.isEmpty());
      held.get(0).resume();

      assertThat(tab.dialog()).containsText("Invalid reservation name");
      assertThat(tab.field("Name")).hasValue("Not Valid");
    }
  }

  @Test
  void aTimeoutShowsWhereItComesFrom() {
    try (Tab tab = CHROMIUM.open(sluice.url(), "timeouts")) {
      tab.field("Project").fill("epsilon");
      tab.field("Location").fill("EU");
      tab.press("Show");
      Locator effective = tab.rows("Project timeouts", "Interactive");
      assertThat(effective).containsText("6 hThe default");

      tab.press(tab.rows("Organization timeouts", "Interactive"), "Change");
      tab.field("Timeout").fill("1.5");
      tab.confirm("Save");
      assertThat(effective).containsText("1 min 30 sInherited from the organization");

      tab.press(effective, "Change");
      tab.field("When there is no free place").selectOption("off");
      tab.confirm("Save");
      assertThat(effective).containsText("Queueing is offSet on this project");

      tab.press(effective, "Change");
      tab.field("When there is no free place").selectOption("unset");
      tab.confirm("Save");
      assertThat(effective).containsText("Inherited");
    }
  }

  @Test
  void theEditorRunsDdlAndEveryReadyQueryAndCancelsASlowOne() {
    try (Tab tab = CHROMIUM.open(sluice.url(), "query")) {
      tab.field("Project").fill("writers");
      run(tab, "CREATE RESERVATION `writers.region-us.by-ddl` OPTIONS (slot_capacity = 10)");
      tab.sees("The change is in force");
      for (String ready :
          List.of(
              "Waits by project", "Waiting longest", "Failures by cause", "Reservation changes")) {
        tab.press(ready);
        assertThat(tab.page.locator("[role=status]")).hasText(Pattern.compile("^\\d+ rows?\\.$"));
      }
      assertThat(tab.rows("Result", "by-ddl")).containsText("CREATE");

      run(tab, "SELECT TIMESTAMP '2020-01-02 03:04:50.25', [STRUCT(1 AS a)], NULL");
      assertThat(tab.rows("Result", "")).hasText("2020-01-02 03:04:50.25 UTC[{\"a\":\"1\"}]null");

      tab.expectFailedRequests("status of 4");
      run(tab, "SELECT SLEEP_MS(600000)");
      tab.press("Cancel query");
      assertThat(tab.page.locator(".error")).containsText("cancel");
    }
  }

  @Test
  void markupInALabelAResultOrAnErrorStaysText() {
    reserve("labels", "marked", "zeta");
    try (Tab tab = manage("labels")) {
      tab.press("Edit");
      tab.field("Labels").fill("note=" + MARKUP);
      tab.confirm("Save");
      assertThat(tab.rows("Reservations", "marked")).containsText("note=" + MARKUP);

      tab.go("Query editor");
      tab.field("Project").fill("labels");
      run(tab, "SELECT '" + MARKUP + "' AS text");
      assertThat(tab.rows("Result", "")).hasText(MARKUP);

      tab.go("Queue timeouts");
      tab.field("Location").fill(MARKUP);
      tab.press("Show");
      tab.sees(MARKUP + "\" is not the id of a project or a location");
      assertThat(tab.page.locator("main img")).hasCount(0);
    }
  }

  @Test
  void theHistoryHasTheJobsFromBeforeThePageOpened() {
    reserve("past", "busy", "eta");
    submit("eta", 3);
    try (Tab tab = CHROMIUM.open(sluice.url(), "queues/US/past:US.busy")) {
      tab.sees("The limit is drawn from when this page opened");
      String lastStep =
          """
          async () => {
            const { loadHistory } = await import('/console/history.js');
            const pool = { pool: 'past:US.busy', reservationId: 'past:US.busy', project: 'past', location: 'US' };
            const { running, pending } = (await loadHistory(pool, 300)).at(-1);
            return `${running} running, ${pending} pending`;
          }
          """;
      Assertions.assertThat(tab.page.evaluate(lastStep)).isEqualTo("1 running, 2 pending");
    }
  }

  @Test
  void aLongQueueIsPagedOnAPhoneAndTheFocusOutlivesALostConnection() {
    reserve("phones", "long", "theta");
    submit("theta", 52);
    try (Tab tab = CHROMIUM.open(sluice.url(), "queues/US/phones%3AUS.long")) {
      tab.page.setViewportSize(360, 740);
      assertThat(tab.rows("Jobs", "")).hasCount(50);
      tab.press("Next");
      assertThat(tab.rows("Jobs", "")).hasCount(2);
      assertThat(tab.page.locator("button:focus")).hasText("Next");
      Assertions.assertThat(tab.page.evaluate("document.documentElement.scrollWidth"))
          .isEqualTo(360);
      tab.rows("Jobs", "job-51").locator("button").focus();

      tab.expectFailedRequests("ERR_FAILED");
      tab.page.route("**/api/v1/pools", Route::abort);
      tab.sees("Sluice does not answer");
      tab.page.route(
          "**/api/v1/pools", route -> route.fulfill(new Route.FulfillOptions().setBody("<html>")));
      tab.sees("is not Sluice's");
      tab.page.unrouteAll();
      assertThat(tab.page.locator("#connection")).isEmpty();

      tab.page.keyboard().press("Enter");
      assertThat(tab.dialog()).containsText("job-51 of theta");
    }
  }

  @Test
  void onlyTheConsolesOwnFilesAreServed() {
    Assertions.assertThat(sluice.api().get("/console/main.js").status()).isEqualTo(200);
    Assertions.assertThat(List.of("absent.js", "..%2Fopenapi.yaml", "..%2Fconsole%2Fmain.js"))
        .allMatch(name -> sluice.api().get("/console/" + name).status() == 404);
  }

  private static Tab manage(String admin) {
    Tab tab = CHROMIUM.open(sluice.url(), "capacity");
    tab.field("Admin project").fill(admin);
    tab.press("Show");
    return tab;
  }

  private static void run(Tab tab, String sql) {
    tab.field("SQL").fill(sql);
    tab.field("SQL").press("Control+Enter");
  }

  /** Makes a reservation with one place, and returns its path. */
  private static String reserve(String admin, String name, String project) {
    String all = "/v1/projects/" + admin + "/locations/US/reservations";
    String path = all + "/" + name;
    Api api = sluice.api();
    api.post(all + "?reservationId=" + name, "{'slotCapacity': 50, 'concurrency': 1}").ok();
    api.post(path + "/assignments", "{'assignee': 'projects/" + project + "', 'jobType': 'QUERY'}")
        .ok();
    return path;
  }

  private static void submit(String project, int jobs) {
    for (int i = 0; i < jobs; i++) {
      sluice.api().post(leases(project), "{'jobId': 'job-" + i + "', 'ttlMs': 3600000}").ok();
    }
  }

  private static String endReason(String project, String jobId) {
    return sluice.api().get(leases(project) + "/" + jobId).ok().path("endReason").asString();
  }

  private static String leases(String project) {
    return "/api/v1/projects/" + project + "/leases";
  }
}
