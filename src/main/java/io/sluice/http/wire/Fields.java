package io.sluice.http.wire;

import io.sluice.model.Checks;
import io.sluice.model.Labels;
import io.sluice.model.Refusal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A JSON object of a request. A field that is null counts as absent, and one of the wrong type is
 * refused by its full name.
 */
public final class Fields {
  public static final Fields EMPTY = new Fields(MissingNode.getInstance(), "", false);

  private final JsonNode object;
  private final String prefix;
  private final boolean anySpelling;

  private Fields(JsonNode object, String prefix, boolean anySpelling) {
    this.object = object;
    this.prefix = prefix;
    this.anySpelling = anySpelling;
  }

  static Fields of(JsonNode body) {
    if (!body.isObject()) {
      throw Scalars.mustBe("request body", describe(body), "a JSON object");
    }
    return new Fields(body, "", false);
  }

  /** The same object as Google's APIs read it, where {@code max_slots} is {@code maxSlots}. */
  public Fields inAnySpelling() {
    return new Fields(object, prefix, true);
  }

  /** Refuses any other field, since a misspelt one would silently take its default. */
  public Fields only(List<String> known) {
    for (String name : object.propertyNames()) {
      if (!known.contains(name)) {
        throw Refusal.invalid(
            "Unknown field %s: %s."
                .formatted(
                    Refusal.quote(prefix + name),
                    known.isEmpty()
                        ? "this request takes none"
                        : "the fields here are " + String.join(", ", known)));
      }
    }
    return this;
  }

  public Optional<String> text(String name) {
    return find(name).map(value -> text(name, value));
  }

  public String requiredText(String name) {
    return text(name).orElseThrow(() -> missing(name));
  }

  /** A string, a number or a boolean, as text. */
  public Optional<String> scalar(String name) {
    return find(name).map(value -> value.isValueNode() ? value.asString() : text(name, value));
  }

  /** A number, or a string of digits, which is how Google's APIs write 64 bits. */
  public Optional<Long> integer(String name) {
    return find(name)
        .map(value -> {
          if (value.isString()) {
            return Scalars.integer(prefix + name, value.stringValue());
          }
          if (!value.canConvertToExactIntegral() || !value.canConvertToLong()) {
            throw mustBe(name, value, Scalars.INTEGER);
          }
          return value.longValue();
        });
  }

  public Optional<Boolean> flag(String name) {
    return find(name)
        .map(value -> {
          if (!value.isBoolean() && !value.isString()) {
            throw mustBe(name, value, Scalars.FLAG);
          }
          return Scalars.flag(prefix + name, value.asString());
        });
  }

  public Optional<Fields> object(String name) {
    return find(name).map(value -> nested(name, value));
  }

  /** The objects of an array; none if it is absent. */
  public List<Fields> objects(String name) {
    JsonNode array = find(name).orElse(MissingNode.getInstance());
    if (!array.isArray() && !array.isMissingNode()) {
      throw mustBe(name, array, "an array");
    }
    List<Fields> objects = new ArrayList<>(array.size());
    for (JsonNode item : array) {
      objects.add(nested(name + "[" + objects.size() + "]", item));
    }
    return objects;
  }

  /** This object as a map of objects. Its keys are a user's, so they have only one spelling. */
  public Map<String, Fields> members() {
    Map<String, Fields> members = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      members.put(member.getKey(), nested(Refusal.quote(member.getKey()), member.getValue()));
    }
    return members;
  }

  public Optional<Labels> labels() {
    return object("labels").map(Fields::asLabels);
  }

  /** A protocol buffer's enum, by name or by number. Its zero, "unspecified", counts as absent. */
  public <E extends Enum<E>> Optional<E> constant(
      String name, Class<E> type, ToIntFunction<E> number) {
    return find(name)
        .filter(value -> !(value.isString() || value.isInt()) || !isZero(value))
        .map(value -> {
          if (value.isString()) {
            return Checks.oneOf(prefix + name, value.stringValue(), type);
          }
          return Stream.of(type.getEnumConstants())
              .filter(each -> value.isInt() && number.applyAsInt(each) == value.intValue())
              .findFirst()
              .orElseThrow(() -> mustBe(name, value, "one of " + EnumSet.allOf(type)));
        });
  }

  /** Whether a field holds more than the zero value, which clients send for "not set". */
  public boolean isSet(String name) {
    return find(name).filter(value -> !isZero(value)).isPresent();
  }

  /** Refuses a field that promises what Sluice does not do, unless it holds its zero value. */
  public void refuseIfSet(String name, String instead) {
    if (isSet(name)) {
      throw Refusal.invalid("The field %s is not supported: %s.".formatted(prefix + name, instead));
    }
  }

  public Refusal missing(String name) {
    return Refusal.invalid("The field %s is required.".formatted(prefix + name));
  }

  private Optional<JsonNode> find(String name) {
    JsonNode value = anySpelling ? findInAnySpelling(name) : object.get(name);
    return value == null || value.isNull() ? Optional.empty() : Optional.of(value);
  }

  private @Nullable JsonNode findInAnySpelling(String name) {
    JsonNode found = null;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (Spelling.same(field.getKey(), name)) {
        if (found != null) {
          throw Refusal.invalid(
              "The field %s is given twice, in different spellings.".formatted(prefix + name));
        }
        found = field.getValue();
      }
    }
    return found;
  }

  private Fields nested(String name, JsonNode value) {
    if (!value.isObject()) {
      throw mustBe(name, value, "an object");
    }
    return new Fields(value, prefix + name + ".", anySpelling);
  }

  private Labels asLabels() {
    SortedMap<String, String> entries = new TreeMap<>();
    for (Map.Entry<String, JsonNode> label : object.properties()) {
      if (!label.getValue().isString()) {
        throw Scalars.mustBe(
            "value of label " + Refusal.quote(label.getKey()),
            describe(label.getValue()),
            "a string");
      }
      entries.put(label.getKey(), label.getValue().stringValue());
    }
    return new Labels(entries);
  }

  private String text(String name, JsonNode value) {
    if (!value.isString()) {
      throw mustBe(name, value, "a string");
    }
    return value.stringValue();
  }

  private Refusal mustBe(String name, JsonNode value, String expected) {
    return Scalars.mustBe(prefix + name, describe(value), expected);
  }

  private static boolean isZero(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT, ARRAY -> value.valueStream().allMatch(Fields::isZero);
      case STRING -> {
        String text = value.stringValue();
        yield text.isEmpty() || text.equals("0") || text.endsWith("_UNSPECIFIED");
      }
      case NUMBER -> value.numberValue().doubleValue() == 0;
      default -> !value.asBoolean();
    };
  }

  private static String describe(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> "an object";
      case ARRAY -> "an array";
      case STRING -> Refusal.quote(value.stringValue());
      case NULL -> "null";
      default -> value.asString();
    };
  }
}
