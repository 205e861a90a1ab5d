package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.sluice.testing.SluiceJar;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The console where it may not do everything. */
class LimitedConsoleIT {
  private static final String TOKEN = "a-token-for-the-viewer";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  @TempDir Path home;

  @Test
  void withAuthItAsksForATokenAndDoesOnlyWhatThatMay() {
    ProcessBuilder command =
        SluiceJar.serveCommand(
            home,
            """
            reservations: [{id: "admin:US.prod", slot_capacity: 50}]
            auth:
              tokens: [{principal: viewer, token: "${VIEWER_TOKEN}"}]
              bindings: [{principal: viewer, role: roles/bigquery.resourceViewer, resource: projects/admin}]
            """,
            0);
    command.environment().put("VIEWER_TOKEN", TOKEN);
    try (SluiceJar sluice = SluiceJar.start(command);
        Tab tab = CHROMIUM.open(sluice.url(), "queues")) {
      tab.expectFailedRequests("status of 401", "status of 403");
      tab.field("Token").fill("a-token-that-is-wrong");
      tab.press("Sign in");
      assertThat(tab.page.locator(".error")).not().isEmpty();
      tab.field("Token").fill(TOKEN);
      tab.press("Sign in");
      tab.sees("admin:US.prod");
      tab.sees("without history. Access Denied");

      tab.go("Capacity management");
      tab.press("Edit");
      tab.field("Baseline slots").fill("500");
      tab.press("Save");
      assertThat(tab.dialog()).containsText("bigquery.reservations.update");
      tab.press("Close");
      Assertions.assertThat(tab.page.context().storageState()).doesNotContain(TOKEN);

      tab.press("Sign out");
      assertThat(tab.field("Token")).isVisible();
    }
  }

  @Test
  void underWatchItShowsTheQueuesAndOffersNoChange() throws IOException {
    StandIn google = new StandIn(System::currentTimeMillis);
    google.admin.reserve("prod", 1, "projects/alpha");
    google.submit("alpha").in("admin:US.prod").start();
    google.submit("alpha");
    google.submit("beta").start();
    google.submit("beta");
    try (StandInServer server = new StandInServer(google);
        SluiceJar watch =
            SluiceJar.start(
                SluiceJar.command(
                    "watch",
                    "--project=alpha",
                    "--project=beta",
                    "--admin-project=admin",
                    "--interval=200ms",
                    "--endpoint=" + server.url(),
                    "--token-file=" + Files.writeString(home.resolve("token"), server.token),
                    "--listen=127.0.0.1:0"));
        Tab tab = CHROMIUM.open(watch.url(), "queues/US/admin:US.prod")) {
      tab.sees("1 running · 1 pending · limit 1");
      tab.sees("The target job concurrency is 1");
      assertThat(tab.page.locator("header nav a")).hasText("Queues");
      assertThat(tab.page.locator("main button")).hasCount(0);
      assertThat(tab.page.locator("main")).not().containsText("NaN");

      tab.go("beta");
      tab.sees("The limit is 1: that many jobs ran while another waited.");
    }
  }
}
