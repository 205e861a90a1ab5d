package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.testing.Fixtures;
import io.sluice.testing.ManualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest extends ServiceFixture {
  private static final ProjectId A = new ProjectId("a");
  private static final Principal YOU = new Principal("you@example.com");

  @Test
  void theFirstPageFindsAUsersJobBehindThousandsOfOtherPeoples() {
    JobKey mine = key("a/mine");
    run(ME, mine).join();
    for (int round = 0; round < 22; round++) {
      Stream.generate(() -> run(YOU, service().newJobKey(A)))
          .limit(500)
          .toList()
          .forEach(CompletableFuture::join);
    }

    JobFilter filter = new JobFilter(A, Set.of(JobState.DONE), ME, 0, Long.MAX_VALUE, null, 10);
    JobPage page = service().list(ME, filter).join();

    assertThat(page.jobs()).extracting(job -> job.status().job().key()).containsExactly(mine);
    assertThat(page.next()).isNull();
  }

  private CompletableFuture<JobView> run(Principal by, JobKey key) {
    return service()
        .submit(by, Fixtures.lease(key), 0)
        .thenCompose(submitted -> service().finish(by, key, null));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void pagesHoldExactlyTheJobsThatTheFilterWantsNewestFirst(long seed) {
    Random random = new Random(seed);
    List<JobKey> keys = new ArrayList<>();
    for (int i = 0; i < 80; i++) {
      JobKey key = key((random.nextInt(5) == 0 ? "b/" : "a/") + i);
      Location location = random.nextBoolean() ? Location.US : new Location("EU");
      Priority priority = random.nextBoolean() ? Priority.BATCH : Priority.INTERACTIVE;
      JobRequest request = new JobRequest(key, location, JobKind.LEASE, priority, 60_000, 0, null);
      JobDetails details = JobDetails.ofLease(Labels.of(Map.of("id", key.id())));
      service()
          .submit(random.nextBoolean() ? ME : YOU, new Command.Submit(request, details), 0)
          .join();
      keys.add(key);
      if (random.nextBoolean()) {
        service().finish(ME, keys.get(random.nextInt(keys.size())), null).join();
      }
      embedded.time.advance(Duration.ofMillis(random.nextInt(2)));
    }
    Collections.reverse(keys);
    List<JobStatus> all = keys.stream().map(key -> service().job(ME, key).join().status()).toList();

    for (int i = 0; i < 40; i++) {
      Set<JobState> states = EnumSet.allOf(JobState.class);
      states.removeIf(state -> random.nextInt(3) == 0);
      Principal creator = random.nextBoolean() ? ME : null;
      long from = random.nextBoolean() ? 0 : ManualTime.START + random.nextInt(20);
      long until =
          random.nextBoolean() ? Long.MAX_VALUE : ManualTime.START + 15 + random.nextInt(25);
      int pageSize = 1 + random.nextInt(12);

      List<JobRecord> listed = new ArrayList<>();
      JobFilter.Cursor after = null;
      do {
        JobPage page =
            service()
                .list(ME, new JobFilter(A, states, creator, from, until, after, pageSize))
                .join();
        assertThat(page.jobs()).hasSizeBetween(page.next() == null ? 0 : pageSize, pageSize);
        listed.addAll(page.jobs());
        after = page.next();
      } while (after != null);

      assertThat(listed)
          .allMatch(job ->
              job.details().labels().entries().get("id").equals(job.status().job().key().id()))
          .extracting(JobRecord::status)
          .isEqualTo(
              all.stream()
                  .filter(job -> job.job().project().equals(A) && states.contains(job.state()))
                  .filter(job -> creator == null || job.job().creator().equals(creator))
                  .filter(job -> job.job().createdAt() >= from && job.job().createdAt() <= until)
                  .toList());
    }
  }
}
