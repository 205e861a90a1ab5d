package io.sluice.cli.config;

import io.sluice.model.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A configuration file, and the environment that its variables come from. */
record Source(Path file, Map<String, String> environment) {
  private static final int LARGEST_BYTES = 3_000_000;
  private static final int MOST_ALIASES = 10_000;
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*)})?");

  Value read() {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(in.readNBytes(LARGEST_BYTES + 1));
    } catch (NoSuchFileException e) {
      throw unreadable("there is no such file");
    } catch (AccessDeniedException e) {
      throw unreadable("permission is denied");
    } catch (IOException e) {
      throw unreadable(String.valueOf(e.getMessage()));
    }
  }

  /** Composes nodes and constructs no objects: each keeps its line, and a scalar stays its text. */
  Value parse(byte[] content) {
    if (content.length > LARGEST_BYTES) {
      throw unreadable("it is larger than 3 MB");
    }
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MOST_ALIASES);
    try {
      Node root = new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(content)));
      return new Value(this, "", 1, root);
    } catch (MarkedYAMLException e) {
      throw new Misconfiguration(place(line(e.getProblemMark())), notYaml(e) + hint(e, content));
    } catch (YAMLException e) {
      throw unreadable(
          e.getCause() instanceof CharacterCodingException
              ? "it is not UTF-8 text"
              : String.valueOf(e.getMessage()));
    }
  }

  private static String notYaml(MarkedYAMLException e) {
    String context =
        e.getContext() == null || e.getContextMark() == null
            ? ""
            : " (%s, from line %s)".formatted(e.getContext(), line(e.getContextMark()));
    return ("This is not valid YAML: " + e.getProblem() + context + ".").replaceAll("\\s+", " ");
  }

  /** Names two causes that the parser's own words would hide. */
  private static String hint(MarkedYAMLException e, byte[] content) {
    if (e.getProblem().endsWith("but got {")) {
      return " Inside [ ] or { }, put \"${NAME}\" in quotes.";
    }
    String text = new String(content, StandardCharsets.UTF_8);
    int noBreakSpace = text.indexOf('\u00A0');
    return noBreakSpace < 0
        ? ""
        : " Line %s has a no-break space, which YAML does not read as a space."
            .formatted(text.substring(0, noBreakSpace + 1).lines().count());
  }

  private Misconfiguration unreadable(String why) {
    return new Misconfiguration(file.toString(), "Cannot read the configuration: " + why + ".");
  }

  static int line(Mark mark) {
    return mark.getLine() + 1;
  }

  String place(int line) {
    return file + ", line " + line;
  }

  /** Replaces each {@code ${NAME}}, after parsing and only once, so its text is never syntax. */
  String expand(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(use ->
            Matcher.quoteReplacement(use.group().equals("$${") ? "${" : variable(use.group(1))));
  }

  private String variable(@Nullable String name) {
    if (name == null) {
      throw Refusal.invalid("Write a variable as ${NAME}, and a literal ${ as $${.");
    }
    String value = environment.get(name);
    if (value == null) {
      throw Refusal.invalid("The environment variable " + name + " is not set.");
    }
    return value;
  }

  /** A path that means the same from whichever folder the service is started. */
  Path resolve(String path) {
    return path.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), path.substring(2))
        : file.toAbsolutePath().resolveSibling(path);
  }
}
