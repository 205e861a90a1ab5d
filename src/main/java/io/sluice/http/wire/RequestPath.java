package io.sluice.http.wire;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.sluice.model.Refusal;
import java.util.Arrays;
import java.util.List;

/** A request's path, and its segments with their escapes undone. A final slash makes no segment. */
public record RequestPath(String text, List<String> segments) {
  @SuppressWarnings("StringSplitter") // Dropping the empty strings at the end is the intent.
  public static RequestPath parse(String text) {
    String[] segments = text.split("/");
    if (text.indexOf('%') >= 0) {
      try {
        Arrays.setAll(segments, i -> new QueryStringDecoder(segments[i]).path());
      } catch (IllegalArgumentException e) {
        throw badEscape("path", text);
      }
    }
    return new RequestPath(text, Arrays.asList(segments));
  }

  static Refusal badEscape(String part, String text) {
    return Refusal.invalid(
        "Invalid percent-escape in the %s %s: two hexadecimal digits must follow each %%."
            .formatted(part, Refusal.quote(text)));
  }
}
