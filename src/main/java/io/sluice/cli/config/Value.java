package io.sluice.cli.config;

import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One value of the file. It knows where it stands, so whatever refuses it names line and key.
 *
 * @param key the way to it, such as {@code reservations[0].id}
 * @param node null when the file does not have it
 */
record Value(Source source, String key, int line, @Nullable Node node) {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("[-+]?[0-9][0-9_]*");

  /** One key of a mapping, with its value. */
  record Entry(String name, Value value) {}

  Misconfiguration fault(String problem) {
    return new Misconfiguration(source.place(line) + (key.isEmpty() ? "" : ", " + key), problem);
  }

  /** Runs a check or a constructor, and lays its refusal at this value. */
  <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (Refusal refusal) {
      throw fault(refusal.getMessage());
    }
  }

  /** Parses the text of a single value, with its variables replaced. */
  <T> T as(Function<String, T> parser) {
    if (isEmpty()) {
      throw fault("It has no value: give one, or remove the key.");
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw fault("It must be a single value, not a list or a mapping.");
    }
    if (!scalar.getTag().startsWith(Tag.PREFIX)) {
      throw fault("YAML tags are not supported: quote a value that starts with \"!\".");
    }
    String text = blame(() -> source.expand(scalar.getValue())).strip();
    if (text.isEmpty()) {
      throw fault("Its value is empty: give one, or remove the key.");
    }
    return blame(() -> parser.apply(text));
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** Whether the file has only a variable's name here. */
  boolean isVariable() {
    return node instanceof ScalarNode scalar && scalar.getValue().strip().matches("\\$\\{\\w+}");
  }

  /** Always decimal, although YAML 1.1 would read 010 as eight. */
  int asInt() {
    return as(text -> {
      Checks.matches("number", text, WHOLE_NUMBER, "it must be a whole number, such as 1000");
      try {
        return Integer.parseInt(text.replace("_", ""));
      } catch (NumberFormatException e) {
        throw Refusal.invalid("Invalid number %s: it is too large.".formatted(Refusal.quote(text)));
      }
    });
  }

  boolean asBoolean() {
    return as(text ->
        switch (text.toLowerCase(Locale.ROOT)) {
          case "true", "yes", "on" -> true;
          case "false", "no", "off" -> false;
          default ->
              throw Refusal.invalid(
                  "Invalid value %s: it must be true or false.".formatted(Refusal.quote(text)));
        });
  }

  Path asPath() {
    try {
      return as(source::resolve);
    } catch (InvalidPathException e) {
      throw fault("Invalid path: " + e.getReason() + ".");
    }
  }

  /** The items of a list. One whose items are all commented out is empty. */
  List<Value> items() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof SequenceNode list)) {
      throw fault("It must be a list: put its items in [ ], or start each with \"- \".");
    }
    List<Value> items = new ArrayList<>();
    for (Node item : list.getValue()) {
      items.add(new Value(source, key + "[" + items.size() + "]", lineOf(item), item));
    }
    return List.copyOf(items);
  }

  /** The entries of a mapping whose keys the user chooses, in the file's order. */
  List<Entry> entries() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw fault("It must be a mapping: write \"key: value\", with a space after the colon.");
    }
    Unique<String> names = new Unique<>();
    List<Entry> entries = new ArrayList<>();
    for (NodeTuple tuple : mapping.getValue()) {
      if (!(tuple.getKeyNode() instanceof ScalarNode scalar)) {
        throw fault("Its keys must be plain text.");
      }
      String name = scalar.getValue();
      Value value = child(name, lineOf(scalar), tuple.getValueNode());
      names.claim(name, value, "This key");
      entries.add(new Entry(name, value));
    }
    return List.copyOf(entries);
  }

  /** A mapping that may have these keys and no others. */
  Section section(String... keys) {
    return Section.of(this, List.of(keys));
  }

  Value child(String name, int childLine, @Nullable Node childNode) {

    String shown = name.matches("[\\w-]{1,80}") ? name : Refusal.quote(name);
    return new Value(source, key.isEmpty() ? shown : key + "." + shown, childLine, childNode);
  }

  private boolean isEmpty() {
    return node == null || node.getTag().equals(Tag.NULL);
  }

  private static int lineOf(Node node) {
    return Source.line(node.getStartMark());
  }
}
