package io.sluice.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import io.sluice.model.Refusal;
import java.util.Base64;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The page that {@code pageSize} and {@code pageToken} ask for. A token holds the key of the last
 * item given, so items that come and go between pages make no other item repeat or go missing.
 *
 * @param after empty for the first page
 */
public record Paging(int size, String after) {
  private static final int LARGEST = 1_000;
  private static final String MARK = "after:";

  /** A larger page than is allowed becomes the largest, as in Google's APIs. */
  public static Paging of(Query query) {
    return of(query, "pageSize");
  }

  /** For an API that has another name for {@code pageSize}. */
  public static Paging of(Query query, String sizeName) {
    long size = query.count(sizeName, Integer.MAX_VALUE);
    return new Paging(
        size == 0 ? LARGEST : (int) Math.min(size, LARGEST),
        query.text("pageToken").map(Paging::keyIn).orElse(""));
  }

  /** The token of the page that follows the item with this key. */
  public static String tokenAfter(String key) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString((MARK + key).getBytes(UTF_8));
  }

  /** The token for a key that is made of numbers, none of them negative. */
  public static String tokenAfter(long... key) {
    return tokenAfter(LongStream.of(key).mapToObj(Long::toString).collect(Collectors.joining(",")));
  }

  /** The {@code count} numbers in such a token. */
  public static long[] numbersIn(String token, int count) {
    return numbers(keyIn(token), count);
  }

  private static long[] numbers(String key, int count) {
    if (!key.matches("\\d{1,18}(,\\d{1,18}){%s}".formatted(count - 1))) {
      throw foreignToken();
    }
    return Stream.of(key.split(",", -1)).mapToLong(Long::parseLong).toArray();
  }

  /** For a list whose keys are positive numbers; 0 for its first page. */
  public long afterNumber() {
    return after.isEmpty() ? 0 : numbers(after, 1)[0];
  }

  /** Of a whole list, the items from this page on, in the order of their keys. */
  public <T> List<T> remaining(List<T> all, Function<T, String> key) {
    return all.stream()
        .filter(item -> key.apply(item).compareTo(after) > 0)
        .sorted(comparing(key))
        .toList();
  }

  /**
   * Writes this page as the array {@code name}.
   *
   * @param remaining its items and, if another page follows, at least one more
   */
  public <T> Reply reply(
      String name, List<T> remaining, Function<T, String> key, BiConsumer<JsonWriter, T> fields) {
    return Reply.json(out -> {
      out.objects(name, remaining.subList(0, Math.min(size, remaining.size())), fields);
      if (remaining.size() > size) {
        out.text("nextPageToken", tokenAfter(key.apply(remaining.get(size - 1))));
      }
    });
  }

  private static String keyIn(String token) {
    String decoded;
    try {
      decoded = new String(Base64.getUrlDecoder().decode(token), UTF_8);
    } catch (IllegalArgumentException e) {
      throw foreignToken();
    }
    if (!decoded.startsWith(MARK)) {
      throw foreignToken();
    }
    return decoded.substring(MARK.length());
  }

  private static Refusal foreignToken() {
    return Refusal.invalid("Invalid pageToken: pass the nextPageToken of the previous page.");
  }
}
