package io.sluice.console;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The installed Chromium, started for the first tab of a test class. It reaches only loopback. */
final class Chromium implements AfterAllCallback {
  private Playwright playwright;
  private Browser browser;

  Tab open(URI site, String view) {
    if (browser == null) {
      Path program = Programs.require("chromium");
      playwright =
          Playwright.create(
              new Playwright.CreateOptions()
                  .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
      browser =
          playwright
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(program)
                      .setArgs(
                          List.of(
                              "--disable-background-networking",
                              "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
      PlaywrightAssertions.setDefaultAssertionTimeout((double) Child.PATIENCE.toMillis());
    }
    return new Tab(browser.newPage(), site + "/#/" + view);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (playwright != null) {
      playwright.close();
    }
  }
}
