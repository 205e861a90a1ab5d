package io.sluice.sql.syntax;

import io.sluice.model.Refusal;
import io.sluice.sql.syntax.Token.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The parsers' cursor. It never goes back, and it counts how deeply the text nests. */
public final class Tokens {
  private static final Set<String> AFTER_QUERY =
      Set.of(")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT");

  private final List<Token> tokens = new ArrayList<>();
  private final Map<Integer, Integer> closers = new HashMap<>();
  private int next;
  private int depth;

  public Tokens(String text) {
    if (text.length() > Limits.TEXT_BYTES
        || text.getBytes(StandardCharsets.UTF_8).length > Limits.TEXT_BYTES) {
      throw new Mistake("The query is too large: the limit is 1 MB of text");
    }
    Lexer lexer = new Lexer(text);
    Deque<Integer> open = new ArrayDeque<>();
    Token token;
    do {
      token = lexer.next();
      if (token.isNameOrKeyword() && token.text().length() > Limits.NAME_LENGTH) {
        throw new Mistake(
            token.start(),
            "A name is too long: the limit is " + Limits.NAME_LENGTH + " characters");
      }
      if (token.is("(")) {
        open.push(tokens.size());
        requireShallow(open.size(), token);
      } else if (token.is(")") && !open.isEmpty()) {
        closers.put(open.pop(), tokens.size());
      }
      tokens.add(token);
    } while (token.kind() != Kind.END);
  }

  public Token peek() {
    return peek(0);
  }

  public Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  public int offset() {
    return peek().start();
  }

  Token take() {
    Token token = peek();
    if (token.is("(") || token.is("[")) {
      requireShallow(++depth, token);
    } else if (token.is(")") || token.is("]")) {
      depth--;
    }
    next++;
    return token;
  }

  /** Counts a level of nesting that has no brackets. */
  <T> T nested(Supplier<T> parser) {
    requireShallow(++depth, peek());
    T parsed = parser.get();
    depth--;
    return parsed;
  }

  public boolean atEnd() {
    return peek().kind() == Kind.END;
  }

  public boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  public boolean accept(String... words) {
    boolean present = at(words);
    for (int i = 0; present && i < words.length; i++) {
      take();
    }
    return present;
  }

  public void expect(String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw expected(Character.isLetter(word.charAt(0)) ? "keyword " + word : '"' + word + '"');
      }
    }
  }

  /** Refuses, by name, a construct of GoogleSQL that starts with these words. */
  public void refuse(String construct, String... words) {
    if (at(words)) {
      throw Mistake.unsupported(offset(), construct);
    }
  }

  public Mistake expected(String what) {
    return new Mistake(
        offset(), "Syntax error: Expected " + what + " but got " + peek().describe());
  }

  public String name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return take().text();
  }

  String nameOrKeyword() {
    return peek().isNameOrKeyword() ? take().text() : name();
  }

  public <T> List<T> commaSeparated(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /** A list, which may be empty, between two symbols. */
  public <T> List<T> between(String open, Supplier<T> item, String close) {
    expect(open);
    List<T> items = at(close) ? List.of() : commaSeparated(item);
    expect(close);
    return items;
  }

  public <T> T parenthesized(Supplier<T> content) {
    expect("(");
    T parsed = content.get();
    expect(")");
    return parsed;
  }

  /** Tells {@code ((SELECT 1) LIMIT 1)} from {@code ((SELECT 1) + 1)} without parsing either. */
  boolean atParenthesizedQuery() {
    int ahead = 1;
    for (; peek(ahead).is("("); ahead++) {
      Integer closer = closers.get(next + ahead);
      if (closer == null || !AFTER_QUERY.contains(tokens.get(closer + 1).word())) {
        return false;
      }
    }
    return at("(") && (peek(ahead).is("SELECT") || peek(ahead).is("WITH"));
  }

  /** A dotted name, split at its dots wherever the back quotes are. Its parts may hold dashes. */
  public List<String> path() {
    int start = offset();
    StringBuilder whole = new StringBuilder(name());
    while (true) {
      if (accept(".")) {
        whole.append('.').append(nameOrKeyword());
      } else if ((at("-") || at(":")) && touchesPrevious(0) && touchesPrevious(1)) {
        whole.append(take().text());
        whole.append(peek().kind() == Kind.INTEGER ? take().text() : nameOrKeyword());
      } else {
        break;
      }
    }
    // The dots of a domain, as in example.com:project, divide nothing.
    String domain = whole.substring(0, whole.indexOf(":") + 1);
    String[] parts = whole.substring(domain.length()).split("\\.", -1);
    parts[0] = domain + parts[0];
    if (List.of(parts).contains("")) {
      throw new Mistake(start, "Invalid name " + Refusal.quote(whole.toString()));
    }
    return List.of(parts);
  }

  boolean touchesPrevious(int ahead) {
    return peek(ahead - 1).end() == peek(ahead).start();
  }

  private static void requireShallow(int levels, Token token) {
    if (levels > Limits.NESTING) {
      throw new Mistake(
          token.start(),
          "The query is nested too deeply: the limit is " + Limits.NESTING + " levels");
    }
  }
}
