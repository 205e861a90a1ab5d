package io.sluice.watch.standin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A {@code fields} parameter, such as {@code a,b(c,d/e)}. A mask without parts takes everything.
 */
record Mask(Map<String, Mask> parts) {
  static Mask parse(String text) {
    Mask whole = new Mask(new HashMap<>());
    Deque<Mask> open = new ArrayDeque<>(List.of(whole));
    Mask last = whole;
    for (Matcher token = Pattern.compile("\\w+|.").matcher(text); token.find(); ) {
      switch (token.group()) {
        case "(" -> open.push(last);
        case ")" -> open.pop();
        case "," -> last = open.peek();
        case "/" -> {}
        default -> last = last.parts.computeIfAbsent(token.group(), key -> parse(""));
      }
    }
    return whole;
  }

  JsonNode apply(JsonNode json) {
    if (parts.isEmpty()) {
      return json;
    }
    if (json.isArray()) {
      ArrayNode items = JsonNodeFactory.instance.arrayNode();
      json.forEach(item -> items.add(apply(item)));
      return items;
    }
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    parts.forEach((name, part) -> {
      if (json.has(name)) {
        kept.set(name, part.apply(json.get(name)));
      }
    });
    return kept;
  }
}
