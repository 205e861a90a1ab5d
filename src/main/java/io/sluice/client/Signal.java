package io.sluice.client;

import io.sluice.model.Refusal;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** The signals that ask a process to end. */
public enum Signal {
  HUP(1),
  INT(2),
  TERM(15);

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  /**
   * Calls the handler, on a thread of its own, instead of ending the JVM. A signal that the parent
   * set to be ignored, as {@code nohup} does, stays ignored.
   */
  public static void trapAll(Consumer<Signal> handler) {
    // A shutdown hook can neither tell the signals apart nor let the program go on. The JDK keeps
    // sun.misc.Signal for that, but naming it draws a compiler warning that cannot be suppressed.
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      for (Signal signal : values()) {
        Object listener =
            Proxy.newProxyInstance(
                Signal.class.getClassLoader(),
                new Class<?>[] {handlerType},
                (proxy, handle, arguments) -> {
                  handler.accept(signal);
                  return null;
                });
        signalType
            .getMethod("handle", signalType, handlerType)
            .invoke(
                null, signalType.getConstructor(String.class).newInstance(signal.name()), listener);
      }
    } catch (ReflectiveOperationException e) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "This JVM cannot handle signals: start it without -Xrs, and with the module jdk.unsupported.");
    }
  }

  /** The exit status of a process that this signal ended. */
  int exitStatus() {
    return 128 + number;
  }
}
