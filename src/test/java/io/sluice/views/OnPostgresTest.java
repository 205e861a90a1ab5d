package io.sluice.views;

import io.sluice.testing.Stores;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tests of the views that depend on the store's feed, once more on PostgreSQL. */
@ExtendWith(Stores.OnPostgres.class)
@SuppressWarnings("ClassCanBeStatic") // JUnit runs only inner classes as nested tests.
class OnPostgresTest {
  @Nested
  class Agreement extends AgreementTest {}

  @Nested
  class CatalogViews extends CatalogViewsTest {}

  @Nested
  class Histories extends HistoryTest {}
}
