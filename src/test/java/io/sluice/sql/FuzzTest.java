package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Checks;
import io.sluice.model.JobError;
import io.sluice.model.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Mutates valid statements. Each must then be refused cleanly, or be SQL that DuckDB can plan. */
class FuzzTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 10_000);
  private static final Pattern PIECE = Pattern.compile("'[^']*'|\\w+|\\S");
  private static final List<String> ODD =
      List.of(
          "'", "\"", "`", "\\", "/*", "\0", "\uD800", "😀", "1e", "0x", ".", "@", "?", "r'", "'''",
          "<", ">", "NULL", "[]", "()");

  private final Random random = new Random(SEED);

  @Test
  void aQueryIsTranslatedOrRefused() throws Exception {
    List<String> corpus = AnswersTest.cases().stream().map(AnswersTest.Case::query).toList();
    Set<String> accepted = fuzz(corpus, text -> Translator.translate(text, Warehouse.context()));

    assertThat(accepted.stream().limit(ROUNDS / 20))
        .allSatisfy(text -> assertThat(Warehouse.answer(text)).as(text).doesNotStartWith("broken"));
  }

  @Test
  void adminDdlIsParsedOrRefused() {
    List<String> corpus =
        List.of(
            "CREATE RESERVATION IF NOT EXISTS a.US.r OPTIONS (slot_capacity = 1, edition = 'STANDARD', labels = [('a', 'b')]);",
            "ALTER RESERVATION a.US.r SET OPTIONS (ignore_idle_slots = TRUE, target_job_concurrency = NULL)",
            "CREATE ASSIGNMENT a.US.r.x OPTIONS (assignee = 'folders/1', job_type = 'QUERY'); DROP ASSIGNMENT a.US.r.x",
            "ALTER PROJECT p SET OPTIONS (`region-us.default_batch_query_queue_timeout_ms` = -1)");

    fuzz(
        corpus,
        text -> {
          boolean matches = AdminDdl.matches(text);
          assertThat(AdminDdlTest.parse(text)).isNotEmpty();
          assertThat(matches).isTrue();
        });
  }

  private Set<String> fuzz(List<String> corpus, Consumer<String> parser) {
    List<List<String>> pieces =
        corpus.stream()
            .map(text ->
                PIECE
                    .matcher(text)
                    .results()
                    .map(piece ->
                        text.substring(piece.start(), piece.end())
                            + (text.startsWith(" ", piece.end())
                                    || text.startsWith("\n", piece.end())
                                ? " "
                                : ""))
                    .toList())
            .toList();
    Set<String> accepted = new LinkedHashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      String text = mutate(pieces);
      try {
        parser.accept(text);
        accepted.add(text);
      } catch (Refusal refusal) {
        assertThat(refusal.kind())
            .as(text)
            .isIn(Refusal.Kind.INVALID_QUERY, Refusal.Kind.NOT_FOUND);
        assertThat(refusal.getMessage()).as(text).matches("(?s).+ at \\[\\d+:\\d+]");
        Checks.storable("message", refusal.getMessage(), JobError.LONGEST_MESSAGE);
      } catch (RuntimeException e) {
        throw new AssertionError("Seed " + SEED + ": " + text, e);
      }
    }
    assertThat(accepted).isNotEmpty();
    return accepted;
  }

  private String mutate(List<List<String>> corpus) {
    List<String> pieces = new ArrayList<>(pick(corpus));
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(pieces.size());
      switch (random.nextInt(6)) {
        case 0 -> pieces.set(at, "");
        case 1 -> pieces.add(at, pick(ODD));
        case 2 -> pieces.set(at, pick(ODD) + " ");
        case 3 -> pieces.set(at, pick(pieces));
        case 4 -> pieces.subList(at + 1, pieces.size()).clear();
        default -> pieces.set(at, pick(pick(corpus)));
      }
    }
    return String.join("", pieces);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
