package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryGateTest {
  private final RetryGate<Integer> gate = new RetryGate<>(8);
  private int next;

  private List<Integer> arrive(int queries) {
    for (int i = 0; i < queries; i++) {
      gate.arrive(next++);
    }
    return gate.admit();
  }

  private List<Integer> succeed(int... queries) {
    Arrays.stream(queries).forEach(gate::succeeded);
    return gate.admit();
  }

  /** Keeps that many running until that many have succeeded. */
  private void completeCleanly(int atOnce, int completions) {
    for (int done = 0; done < completions; done += atOnce) {
      arrive(atOnce).forEach(gate::succeeded);
    }
  }

  private void cutFromEightToFour() {
    arrive(8);
    gate.crowdedOut(0, true);
    succeed(1, 2, 3, 4, 5, 6, 7);
    succeed(0);
  }

  @Test
  void aRetryWaitsForHalfItsNeighboursToGoAndNewcomersWaitForIt() {
    assertThat(arrive(8)).hasSize(8);
    assertThat(gate.crowdedOut(0, true)).isTrue();
    assertThat(arrive(1)).isEmpty();
    assertThat(succeed(1, 2, 3)).isEmpty();
    assertThat(succeed(4)).containsExactly(0);
    assertThat(succeed(5)).containsExactly(8);
    assertThat(arrive(1)).isEmpty();
    assertThat(succeed(0)).containsExactly(9);
  }

  @Test
  void theLimitFallsToHalfOnceARetryHasSucceeded() {
    arrive(8);
    gate.crowdedOut(0, true);
    succeed(1, 2, 3, 4, 5, 6, 7);
    assertThat(gate.limit()).isEqualTo(8);
    succeed(0);
    assertThat(gate.limit()).isEqualTo(4);
  }

  @Test
  void anEpisodeCutsOnceByItsSmallestCrowdAndTheNextCutsAgain() {
    arrive(8);
    List.of(0, 1, 2).forEach(query -> gate.crowdedOut(query, true));
    assertThat(succeed(3, 4)).isEmpty();
    assertThat(succeed(5, 6, 7)).containsExactly(0, 1, 2);
    succeed(0, 1, 2);
    assertThat(gate.limit()).isEqualTo(3);

    arrive(3);
    gate.crowdedOut(8, true);
    succeed(9, 10);
    succeed(8);
    assertThat(gate.limit()).isEqualTo(1);
  }

  @Test
  void theLimitRisesAfterTwentyCompletionsAtItAndNoFurtherThanItsMaximum() {
    cutFromEightToFour();
    completeCleanly(3, 100);
    completeCleanly(4, 16);
    List<Integer> running = arrive(4);
    running.subList(0, 3).forEach(gate::succeeded);
    assertThat(gate.limit()).isEqualTo(4);
    succeed(running.get(3));
    assertThat(gate.limit()).isEqualTo(5);
    for (int round = 0; round < 50; round++) {
      completeCleanly(gate.limit(), 1);
    }
    assertThat(gate.limit()).isEqualTo(8);
  }

  @Test
  void errorsAndCancellationsAreNoSignal() {
    cutFromEightToFour();
    for (int i = 0; i < 10; i++) {
      arrive(4).forEach(gate::ended);
    }
    assertThat(gate.limit()).isEqualTo(4);
  }

  @Test
  void onlyAFailureAloneIsFinal() {
    arrive(2);
    succeed(1);
    assertThat(gate.crowdedOut(0, true)).isTrue();
    assertThat(arrive(1)).containsExactly(0);
    assertThat(gate.crowdedOut(0, true)).isFalse();
    assertThat(gate.admit()).containsExactly(2);
    assertThat(gate.limit()).isEqualTo(8);
  }

  @Test
  void aCutThatAHopelessQueryCausedIsUndone() {
    int hopeless = 0;
    arrive(2);
    gate.crowdedOut(hopeless, true);
    gate.crowdedOut(1, true);
    assertThat(gate.admit()).containsExactly(hopeless);
    gate.crowdedOut(hopeless, true);
    gate.admit();
    succeed(1);
    assertThat(gate.limit()).as("excused before the cut").isEqualTo(8);

    hopeless = 3;
    arrive(2);
    gate.crowdedOut(2, true);
    gate.crowdedOut(hopeless, true);
    gate.admit();
    succeed(2);
    assertThat(gate.limit()).isEqualTo(1);
    gate.crowdedOut(hopeless, true);
    assertThat(gate.limit()).as("excused after the cut").isEqualTo(8);
  }

  @Test
  void aQueryThatMayHaveWrittenIsNotRunAgainButStillCuts() {
    arrive(8);
    assertThat(gate.crowdedOut(0, false)).isFalse();
    assertThat(gate.limit()).isEqualTo(4);
  }

  @Test
  void withdrawingARetryLetsNewcomersIn() {
    arrive(8);
    gate.crowdedOut(0, true);
    arrive(1);
    assertThat(gate.withdraw(1)).isFalse();
    assertThat(gate.withdraw(0)).isTrue();
    assertThat(gate.admit()).containsExactly(8);
  }

  /** Memory is 100. A step ends a random query, in failure if those running need more. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void underRandomLoadExactlyTheQueriesThatFitSucceed(long seed) {
    Random random = new Random(seed);
    int[] needs = random.ints(2000, 0, 50).map(n -> n == 0 ? 101 : n).toArray();
    List<Integer> running = new ArrayList<>();
    Set<Integer> failed = new HashSet<>();
    int ended = 0;
    while (ended < needs.length) {
      running.addAll(arrive(Math.min(needs.length, ended + gate.limit()) - next));
      boolean shortage = running.stream().mapToInt(query -> needs[query]).sum() > 100;
      int query = running.remove(/* index */ random.nextInt(running.size()));
      if (!shortage) {
        gate.succeeded(query);
        ended++;
      } else if (!gate.crowdedOut(query, true)) {
        failed.add(query);
        ended++;
      }
      assertThat(gate.limit()).isBetween(1, 8);
    }
    assertThat(failed)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, needs.length).filter(q -> needs[q] > 100).boxed().toList());
  }
}
