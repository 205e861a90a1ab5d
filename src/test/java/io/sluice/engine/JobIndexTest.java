package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.TraceContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Through the engine, since the simulation has too few jobs to fill a bucket or grow the index. */
class JobIndexTest {
  private static final ProjectId PROJECT = new ProjectId("a");

  private final Engine engine = new Engine(EngineSettings.DEFAULTS, 0, 0);

  @Test
  void everyJobIsFoundUntilItEnds() {
    comeAndGo(IntStream.range(0, 20_000).mapToObj(i -> new JobKey(PROJECT, "j" + i)).toList());
  }

  @Test
  void idsWhoseHashesCollideAreToldApart() {
    List<JobKey> keys =
        IntStream.range(1024, 2048)
            .mapToObj(i -> Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB"))
            .map(id -> new JobKey(PROJECT, id))
            .toList();
    assertThat(keys).extracting(JobKey::hashCode).containsOnly(keys.get(0).hashCode());

    comeAndGo(keys);
  }

  @Test
  void projectsWhoseHashesCollideMayUseTheSameId() {
    List<JobKey> keys =
        Stream.of("an", "c0").map(id -> new JobKey(new ProjectId(id), "j")).toList();
    assertThat(keys.get(0)).hasSameHashCodeAs(keys.get(1));

    comeAndGo(keys);
  }

  @Test
  void aWaitingJobIsReturnedJustAsItCame() {
    var trace = new TraceContext(1, 2, 3, (byte) 1);
    var request =
        new JobRequest(
            new JobKey(PROJECT, "j"),
            new Location("EU"),
            JobKind.LEASE,
            Priority.BATCH,
            7,
            9,
            trace);
    var creator = new Principal("etl");

    engine.handle(new Command.Submit(request, JobDetails.NONE), creator);

    assertThat(engine.job(request.key()).status())
        .returns(JobState.PENDING, JobStatus::state)
        .returns(new Job(1, request, creator, 0, QueueTimeout.DEFAULTS.batch()), JobStatus::job);
  }

  private void comeAndGo(List<JobKey> keys) {
    engine.advance(0);
    for (JobKey key : keys) {
      var request = new JobRequest(key, Location.US, JobKind.LEASE, Priority.BATCH, 1, 0, null);
      engine.handle(new Command.Submit(request, JobDetails.NONE), Principal.ANONYMOUS);
    }
    List<JobKey> shuffled = new ArrayList<>(keys);
    Collections.shuffle(shuffled, new Random(1));
    for (JobKey key : shuffled) {
      assertThat(engine.job(key).status().job().key()).isEqualTo(key);
      engine.handle(new Command.Finish(key, null), Principal.ANONYMOUS);
      assertThat(engine.job(key)).isNull();
    }
  }
}
