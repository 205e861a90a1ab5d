package io.sluice.client;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's command, on this process's standard streams, with the processes that it starts. */
final class ProcessTree implements AutoCloseable {
  /** The command could not be started. Its status is the one that a shell would give. */
  static final class NotStarted extends Exception {
    private static final Pattern ERRNO = Pattern.compile("error(?:=|: )(\\d+),? \\(?([^)]*)");
    private static final String ENOENT = "2";

    private final int status;

    private NotStarted(int status, String message) {
      super(message);
      this.status = status;
    }

    // The JDK gives the error's number only inside its message.
    static NotStarted of(String program, IOException failure) {
      String detail = String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure));
      Matcher errno = ERRNO.matcher(detail);
      boolean known = errno.find();
      return new NotStarted(
          known && errno.group(1).equals(ENOENT) ? 127 : 126,
          "Cannot run %s: %s.".formatted(Refusal.quote(program), known ? errno.group(2) : detail));
    }

    int status() {
      return status;
    }
  }

  private final Process root;
  private final Sentinel sentinel;

  /** Those that were asked to end. They are remembered, since an orphan is nobody's descendant. */
  private final Set<ProcessHandle> doomed = new LinkedHashSet<>();

  private ProcessTree(Process root) {
    this.root = root;
    this.sentinel = new Sentinel(root.pid());
  }

  static ProcessTree start(List<String> command, Map<String, String> variables) throws NotStarted {
    try {
      ProcessBuilder builder = new ProcessBuilder(RawArguments.restore(command)).inheritIO();
      builder.environment().putAll(variables);
      return new ProcessTree(builder.start());
    } catch (IOException e) {
      throw NotStarted.of(command.get(0), e);
    }
  }

  boolean endsWithin(Duration time) throws InterruptedException {
    return root.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Gives the command a signal that this process received, unless it has received it too. */
  void passOn(Signal signal) throws InterruptedException {
    root.descendants().forEach(doomed::add);
    if (sentinel.commandAlsoGot(signal) || !root.isAlive()) {
      return;
    }
    try {
      // The JDK can send only SIGTERM and SIGKILL.
      Shell.script("kill -s \"$1\" \"$2\"", signal.name(), Long.toString(root.pid()))
          .start()
          .waitFor();
    } catch (IOException noShell) {
      root.destroy();
    }
  }

  /**
   * Ends the command and its descendants if it still runs, and what a signal has left of them if it
   * does not. What a command leaves in the background of its own accord is not touched.
   *
   * @return the command's exit status
   */
  int stop(Duration grace) throws InterruptedException {
    if (root.isAlive()) {
      doomed.add(root.toHandle());
    }
    Deadline kill = Deadline.in(grace);
    if (anySurvives()) {
      doomed.forEach(ProcessHandle::destroy);
      while (anySurvives() && !kill.hasPassed()) {
        Thread.sleep(kill.left(Pace.TICK).toMillis());
      }
      doomed.forEach(ProcessHandle::destroyForcibly);
    }
    return root.waitFor();
  }

  private boolean anySurvives() {
    doomed.removeIf(process -> !process.isAlive() || ProcStat.isZombie(process.pid()));
    Set<ProcessHandle> seen = new HashSet<>();
    for (ProcessHandle process : List.copyOf(doomed)) {
      if (seen.add(process)) {
        List<ProcessHandle> descendants = process.descendants().toList();
        seen.addAll(descendants);
        doomed.addAll(descendants);
      }
    }
    return !doomed.isEmpty();
  }

  @Override
  public void close() {
    sentinel.dismiss();
  }
}
