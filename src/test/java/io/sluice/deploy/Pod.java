package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * A release's container as a plain process: its volumes are folders under {@code home}, and it
 * listens on a free port of loopback. A {@code watch} needs {@code watch.endpoint} and {@code
 * watch.tokenFile} among its values, or it would call Google.
 */
public record Pod(Manifests release, Path home, int port) {
  public Pod(Manifests release, Path home) {
    this(release, home, 0);
  }

  /** Runs the built jar. */
  public ProcessBuilder command() {
    return command(SluiceJar.command().command());
  }

  /** Mounts the volumes, and gives the command with the container's arguments and variables. */
  ProcessBuilder command(List<String> entryPoint) {
    List<String> arguments = release.arguments();
    if (arguments.get(0).equals("watch")) {
      assertThat(arguments)
          .anyMatch(argument -> argument.matches("--endpoint=http://127\\.0\\.0\\.1:\\d+/?"))
          .anyMatch(argument -> argument.startsWith("--token-file="));
    }
    release.container().get("volumeMounts").forEach(this::mount);

    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(entryPoint));
    arguments.forEach(argument -> command.command().add(localize(argument)));
    command.environment().clear();
    command.environment().putAll(environment());
    command.environment().put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + local("/tmp"));
    return command.directory(local("/").toFile());
  }

  Map<String, String> environment() {
    return release
        .container()
        .get("env")
        .valueStream()
        .collect(Collectors.toMap(variable -> variable.get("name").asString(), this::valueOf));
  }

  private String valueOf(JsonNode variable) {
    if (variable.at("/valueFrom/fieldRef/fieldPath").asString().equals("status.podIP")) {
      return "127.0.0.1";
    }
    return variable.has("value")
        ? variable.get("value").asString()
        : release.secret(variable.at("/valueFrom/secretKeyRef"));
  }

  /** Where a path of the container is on this machine. */
  Path local(String path) {
    return home.resolve("pod" + path);
  }

  private String localize(String argument) {
    String[] option = argument.replace("$$", "$").split("=", 2);
    return switch (option[0]) {
      case "--listen" -> "--listen=127.0.0.1:" + port;
      case "--advertise" ->
          argument.replace("$(POD_IP)", environment().get("POD_IP")).replace(":9470", ":" + port);
      case "--config", "--data" -> option[0] + "=" + local(option[1]);
      default -> String.join("=", option);
    };
  }

  private void mount(JsonNode mount) {
    Path folder = local(mount.get("mountPath").asString());
    folder.toFile().mkdirs();
    JsonNode volume =
        release
            .pod()
            .at("/spec/volumes")
            .valueStream()
            .filter(candidate -> candidate.get("name").equals(mount.get("name")))
            .findFirst()
            .orElseThrow();
    for (JsonNode source : volume.at("/projected/sources")) {
      boolean secret = source.has("secret");
      release
          .named(secret ? "Secret" : "ConfigMap", source.findValue("name"))
          .get("data")
          .forEachEntry((name, content) ->
              Tool.write(
                  folder.resolve(name), secret ? Manifests.decode(content) : content.asString()));
    }
  }
}
