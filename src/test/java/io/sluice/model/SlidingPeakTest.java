package io.sluice.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SlidingPeakTest {
  private static final int WINDOW = 10;

  private record Held(int value, long until) {}

  @Test
  void aValueCountsForOneWindowAfterTheCountLeftIt() {
    SlidingPeak peak = new SlidingPeak(WINDOW);
    peak.set(7, 0);
    peak.set(2, 100);

    assertThat(peak.nextFall(100)).isEqualTo(110);
    assertThat(peak.peak(109)).isEqualTo(7);
    assertThat(peak.peak(110)).isEqualTo(2);
    assertThat(peak.nextFall(110)).isEqualTo(Job.NEVER);
  }

  @Property(seed = "1", tries = 300)
  void agreesWithAWholeHistory(@ForAll @Size(max = 60) List<@IntRange(max = 39) Integer> moves) {
    SlidingPeak peak = new SlidingPeak(WINDOW);
    List<Held> history = new ArrayList<>();
    int value = 0;
    long now = 0;
    for (int move : moves) {
      now += move % 5;
      history.add(new Held(value, now));
      value = move / 5;
      peak.set(value, now);

      int highest = highest(history, value, now);
      long fall = Job.NEVER;
      for (long later = now + WINDOW; highest(history, value, later) < highest; later--) {
        fall = later;
      }
      assertThat(peak.peak(now)).isEqualTo(highest);
      assertThat(peak.nextFall(now)).isEqualTo(fall);
    }
  }

  private static int highest(List<Held> history, int current, long now) {
    return history.stream()
        .filter(held -> held.until + WINDOW > now)
        .map(Held::value)
        .reduce(current, Math::max);
  }
}
