package io.sluice.views;

import io.sluice.store.SlotSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The values that one setting has had, as SQL. Together they cover all time. */
final class Eras {
  private record Era(long since, long until, int value) {}

  private final List<Era> eras = new ArrayList<>();

  /**
   * @param present the value if the log is empty
   */
  Eras(List<SlotSettings> log, ToIntFunction<SlotSettings> setting, int present) {
    long since = 0;
    int value = log.isEmpty() ? present : setting.applyAsInt(log.get(0));
    for (SlotSettings change : log) {
      if (setting.applyAsInt(change) != value) {
        eras.add(new Era(since, change.since(), value));
        since = change.since();
        value = setting.applyAsInt(change);
      }
    }
    eras.add(new Era(since, Long.MAX_VALUE, value));
  }

  /** The value at a time, which is SQL for milliseconds. The last value for NULL. */
  String at(String time) {
    int last = eras.size() - 1;
    return eras.subList(0, last).stream()
        .map(era -> "WHEN %s < %s THEN %s ".formatted(time, era.until, era.value))
        .collect(
            Collectors.joining(
                "",
                "(CASE WHEN false THEN NULL ",
                "ELSE " + eras.get(last).value + " END)::BIGINT"));
  }

  /** Rows of the start, the end and the value, to follow VALUES. */
  String rows() {
    return eras.stream()
        .map(era ->
            "(%s::BIGINT, %s::BIGINT, %s::BIGINT)".formatted(era.since, era.until, era.value))
        .collect(Collectors.joining(", "));
  }
}
