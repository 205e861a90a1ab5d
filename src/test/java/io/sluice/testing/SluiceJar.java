package io.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The built jar, serving in a process of its own. */
public record SluiceJar(Child child, URI url) implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("listening on (https?://\\S+)\\R");

  /** The command line that runs the jar with these arguments. */
  public static ProcessBuilder command(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-jar", Path.of("target/sluice.jar").toAbsolutePath().toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Serves from a data folder under {@code home}, with that configuration, on a free port. */
  public static SluiceJar serve(Path home, String configuration) {
    return start(serveCommand(home, configuration, 0));
  }

  public static ProcessBuilder serveCommand(Path home, String configuration, int port) {
    try {
      Path file = Files.writeString(home.resolve("sluice.yaml"), configuration);
      return command(
          "serve",
          "--config=" + file,
          "--data=" + home.resolve("data"),
          "--listen=127.0.0.1:" + port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts {@code serve} or {@code demo}, and waits until it has printed its address. */
  public static SluiceJar start(ProcessBuilder command) {
    Child child = Child.start(command);
    try {
      return new SluiceJar(child, URI.create(child.awaitOutput(LISTENING).group(1)));
    } catch (RuntimeException | AssertionError e) {
      child.close();
      throw e;
    }
  }

  public Api api() {
    return new Api(url);
  }

  @Override
  public void close() {
    child.close();
  }
}
