package io.sluice.watch.google;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A token that something else keeps fresh. The file is read for every call. */
public record TokenFile(Path file) implements Credentials {
  private static final int LARGEST = 16 * 1024;
  private static final Pattern CONTENT =
      Pattern.compile("\uFEFF?\\s*(?:(?i)Bearer +)?([\\x21-\\x7E]+)\\s*");

  /**
   * Reads the file once, so that a mistake shows at start-up.
   *
   * @throws Refusal if it holds no token
   */
  public static TokenFile open(Path file) {
    TokenFile tokens = new TokenFile(file);
    try {
      tokens.read();
    } catch (IOException e) {
      throw Refusal.invalid(String.valueOf(e.getMessage()));
    }
    return tokens;
  }

  @Override
  public Map<String, List<String>> headers(URI target) throws IOException {
    return Map.of("Authorization", List.of("Bearer " + read()));
  }

  @Override
  public void rejected() {}

  private String read() throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException("The token file %s is missing or cannot be read.".formatted(file));
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      Matcher token = CONTENT.matcher(new String(bytes, StandardCharsets.UTF_8));
      if (bytes.length > LARGEST || !token.matches()) {
        throw new IOException(
            "The token file %s must hold one access token, as plain text, and nothing else. For a service account's key, set GOOGLE_APPLICATION_CREDENTIALS instead."
                .formatted(file));
      }
      return token.group(1);
    }
  }
}
