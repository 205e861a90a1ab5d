package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Runs Google's programs so that they reach the service under test and nothing else. They inherit
 * no environment, so they find no real credentials. The service is also their metadata server and
 * their HTTPS proxy: a stray call ends there, and is refused.
 */
record Sandbox(URI service, Path home) {
  static final String TOKEN = "any-token";

  /** A process that has ended. */
  record Exit(int status, String output) {
    static Exit of(Child child) {
      try (child) {
        return new Exit(child.awaitExit(), child.output());
      }
    }

    String ok() {
      assertThat(status).as(output).isZero();
      return output;
    }

    /** The output of a failure, on one line, since bq wraps its messages. */
    String failure() {
      assertThat(status).as(output).isNotZero();
      return output.replaceAll("\\s+", " ");
    }

    JsonNode json() {
      return new Api.Answer(200, ok()).json();
    }
  }

  /** A file that {@code .ci/install-clients} has installed. */
  static Path installed(String path) {
    return Programs.requireUnder("SLUICE_TOOLS", path);
  }

  Child start(List<String> command, Map<String, String> variables) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.put("HOME", home.toString());
    environment.put("PATH", "/usr/bin:/bin");
    environment.put("LANG", "C.UTF-8");
    environment.put("NO_GCE_CHECK", "true");
    environment.put("METADATA_SERVER_DETECTION", "none");
    for (String name : List.of("GCE_METADATA_HOST", "GCE_METADATA_ROOT", "GCE_METADATA_IP")) {
      environment.put(name, service.getAuthority());
    }
    environment.put("HTTPS_PROXY", service.toString());
    environment.put("NO_PROXY", "127.0.0.1,localhost");
    environment.putAll(variables);
    return Child.start(builder);
  }

  Path write(String name, String text) {
    try {
      Path file = home.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies one of this package's resources into the home folder. */
  Path copy(String resource) {
    try (InputStream bytes = Sandbox.class.getResourceAsStream(resource)) {
      return write(resource, new String(bytes.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
