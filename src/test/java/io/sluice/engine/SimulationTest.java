package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Progress;
import io.sluice.model.WaitReason;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** For a longer search: {@code mvn test -Dtest=SimulationTest -Dsimulation.seeds=5000}. */
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 100);
  private static final int STEPS = 300;

  @Test
  void theEngineAgreesWithANaiveModelAtEveryStep() {
    Set<Object> seen = new HashSet<>();

    for (int seed = 0; seed < SEEDS; seed++) {
      new Simulation(seed, event -> seen.addAll(traits(event))).run(STEPS);
    }

    assertThat(seen)
        .as("what the workload brought about")
        .containsAll(List.of(EndReason.values()))
        .containsAll(List.of(WaitReason.values()))
        .containsAll(List.of(Event.RejectReason.values()))
        .contains(Event.QueueMoved.class, Event.JobStopping.class, Event.JobStarted.class);
  }

  private static Collection<?> traits(Event event) {
    if (event instanceof Event.JobEnded ended
        && ended.status().progress() instanceof Progress.Done done) {
      return Set.of(done.reason());
    } else if (event instanceof Event.WaitReasonsChanged change) {
      return change.reasons();
    }
    return Set.of(
        event instanceof Event.JobRejected rejected ? rejected.reason() : event.getClass());
  }
}
