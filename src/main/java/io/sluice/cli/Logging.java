package io.sluice.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.temporal.ChronoUnit;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sends each log record to standard error as one line. Libraries are heard from warnings up. */
final class Logging extends Formatter {
  /** How much Sluice itself logs. */
  enum Verbosity {
    ERROR,
    WARNING,
    INFO,
    DEBUG;

    private Level level() {
      return switch (this) {
        case ERROR -> Level.SEVERE;
        case WARNING -> Level.WARNING;
        case INFO -> Level.INFO;
        case DEBUG -> Level.FINE;
      };
    }

    private static Verbosity of(Level level) {
      return Stream.of(values())
          .filter(verbosity -> verbosity.level().intValue() <= level.intValue())
          .findFirst()
          .orElse(DEBUG);
    }
  }

  // The log manager forgets the level of a logger that nothing else holds.
  private static final Logger SLUICE = Logger.getLogger("io.sluice");
  private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}+");

  private final boolean stackTraces;

  Logging(boolean stackTraces) {
    this.stackTraces = stackTraces;
  }

  static void start(Verbosity verbosity) {
    LogManager.getLogManager().reset();
    Handler handler = new ConsoleHandler();
    handler.setLevel(Level.ALL);
    handler.setFormatter(new Logging(verbosity == Verbosity.DEBUG));
    Logger root = Logger.getLogger("");
    root.addHandler(handler);
    root.setLevel(verbosity == Verbosity.ERROR ? Level.SEVERE : Level.WARNING);
    SLUICE.setLevel(verbosity.level());
  }

  @Override
  public String format(LogRecord record) {
    Throwable thrown = record.getThrown();
    String message = formatMessage(record) + (thrown == null ? "" : ": " + thrown);
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    out.printf(
        "%s %s %s: %s%n",
        record.getInstant().truncatedTo(ChronoUnit.MILLIS),
        Verbosity.of(record.getLevel()),
        record.getLoggerName(),
        CONTROLS.matcher(message).replaceAll(" "));
    if (thrown != null && stackTraces) {
      thrown.printStackTrace(out);
    }
    return text.toString();
  }
}
