package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A pool's waiting projects, in the order of their claim to the next place. */
final class FairLines {
  // A line for each class, so that a closed class is passed over without visiting its projects.
  private final Map<JobClass, TreeSet<ProjectQueue>> lines = new EnumMap<>(JobClass.class);

  private static final JobClass[] CLASSES = JobClass.values();

  /** Call after a queue's lanes or its rank have changed. */
  void join(ProjectQueue queue) {
    for (Lane lane : queue.lanes) {
      lines
          .computeIfAbsent(lane.jobClass, unused -> new TreeSet<>(ProjectQueue.NEXT_TO_RUN))
          .add(queue);
    }
  }

  /** Call before they change. */
  void leave(ProjectQueue queue) {
    for (Lane lane : queue.lanes) {
      TreeSet<ProjectQueue> line = requireNonNull(lines.get(lane.jobClass));
      // The first leaves at every start, and taking it needs no comparisons.
      if (!line.isEmpty() && line.first() == queue) {
        line.pollFirst();
      } else {
        line.remove(queue);
      }
    }
  }

  boolean hasWaiting(JobClass jobClass) {
    TreeSet<ProjectQueue> line = lines.get(jobClass);
    return line != null && !line.isEmpty();
  }

  /** The next job of the first project that has one in an open class. */
  @Nullable LiveJob next(boolean batchIsOpen, boolean backendIsOpen) {
    ProjectQueue first = null;
    for (JobClass jobClass : CLASSES) {
      if (jobClass.mayStart(batchIsOpen, backendIsOpen) && hasWaiting(jobClass)) {
        ProjectQueue candidate = requireNonNull(lines.get(jobClass)).first();
        if (first == null || ProjectQueue.NEXT_TO_RUN.compare(candidate, first) < 0) {
          first = candidate;
        }
      }
    }
    return first == null ? null : first.next(batchIsOpen, backendIsOpen);
  }
}
