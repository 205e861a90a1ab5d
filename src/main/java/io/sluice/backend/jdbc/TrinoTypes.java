package io.sluice.backend.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import io.sluice.sql.ApiText;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Trino's types to BigQuery's, from names such as {@code array(row(id bigint,day date))}. */
final class TrinoTypes {
  // The driver does not quote a field's name.
  private static final Pattern NAMED_TYPE =
      Pattern.compile(
          "(?:(?<name>.*?) )??(?<head>interval \\w+ to \\w+|\\w+)(?:\\((?<arguments>.*)\\))?"
              + "(?<zone> with time zone)?",
          Pattern.DOTALL);
  private static final Pattern YEARS_AND_MONTHS = Pattern.compile("(-?)(\\d+)-(\\d+)");
  private static final Pattern DAYS_AND_TIME = Pattern.compile("(-?)(\\d+) ([\\d:.]+)");
  private static final long FIRST_GREGORIAN_MILLI =
      Instant.parse("1583-01-01T00:00:00Z").toEpochMilli();

  private TrinoTypes() {}

  static Decoder decoder(String type) {
    return decoder(parts(type), false);
  }

  private static Decoder decoder(Matcher type, boolean nested) {
    List<String> arguments = split(Objects.requireNonNullElse(type.group("arguments"), ""));
    boolean zoned = type.group("zone") != null;
    String head = type.group("head");
    if (nested && head.startsWith("time")) {
      throw new Decoder.Misfit(
          "has a %s inside an array, map or row, which the driver cannot give exactly"
              .formatted(head));
    }
    return switch (head) {
      case "boolean" -> Decoder.of(Scalar.BOOL);
      // A bare NULL is an INT64 in BigQuery.
      case "tinyint", "smallint", "integer", "bigint", "unknown" -> Decoder.of(Scalar.INT64);
      case "real", "double" -> Decoder.of(Scalar.FLOAT64);
      case "decimal" ->
          Decoder.decimal(Integer.parseInt(arguments.get(0)), Integer.parseInt(arguments.get(1)));
      case "varbinary" -> Decoder.of(Scalar.BYTES);
      case "json" -> Decoder.of(Scalar.JSON);
      case "date" -> nested ? nestedDate() : Decoder.of(Scalar.DATE);
      case "time" -> Decoder.of(zoned ? Scalar.STRING : Scalar.TIME);
      case "timestamp" -> Decoder.of(zoned ? Scalar.TIMESTAMP : Scalar.DATETIME);
      case "interval year to month" ->
          Decoder.of(Scalar.INTERVAL, ResultSet::getString, TrinoTypes::yearsAndMonths);
      case "interval day to second" ->
          Decoder.of(Scalar.INTERVAL, ResultSet::getString, TrinoTypes::daysAndTime);
      case "array" -> decoder(parts(arguments.get(0)), true).array(TrinoTypes::elements);
      case "map" -> map(arguments);
      case "row" -> struct(arguments, TrinoTypes::fields);
      default -> Decoder.of(Scalar.STRING, ResultSet::getObject);
    };
  }

  /** It comes as a {@code java.sql.Date}, whose calendar is Julian up to 1582. */
  private static Decoder nestedDate() {
    Decoder date = Decoder.of(Scalar.DATE);
    return new Decoder(
        Scalar.DATE,
        date.fetch(),
        value -> {
          if (((java.sql.Date) value).getTime() < FIRST_GREGORIAN_MILLI) {
            throw new Decoder.Misfit("has a date before 1583 inside an array, map or row");
          }
          return date.decode(value);
        });
  }

  private static @Nullable Object elements(ResultSet row, int column) throws SQLException {
    Array array = row.getArray(column);
    return array == null ? null : Arrays.asList((Object[]) array.getArray());
  }

  private static Decoder map(List<String> types) {
    Decoder entries =
        struct(
                List.of("key " + types.get(0), "value " + types.get(1)),
                entry ->
                    Arrays.asList(
                        ((Map.Entry<?, ?>) entry).getKey(), ((Map.Entry<?, ?>) entry).getValue()))
            .array(ResultSet::getObject);
    return new Decoder(
        entries.type(),
        entries.fetch(),
        map -> entries.decode(List.copyOf(((Map<?, ?>) map).entrySet())));
  }

  private static Decoder struct(List<String> fields, Function<Object, List<?>> valuesOf) {
    List<Column> columns = new ArrayList<>();
    List<Decoder> decoders = new ArrayList<>();
    for (String field : fields) {
      Matcher type = parts(field);
      Decoder decoder = decoder(type, true);
      decoders.add(decoder);
      columns.add(new Column(Objects.requireNonNullElse(type.group("name"), ""), decoder.type()));
    }
    return new Decoder(
        new SqlType.Struct(columns),
        ResultSet::getObject,
        row -> {
          List<?> values = valuesOf.apply(row);
          if (values.size() != decoders.size()) {
            throw unreadableName();
          }
          return new SqlValue.Struct(
              IntStream.range(0, values.size())
                  .mapToObj(i -> decoders.get(i).decode(values.get(i)))
                  .toList());
        });
  }

  /** The values in one of the driver's {@code Row}s, a class that is not on our class path. */
  private static List<?> fields(Object row) {
    return ((List<?>) requireNonNull(property(row, "getFields")))
        .stream().map(field -> property(field, "getValue")).toList();
  }

  private static @Nullable Object property(Object owner, String getter) {
    try {
      return owner.getClass().getMethod(getter).invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new Decoder.Misfit(
          "is a row, which this version of the driver gives in an unknown form");
    }
  }

  private static String yearsAndMonths(String text) {
    Matcher parts = ScalarParser.matched(YEARS_AND_MONTHS, text);
    long months = 12 * Long.parseLong(parts.group(2)) + Long.parseLong(parts.group(3));
    return ApiText.interval(sign(parts) * months, 0, 0);
  }

  private static String daysAndTime(String text) {
    Matcher parts = ScalarParser.matched(DAYS_AND_TIME, text);
    long days = Long.parseLong(parts.group(2));
    return ApiText.interval(
        0, sign(parts) * days, sign(parts) * ScalarParser.micros(parts.group(3)));
  }

  private static int sign(Matcher interval) {
    return interval.group(1).isEmpty() ? 1 : -1;
  }

  private static Matcher parts(String type) {
    Matcher parts = NAMED_TYPE.matcher(type);
    if (!parts.matches()) {
      throw unreadableName();
    }
    return parts;
  }

  /** Splits at the commas that are in no parentheses. */
  private static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < list.length(); at++) {
      char c = list.charAt(at);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        items.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    if (depth != 0) {
      throw unreadableName();
    }
    items.add(list.substring(start).strip());
    return items;
  }

  private static Decoder.Misfit unreadableName() {
    return new Decoder.Misfit("has a field with a comma or a parenthesis in its name");
  }
}
