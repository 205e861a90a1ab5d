package io.sluice.threads;

import java.util.concurrent.ThreadFactory;
import java.util.function.BiFunction;

/** Threads that never keep the process alive. */
public final class Daemons {
  private Daemons() {}

  public static ThreadFactory named(String name) {
    return named(name, Thread::new);
  }

  public static ThreadFactory named(String name, BiFunction<Runnable, String, Thread> maker) {
    return work -> {
      Thread thread = maker.apply(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = named(name).newThread(work);
    thread.start();
    return thread;
  }
}
