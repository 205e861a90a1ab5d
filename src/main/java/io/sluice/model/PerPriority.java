package io.sluice.model;

import java.util.function.Function;

/** One value for each priority. */
public record PerPriority<T>(T interactive, T batch) {
  public static <T> PerPriority<T> of(Function<Priority, T> value) {
    return new PerPriority<>(value.apply(Priority.INTERACTIVE), value.apply(Priority.BATCH));
  }

  public T get(Priority priority) {
    return priority == Priority.INTERACTIVE ? interactive : batch;
  }
}
