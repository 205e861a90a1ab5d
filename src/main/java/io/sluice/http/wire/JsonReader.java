package io.sluice.http.wire;

import io.sluice.model.Refusal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;

/** Reads a request body: one JSON object, with no key twice and nothing after it. */
public final class JsonReader {
  private static final int DEEPEST = 200;
  // A tree takes some 50 bytes for a token of one byte, so the size of the body is no bound on it.
  private static final int MOST_TOKENS = 1_000_000;
  private static final int LONGEST_CAUSE = 200;
  // The parts of Jackson's messages that speak to the programmer.
  private static final Pattern ADVICE =
      Pattern.compile(
          ", from `[^`]*`|:? \\(?(?:enable|consider enabling|not recognized as one|for \\w+ starting at).*");

  private static final ObjectReader TREES =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(DEEPEST)
                          .maxTokenCount(MOST_TOKENS)
                          .build())
                  .build())
          .readerFor(JsonNode.class)
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private JsonReader() {}

  public static Fields object(byte[] json) {
    try (JsonParser parser = TREES.createParser(json)) {
      if (parser.nextToken() == null) {
        return Fields.EMPTY;
      }
      JsonNode root = TREES.readValue(parser);
      if (parser.nextToken() != null) {
        throw invalid(parser.currentTokenLocation(), "more text follows the first value");
      }
      return Fields.of(root);
    } catch (UnexpectedEndOfInputException e) {
      throw invalid(e.getLocation(), "it ends too early");
    } catch (JacksonIOException _) {
      throw invalid(null, "it is not UTF-8 text");
    } catch (JacksonException e) {
      throw invalid(e.getLocation(), ADVICE.matcher(e.getOriginalMessage()).replaceFirst(""));
    }
  }

  private static Refusal invalid(@Nullable TokenStreamLocation at, String cause) {
    String where =
        at == null ? "" : " at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr());
    String brief = cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE));
    return Refusal.invalid(
        "Invalid JSON in the request body%s: %s."
            .formatted(where, brief.replaceAll("[\\p{Cc}\\p{Cs}]", "?")));
  }
}
