package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.sluice.testing.Child;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;

/** The console as a user finds things in it. Closing it fails if the browser logged an error. */
final class Tab implements AutoCloseable {
  final Page page;
  private final List<String> errors = new ArrayList<>();
  private final List<String> expected = new ArrayList<>();

  Tab(Page page, String address) {
    this.page = page;
    page.setDefaultTimeout((double) Child.PATIENCE.toMillis());
    page.onPageError(errors::add);
    page.onConsoleMessage(message -> {
      if (message.type().equals("error")) {
        errors.add(message.text());
      }
    });
    page.navigate(address);
  }

  /** The browser logs each request that fails, also one that a test provokes. */
  void expectFailedRequests(String... causes) {
    expected.addAll(List.of(causes));
  }

  /** Waits for the new view, since the old one may have fields of the same names. */
  void go(String view) {
    Locator link = page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(view));
    link.click();
    assertThat(link).hasAttribute("aria-current", Pattern.compile("page|true"));
  }

  void press(String button) {
    press(page.locator("body"), button);
  }

  void press(Locator within, String button) {
    within
        .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(button).setExact(true))
        .click();
  }

  /** Submits the open dialog, and waits until it has been accepted. */
  void confirm(String button) {
    press(dialog(), button);
    assertThat(dialog()).hasCount(0);
  }

  Locator dialog() {
    return page.locator("dialog");
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  Locator rows(String table, String text) {
    return page.getByRole(AriaRole.GROUP, new Page.GetByRoleOptions().setName(table))
        .locator("tbody tr")
        .filter(new Locator.FilterOptions().setHasText(text));
  }

  void sees(String text) {
    assertThat(page.locator("body")).containsText(text);
  }

  @Override
  public void close() {
    page.close();
    Assertions.assertThat(errors)
        .filteredOn(error -> expected.stream().noneMatch(error::contains))
        .as("errors in the browser's console")
        .isEmpty();
  }
}
