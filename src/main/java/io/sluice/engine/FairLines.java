package io.sluice.engine;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool's lanes, in the order of their projects' claims to the next place. */
final class FairLines {
  private static final JobClass[] CLASSES = JobClass.values();
  private static final Comparator<Lane> BY_CLAIM =
      comparing(lane -> lane.queue, ProjectQueue.NEXT_TO_RUN);

  // A line for each class, so that a closed class is passed over without visiting its projects.
  private final Map<JobClass, Heap<Lane>> lines = new EnumMap<>(JobClass.class);

  /** Call after a queue's lanes or its rank have changed. */
  void join(ProjectQueue queue) {
    for (Lane lane = queue.firstLane; lane != null; lane = lane.next) {
      Heap<Lane> line = lines.computeIfAbsent(lane.jobClass, _ -> new Heap<>(BY_CLAIM));
      lane.lineHandle = line.add(lane, queue.roughRank());
    }
  }

  /** Call before they change. */
  void leave(ProjectQueue queue) {
    for (Lane lane = queue.firstLane; lane != null; lane = lane.next) {
      requireNonNull(lines.get(lane.jobClass)).remove(lane.lineHandle);
    }
  }

  boolean hasWaiting(JobClass jobClass) {
    Heap<Lane> line = lines.get(jobClass);
    return line != null && !line.isEmpty();
  }

  /** The next job of the first project that has one in an open class. */
  @Nullable LiveJob next(boolean batchIsOpen, boolean backendIsOpen) {
    Lane first = null;
    for (JobClass jobClass : CLASSES) {
      if (jobClass.mayStart(batchIsOpen, backendIsOpen) && hasWaiting(jobClass)) {
        Lane candidate = requireNonNull(lines.get(jobClass)).first();
        if (first == null || BY_CLAIM.compare(candidate, first) < 0) {
          first = candidate;
        }
      }
    }
    return first == null ? null : first.queue.next(batchIsOpen, backendIsOpen);
  }
}
