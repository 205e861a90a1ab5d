package io.sluice.watch.google;

import java.util.function.Consumer;

/** Carries calls to Google, without blocking. */
public interface Transport {
  /** Exactly one of the two is told later, on the thread that sends. */
  <T> void send(Call<T> call, Consumer<Call.Page<T>> answered, Consumer<Failure> failed);
}
