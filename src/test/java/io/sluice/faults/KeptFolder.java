package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A data folder as some version left it when it was killed, with that version's last answers. */
public record KeptFolder(int format) {
  private static final Path ALL = Path.of("src/test/resources/io/sluice/faults/kept");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** One request, and its answer. */
  record Exchange(String method, String path, String body, JsonNode answer) {}

  /** {@code killedAt} is the time at which the folder must be opened, before anything expires. */
  record Answers(long killedAt, List<Exchange> exchanges) {}

  static List<KeptFolder> all() throws IOException {
    try (Stream<Path> files = Files.list(ALL)) {
      return files
          .map(file -> file.getFileName().toString().replaceAll("\\D", ""))
          .distinct()
          .map(format -> new KeptFolder(Integer.parseInt(format)))
          .toList();
    }
  }

  public Path archive() {
    return ALL.resolve("format-" + format + ".zip");
  }

  Answers answers() throws IOException {
    return JSON.readValue(answersFile().toFile(), Answers.class);
  }

  void unpackInto(Path data) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(archive()))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = data.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }

  void write(Path data, Answers answers) throws IOException {
    Files.createDirectories(ALL);
    try (Stream<Path> files = Files.walk(data);
        ZipOutputStream zip =
            new ZipOutputStream(Files.newOutputStream(archive(), StandardOpenOption.CREATE_NEW))) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(each -> !each.endsWith("ballast"))
              .sorted()
              .toList()) {
        assertThat(
                Files.readString(file, StandardCharsets.ISO_8859_1)
                    .contains(data.getParent().getFileName().toString()))
            .as("%s names the place where it was made", file)
            .isFalse();
        zip.putNextEntry(new ZipEntry(data.relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
    StringJoiner text =
        new StringJoiner(
            ",\n", "{\"killedAt\": " + answers.killedAt + ", \"exchanges\": [\n", "\n]}\n");
    for (Exchange exchange : answers.exchanges) {
      text.add(JSON.writeValueAsString(exchange));
    }
    Files.writeString(answersFile(), text.toString());
  }

  private Path answersFile() {
    return ALL.resolve("format-" + format + ".json");
  }
}
