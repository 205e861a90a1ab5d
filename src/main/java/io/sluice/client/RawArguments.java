package io.sluice.client;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps the command's arguments byte for byte. The JVM decodes its own by the locale, and under
 * cron or in a container that turns each byte of "é" into a question mark.
 */
final class RawArguments {
  private static final char UNDECODABLE = '\uFFFD';
  private static final Path COMMAND_LINE = Path.of("/proc/self/cmdline");
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\p{ASCII}]+");

  private RawArguments() {}

  /** A command line that runs {@code command}, the last of this process's arguments, as typed. */
  static List<String> restore(List<String> command) throws IOException {
    if (String.join("", command).indexOf(UNDECODABLE) < 0) {
      return command;
    }
    if (!Files.exists(COMMAND_LINE)) {
      throw new IOException("an argument is not text in this locale; set LC_ALL to a UTF-8 one");
    }
    // Latin-1 maps each byte to one character. Each argument ends with a NUL.
    List<String> all =
        List.of(Files.readString(COMMAND_LINE, StandardCharsets.ISO_8859_1).split("\0", -1));
    return Shell.commandFor(
        all.subList(all.size() - 1 - command.size(), all.size() - 1).stream()
            .map(RawArguments::asciiWord)
            .collect(Collectors.joining(" ", "exec ", "")));
  }

  /** One shell word, written in ASCII, that stands for exactly these bytes. */
  private static String asciiWord(String bytes) {
    return NOT_ASCII
        .matcher("'" + bytes.replace("'", "'\\''") + "'")
        .replaceAll(
            run -> Matcher.quoteReplacement("'\"$(printf '" + octal(run.group()) + "')\"'"));
  }

  private static String octal(String bytes) {
    return bytes
        .chars()
        .mapToObj(b -> "\\" + Integer.toOctalString(b))
        .collect(Collectors.joining());
  }
}
