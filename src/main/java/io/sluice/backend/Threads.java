package io.sluice.backend;

import java.util.concurrent.ThreadFactory;
import java.util.function.BiFunction;

/** Threads that never keep the process alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory daemons(String name) {
    return daemons(name, Thread::new);
  }

  public static ThreadFactory daemons(String name, BiFunction<Runnable, String, Thread> maker) {
    return work -> {
      Thread thread = maker.apply(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
