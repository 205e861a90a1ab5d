package io.sluice.http.jobs;

import io.sluice.http.wire.Fields;
import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Checks;
import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Query parameters, from the wire and back. The backend checks each scalar against its type. */
final class Parameters {
  private static final int LONGEST_NAME = 1024;
  private static final long MICROSECOND_DIGITS = 6;

  private enum Mode {
    NAMED,
    POSITIONAL
  }

  private Parameters() {}

  static List<QueryParameter> read(Fields query) {
    List<Fields> sent = query.objects("queryParameters");
    // Most clients name no mode.
    Mode mode =
        query
            .text("parameterMode")
            .filter(name -> !name.isEmpty())
            .map(name -> Checks.oneOf("parameterMode", name, Mode.class))
            .orElseGet(() ->
                sent.stream().anyMatch(each -> each.isSet("name")) ? Mode.NAMED : Mode.POSITIONAL);
    Set<String> names = new HashSet<>();
    List<QueryParameter> parameters = new ArrayList<>(sent.size());
    for (Fields parameter : sent) {
      String name = mode == Mode.NAMED ? name(parameter) : null;
      if (name != null && !names.add(name.toLowerCase(Locale.ROOT))) {
        throw Refusal.invalid(
            "The query parameter %s is given twice.".formatted(Refusal.quote(name)));
      }
      String what =
          "query parameter " + (name == null ? "" + (parameters.size() + 1) : Refusal.quote(name));
      SqlType type = readType(what, parameter, "parameterType");
      Fields value = parameter.object("parameterValue").orElse(Fields.EMPTY);
      parameters.add(new QueryParameter(name, type, readValue(what, type, value)));
    }
    return parameters;
  }

  static void write(JsonWriter out, List<QueryParameter> parameters) {
    if (parameters.isEmpty()) {
      return;
    }
    Mode mode = parameters.get(0).name() == null ? Mode.POSITIONAL : Mode.NAMED;
    out.text("parameterMode", mode.name());
    out.objects("queryParameters", parameters, Parameters::writeParameter);
  }

  private static String name(Fields named) {
    String name =
        named.text("name").filter(text -> !text.isEmpty()).orElseThrow(() -> named.missing("name"));
    Checks.storable("name in a query parameter", name, LONGEST_NAME);
    return name;
  }

  private static SqlType readType(String what, Fields owner, String field) {
    Fields type = owner.object(field).orElseThrow(() -> owner.missing(field));
    if (type.integer("timestampPrecision").orElse(MICROSECOND_DIGITS) != MICROSECOND_DIGITS) {
      type.refuseIfSet("timestampPrecision", "a TIMESTAMP holds microseconds");
    }
    String name = type.requiredText("type");
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "ARRAY" -> new SqlType.Array(readType(what, type, "arrayType"));
      case "STRUCT", "RECORD" ->
          new SqlType.Struct(
              type.objects("structTypes").stream()
                  .map(member -> new Column(name(member), readType(what, member, "type")))
                  .toList());
      default ->
          SqlType.Scalar.named(name)
              .orElseThrow(
                  () -> invalid(what, "the type " + Refusal.quote(name) + " is not supported"));
    };
  }

  private static SqlValue readValue(String what, SqlType type, Fields value) {
    Optional<String> scalar = value.scalar("value");
    List<Fields> elements = value.objects("arrayValues");
    Map<String, Fields> members = value.object("structValues").orElse(Fields.EMPTY).members();
    if ((scalar.isPresent() && !(type instanceof SqlType.Scalar))
        || (!elements.isEmpty() && !(type instanceof SqlType.Array))
        || (!members.isEmpty() && !(type instanceof SqlType.Struct))) {
      throw invalid(what, "its value does not have the shape of " + Refusal.quote(type.toString()));
    }
    return switch (type) {
      // A protocol buffer cannot tell an empty list from none, so an array is never NULL.
      case SqlType.Array array ->
          new SqlValue.Array(
              elements.stream().map(each -> readValue(what, array.element(), each)).toList());
      case SqlType.Struct struct ->
          members.isEmpty() ? SqlValue.NULL : readStruct(what, struct, members);
      case SqlType.Scalar _ -> {
        scalar.ifPresent(text -> Checks.storable(what, text, Integer.MAX_VALUE));
        yield scalar.<SqlValue>map(SqlValue.Scalar::new).orElse(SqlValue.NULL);
      }
    };
  }

  private static SqlValue readStruct(
      String what, SqlType.Struct type, Map<String, Fields> members) {
    List<SqlValue> fields = new ArrayList<>();
    for (Column field : type.fields()) {
      Fields value = members.remove(field.name());
      if (value == null) {
        throw invalid(what, "its value lacks the field " + Refusal.quote(field.name()));
      }
      fields.add(readValue(what, field.type(), value));
    }
    if (!members.isEmpty()) {
      throw invalid(
          what, "its type lacks the field " + Refusal.quote(members.keySet().iterator().next()));
    }
    return new SqlValue.Struct(fields);
  }

  private static Refusal invalid(String what, String why) {
    return Refusal.invalid("Invalid %s: %s.".formatted(what, why));
  }

  private static void writeParameter(JsonWriter out, QueryParameter parameter) {
    if (parameter.name() != null) {
      out.text("name", parameter.name());
    }
    out.object("parameterType", inner -> writeType(inner, parameter.type()));
    out.object("parameterValue", inner -> writeValue(inner, parameter.type(), parameter.value()));
  }

  private static void writeType(JsonWriter out, SqlType type) {
    switch (type) {
      case SqlType.Array array -> {
        out.text("type", "ARRAY");
        out.object("arrayType", inner -> writeType(inner, array.element()));
      }
      case SqlType.Struct struct -> {
        out.text("type", "STRUCT");
        out.objects(
            "structTypes",
            struct.fields(),
            (member, field) -> {
              member.text("name", field.name());
              member.object("type", inner -> writeType(inner, field.type()));
            });
      }
      case SqlType.Scalar _ -> out.text("type", type.toString());
    }
  }

  private static void writeValue(JsonWriter out, SqlType type, SqlValue value) {
    if (value instanceof SqlValue.Scalar scalar) {
      out.text("value", scalar.text());
    } else if (value instanceof SqlValue.Array list && type instanceof SqlType.Array array) {
      out.objects(
          "arrayValues", list.elements(), (item, each) -> writeValue(item, array.element(), each));
    } else if (value instanceof SqlValue.Struct row && type instanceof SqlType.Struct struct) {
      out.object("structValues", members -> writeMembers(members, struct, row));
    }
  }

  private static void writeMembers(JsonWriter out, SqlType.Struct type, SqlValue.Struct value) {
    for (int i = 0; i < type.fields().size(); i++) {
      Column field = type.fields().get(i);
      SqlValue member = value.fields().get(i);
      out.object(field.name(), inner -> writeValue(inner, field.type(), member));
    }
  }
}
