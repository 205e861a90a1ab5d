package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobError;
import io.sluice.threads.Daemons;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueryRunnerTest {
  private final QueryRunner runner = new QueryRunner(4, Daemons.named("test"));
  private final List<Integer> limits = new CopyOnWriteArrayList<>();

  /** A query whose tries end when and how the test says. */
  private final class Puppet {
    final BlockingQueue<CompletableFuture<Void>> tries = new LinkedBlockingQueue<>();
    final Backend.Execution execution =
        runner.start(
            cancellation -> {
              CompletableFuture<Void> end = new CompletableFuture<>();
              tries.add(end);
              Throwable failure = end.handle((done, thrown) -> thrown).join();
              if (failure != null) {
                throw (RuntimeException) failure;
              }
            },
            true);

    void fail(RuntimeException failure) throws InterruptedException {
      tries.take().completeExceptionally(failure);
    }

    Optional<JobError> succeed() throws InterruptedException {
      tries.take().complete(null);
      return execution.outcome().join();
    }
  }

  @AfterEach
  void close() {
    runner.close();
  }

  @Test
  void aRetryIsUnseenAndItsCutIsAnnouncedBeforeItsOutcome() throws InterruptedException {
    runner.watchLimit(change -> limits.add(change.limit()));
    Puppet victim = new Puppet();
    Puppet neighbour = new Puppet();
    victim.fail(QueryFailure.crowdedOut("no memory"));
    neighbour.succeed();
    assertThat(victim.succeed()).isEmpty();
    assertThat(limits).containsExactly(4, 1);
  }

  @Test
  void aCancelledQueryIsNotTriedAgain() throws InterruptedException {
    Puppet victim = new Puppet();
    Puppet neighbour = new Puppet();
    victim.fail(QueryFailure.crowdedOut("no memory"));
    victim.execution.cancel();
    assertThat(victim.execution.outcome().join()).map(JobError::reason).hasValue("stopped");
    neighbour.succeed();
    assertThat(victim.tries).isEmpty();
  }

  @Test
  void aCancelledQueryKeepsItsPlaceUntilItsWorkHasStopped() throws InterruptedException {
    Puppet slow = new Puppet();
    slow.execution.cancel();
    assertThat(slow.execution.outcome()).isNotDone();
    slow.fail(QueryFailure.invalidQuery("interrupted"));
    assertThat(slow.execution.outcome().join()).map(JobError::reason).hasValue("stopped");
  }

  @Test
  void aFaultEndsTheJobWithoutItsDetails() throws InterruptedException {
    Puppet faulty = new Puppet();
    faulty.fail(new IllegalStateException("/srv/secret"));
    JobError error = faulty.execution.outcome().join().orElseThrow();
    assertThat(error.reason()).isEqualTo("invalidQuery");
    assertThat(error.message()).doesNotContain("secret");
  }

  @Test
  void anyMessageCanBeStored() {
    String message = QueryFailure.invalidQuery("a\0\ud800" + "😀".repeat(5000)).error().message();
    assertThat(message).startsWith("a??😀").hasSizeLessThanOrEqualTo(JobError.LONGEST_MESSAGE);
  }
}
