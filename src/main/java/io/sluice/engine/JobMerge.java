package io.sluice.engine;

import static java.util.Comparator.comparingLong;

import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks several queues in the order of submission, at the cost of a search in each and no more. */
final class JobMerge {
  private record Cursor(JobList list, int index) {
    LiveJob job() {
      return list.get(index);
    }
  }

  private final int direction;
  private final PriorityQueue<Cursor> cursors;

  private JobMerge(int direction) {
    this.direction = direction;
    cursors = new PriorityQueue<>(comparingLong(cursor -> direction * cursor.job().sequence));
  }

  /** Oldest first, from the first job that is not too early. */
  static Stream<LiveJob> forward(Stream<JobList> lists, Predicate<LiveJob> tooEarly) {
    JobMerge merge = new JobMerge(1);
    lists.forEach(list -> merge.offer(list, list.countWhile(tooEarly)));
    return merge.jobs();
  }

  /** Newest first, from the last job that is early enough. */
  static Stream<LiveJob> backward(Stream<JobList> lists, Predicate<LiveJob> earlyEnough) {
    JobMerge merge = new JobMerge(-1);
    lists.forEach(list -> merge.offer(list, list.countWhile(earlyEnough) - 1));
    return merge.jobs();
  }

  private Stream<LiveJob> jobs() {
    return Stream.iterate(cursors.poll(), Objects::nonNull, this::after).map(Cursor::job);
  }

  private @Nullable Cursor after(Cursor cursor) {
    offer(cursor.list, cursor.index + direction);
    return cursors.poll();
  }

  private void offer(JobList list, int index) {
    if (index >= 0 && index < list.size()) {
      cursors.add(new Cursor(list, index));
    }
  }
}
