package io.sluice.faults;

import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The command for a service that will live for seconds. */
final class ShortLived {
  private ShortLived() {}

  /** Its temporary files are in {@code home/tmp}, since a killed process cannot remove them. */
  static ProcessBuilder serve(Path home, String configuration) throws IOException {
    ProcessBuilder serve = SluiceJar.serveCommand(home, configuration, 0);
    Path temporary = Files.createDirectories(home.resolve("tmp"));
    serve.command().addAll(1, List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary));
    return serve;
  }
}
