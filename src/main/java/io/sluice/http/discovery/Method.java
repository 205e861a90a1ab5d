package io.sluice.http.discovery;

import io.sluice.http.wire.JsonWriter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A method of one of Google's APIs, as a discovery document tells of it. A client can send only the
 * parameters that are named here.
 *
 * @param name with the resources that hold it, such as {@code jobs.get}
 * @param path relative to the API's own; each {@code {+variable}} is a required parameter
 */
record Method(String name, String verb, String path, Body body, List<Parameter> query) {
  private static final Pattern VARIABLE = Pattern.compile("\\{\\+(\\w+)}");

  enum Body {
    NONE,
    JSON,
    JSON_OR_UPLOAD
  }

  record Parameter(String name, String type, boolean repeated) {
    static Parameter text(String name) {
      return new Parameter(name, "string", false);
    }

    static Parameter texts(String name) {
      return new Parameter(name, "string", true);
    }

    static Parameter integer(String name) {
      return new Parameter(name, "integer", false);
    }

    static Parameter flag(String name) {
      return new Parameter(name, "boolean", false);
    }

    void write(JsonWriter out) {
      out.text("location", "query");
      out.text("type", type);
      if (repeated) {
        out.flag("repeated", true);
      }
    }
  }

  static Method get(String name, String path, Parameter... query) {
    return of(name, "GET", path, Body.NONE, query);
  }

  static Method of(String name, String verb, String path, Body body, Parameter... query) {
    return new Method(name, verb, path, body, List.of(query));
  }

  /** Its resources from the outermost in, and then its own name. */
  List<String> nameParts() {
    return List.of(name.split("\\.", -1));
  }

  void write(JsonWriter out, String api) {
    List<String> variables = VARIABLE.matcher(path).results().map(found -> found.group(1)).toList();
    out.text("id", api + "." + name);
    out.text("httpMethod", verb);
    out.text("path", path);
    out.texts("parameterOrder", variables);
    out.object(
        "parameters",
        parameters -> {
          variables.forEach(variable -> parameters.object(variable, Method::writeVariable));
          query.forEach(parameter -> parameters.object(parameter.name(), parameter::write));
        });
    if (body != Body.NONE) {
      out.object("request", Method::writeAnyObject);
    }
    if (body == Body.JSON_OR_UPLOAD) {
      out.object("mediaUpload", upload -> upload.texts("accept", List.of("*/*")));
    }
    out.object("response", Method::writeAnyObject);
  }

  private static void writeVariable(JsonWriter out) {
    out.text("location", "path");
    out.text("type", "string");
    out.flag("required", true);
  }

  private static void writeAnyObject(JsonWriter out) {
    out.text("$ref", Document.ANY_OBJECT);
  }
}
