package io.sluice.bench;

import io.sluice.engine.Engine;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import java.lang.management.ManagementFactory;
import java.util.UUID;

/**
 * The heap that the engine holds for a million pending jobs in 10,000 projects: {@code mvn -Pbench
 * verify -Dbench=EngineMemory}. Ids have 36 characters, like those that Google's clients make.
 */
public final class EngineMemory {
  private static final int JOBS = 1_000_000;
  private static final int PROJECTS = 10_000;

  private EngineMemory() {}

  public static void main(String[] args) {
    long before = heapInUse();
    Engine engine = EngineCycleOfSluice.withOnePool(JOBS);
    for (int job = 0; job < EngineCycle.LIMIT + JOBS; job++) {
      var key = new JobKey(new ProjectId("project-" + job % PROJECTS), new UUID(0, job).toString());
      engine.handle(
          EngineCycleOfSluice.submission(key, new Location("US"), JobKind.LEASE),
          Principal.ANONYMOUS);
    }
    long bytes = heapInUse() - before;
    int pending = engine.pools().get(0).load().interactive().pending();
    System.out.printf(
        "%,d pending jobs in %,d projects hold %,d MB: %d bytes a job%n",
        pending, PROJECTS, bytes / 1_000_000, bytes / pending);
  }

  private static long heapInUse() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
