package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.threads.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SpillOnDemandTest {
  private final SpillOnDemand<String> databases = new SpillOnDemand<>("memory", "disk");
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("test"));

  /** A query that runs until it is stopped. */
  private final class Neighbour {
    final BlockingQueue<String> places = new LinkedBlockingQueue<>();
    final Cancellation cancellation = new Cancellation();
    final CompletableFuture<Void> run =
        CompletableFuture.runAsync(() -> databases.run(this::hold, cancellation), threads);

    private void hold(String database, Cancellation stop) {
      places.add(database);
      await().pollInterval(Duration.ofMillis(1)).forever().until(stop::isCancelled);
      stop.check();
    }

    void cancel() {
      cancellation.cancel();
      assertThatThrownBy(run::join).hasCauseInstanceOf(QueryFailure.class);
    }
  }

  @AfterEach
  void close() {
    threads.shutdownNow();
  }

  /** Where a query is tried that fails in memory. */
  private List<String> triesOf(QueryFailure failure) {
    List<String> tries = new ArrayList<>();
    databases.run(
        (database, stop) -> {
          tries.add(database);
          if (database.equals("memory")) {
            throw failure;
          }
        },
        new Cancellation());
    return tries;
  }

  @Test
  void aLargeQueryTakesItsFewNeighboursAndNewcomersToDiskUntilAllHaveEnded()
      throws InterruptedException {
    QueryFailure noMemory = QueryFailure.crowdedOut("no memory");
    Neighbour neighbour = new Neighbour();
    assertThat(neighbour.places.take()).isEqualTo("memory");
    assertThat(triesOf(noMemory)).containsExactly("memory", "disk");
    assertThat(neighbour.places.take()).isEqualTo("disk");
    assertThat(triesOf(noMemory)).containsExactly("disk");
    neighbour.cancel();
    assertThat(triesOf(noMemory)).containsExactly("memory", "disk");
  }

  @Test
  void aFailureInACrowdIsLeftToTheLimit() throws InterruptedException {
    List<Neighbour> crowd = Stream.generate(Neighbour::new).limit(4).toList();
    for (Neighbour neighbour : crowd) {
      neighbour.places.take();
    }
    assertThatThrownBy(() -> triesOf(QueryFailure.crowdedOut("no memory")))
        .hasMessageEndingWith("no memory");
    crowd.forEach(Neighbour::cancel);
    assertThat(crowd).allMatch(neighbour -> neighbour.places.isEmpty());
  }

  @Test
  void anErrorOfItsOwnMovesNothing() {
    assertThatThrownBy(() -> triesOf(QueryFailure.invalidQuery("wrong"))).hasMessage("wrong");
  }
}
