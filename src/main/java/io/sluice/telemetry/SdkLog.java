package io.sluice.telemetry;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes over the SDK's log, which would print a stack trace for each export that fails. */
final class SdkLog extends Handler {
  private static final Duration QUIET = Duration.ofMinutes(5);
  private static final int MOST_LINES = 4;
  private static final int LONGEST_LINE = 400;
  private static final System.Logger LOG = System.getLogger(SdkLog.class.getName());

  // Held here, or the logger and its settings could be collected.
  private static final Logger SDK = Logger.getLogger("io.opentelemetry");

  private final Set<String> said = new HashSet<>();
  private Instant quietUntil = Instant.MIN;

  static SdkLog install() {
    SdkLog log = new SdkLog();
    SDK.setUseParentHandlers(false);
    // An earlier export may still be closing, and its handler would say everything twice.
    List.of(SDK.getHandlers()).forEach(SDK::removeHandler);
    SDK.addHandler(log);
    return log;
  }

  /** A message and its deepest cause, on one short line. */
  static String describe(@Nullable String message, @Nullable Throwable cause) {
    Throwable deepest = cause;
    while (deepest != null && deepest.getCause() != null) {
      deepest = deepest.getCause();
    }
    String line = (deepest == null ? message + "" : message + " (" + deepest + ")");
    return line.substring(0, Math.min(line.length(), LONGEST_LINE)).replaceAll("\\p{Cntrl}", " ");
  }

  /** Logs a few different problems, so that a passing one does not hide a lasting one. */
  @Override
  public synchronized void publish(LogRecord entry) {
    if (entry.getLevel().intValue() < Level.WARNING.intValue()) {
      return;
    }
    if (!entry.getInstant().isBefore(quietUntil)) {
      quietUntil = entry.getInstant().plus(QUIET);
      said.clear();
    }
    String line = describe(entry.getMessage(), entry.getThrown());
    // The same problem comes with ever different counts of metrics and spans.
    if (said.size() < MOST_LINES && said.add(line.replaceAll("\\d", ""))) {
      LOG.log(System.Logger.Level.WARNING, "OTLP: " + line);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    SDK.removeHandler(this);
  }
}
