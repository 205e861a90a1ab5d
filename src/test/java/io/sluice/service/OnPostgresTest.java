package io.sluice.service;

import io.sluice.testing.Stores;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tests of the service that depend on its store, once more on PostgreSQL. */
@ExtendWith(Stores.OnPostgres.class)
@SuppressWarnings("ClassCanBeStatic") // JUnit runs only inner classes as nested tests.
class OnPostgresTest {
  @Nested
  class Durability extends DurabilityTest {}

  @Nested
  class JobIds extends JobIdTest {}

  @Nested
  class Listings extends ListingTest {}

  @Nested
  class Restarts extends RestartTest {}
}
