package io.sluice.service;

import static io.sluice.testing.Fixtures.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
  private final CompletableFuture<Void> go = new CompletableFuture<>();

  @AfterEach
  void letGo() {
    go.complete(null);
  }

  @Test
  void ownersTakeTurns() {
    List<String> order = new CopyOnWriteArrayList<>();
    try (Workers workers = new Workers("planning", 1, 100)) {
      occupy(workers, "a");
      List<CompletableFuture<Boolean>> work =
          Stream.of("a", "a", "a", "b", "c", "b")
              .map(owner -> workers.run(owner, () -> order.add(owner)))
              .toList();
      go.complete(null);
      work.forEach(CompletableFuture::join);
    }

    assertThat(order).containsExactly("b", "c", "a", "b", "a", "a");
  }

  @Test
  void oneOwnerLeavesAThreadAndHalfOfTheQueueToTheOthers() {
    try (Workers workers = new Workers("planning", 3, 4)) {
      occupy(workers, "a");
      occupy(workers, "a");
      List<CompletableFuture<Void>> waiting =
          List.of(workers.run("a", go::join), workers.run("a", go::join));

      assertThat(refusalOf(workers.run("a", () -> 0)))
          .hasMessage("Quota exceeded: a has its maximum of 2 requests waiting for planning.");
      assertThat(workers.run("b", () -> 7).join()).isEqualTo(7);
      go.complete(null);
      waiting.forEach(CompletableFuture::join);
    }
  }

  private void occupy(Workers workers, String owner) {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    var _ =
        workers.run(
            owner,
            () -> {
              begun.complete(null);
              return go.join();
            });
    begun.join();
  }
}
