package io.sluice.backend.jdbc;

import static java.util.Comparator.comparingInt;

import io.sluice.backend.BackendSettings;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the password and the URL out of messages, where drivers like to quote them. */
final class Secrets {
  private static final List<Pattern> IN_URL =
      Stream.of(
              "[?&;:,(][\\w.-]*(?:password|passwd|pwd|secret|token|credentials?)\\w*=([^&]+)",
              "[?&;:,(][\\w.-]*(?:password|passwd|pwd|secret|token|credentials?)\\w*=([^&;]+)",
              "//[^/:@]*:([^?]+)@",
              "^[^/@]*/([^/@]+)@")
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  private final List<String> longestFirst;

  Secrets(BackendSettings.Jdbc settings) {
    Stream<String> inUrl =
        IN_URL.stream()
            .flatMap(pattern -> pattern.matcher(settings.url()).results())
            .map(match -> match.group(1))
            .flatMap(secret -> Stream.of(secret, decoded(secret)));
    longestFirst =
        Stream.of(Stream.of(settings.url()), Stream.ofNullable(settings.password()), inUrl)
            .flatMap(Function.identity())
            .sorted(comparingInt(String::length).reversed())
            .toList();
  }

  /** The error's message, fit for a client or a log. */
  String messageOf(Exception error) {
    String message = Objects.requireNonNullElse(error.getMessage(), error.getClass().getName());
    for (String secret : longestFirst) {
      message = message.replace(secret, "[hidden]");
    }
    return message;
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }
}
