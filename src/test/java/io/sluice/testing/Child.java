package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a test started, with its output in a file. Closing it ends it. */
public final class Child implements AutoCloseable {
  /** How long a test waits for a real process. Only a failing test waits that long. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final Path log;

  private Child(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  public static Child start(ProcessBuilder builder) {
    try {
      Path log = Files.createTempFile("sluice-test", ".log");
      return new Child(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Child start(String... command) {
    return start(new ProcessBuilder(command));
  }

  /** A loopback port that was free a moment ago, for programs that cannot pick their own. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  /** Standard output and standard error so far. */
  public String output() {
    try {
      return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the output matches, and fails at once if the process ends first. */
  public Matcher awaitOutput(Pattern pattern) {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> !process.isAlive() || pattern.matcher(output()).find());
    Matcher match = pattern.matcher(output());
    assertThat(match.find()).as("%s in:%n%s", pattern, output()).isTrue();
    return match;
  }

  public int awaitExit() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** Sends SIGTERM and returns the exit status. */
  public int terminate() {
    process.destroy();
    return awaitExit();
  }

  /** Sends a signal, such as {@code STOP}, to this process alone. */
  public void signal(String name) {
    try (Child kill = start("sh", "-c", "kill -s " + name + " " + process.pid())) {
      assertThat(kill.awaitExit()).as(kill.output()).isZero();
    }
  }

  /** Sends SIGKILL, to what it started too. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }

  @Override
  public void close() {
    kill();
    log.toFile().delete();
  }
}
