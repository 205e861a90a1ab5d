package io.sluice.sql;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Checks;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.TimeoutOption;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.QueryParser;
import io.sluice.sql.syntax.Tokens;
import io.sluice.sql.terms.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code (name = value, ...)} of an admin statement, and what it means for each. */
final class DdlOptions {
  private record Option(int at, String name, Expr value) {}

  private static final List<String> OF_RESERVATION =
      List.of(
          "slot_capacity",
          "autoscale_max_slots",
          "target_job_concurrency",
          "ignore_idle_slots",
          "edition",
          "labels");
  private static final List<String> OF_ASSIGNMENT = List.of("assignee", "job_type");
  private static final List<String> TIMEOUTS =
      List.of("default_interactive_query_queue_timeout_ms", "default_batch_query_queue_timeout_ms");

  private final int start;
  private final Map<String, Option> options = new LinkedHashMap<>();

  DdlOptions(Tokens tokens) {
    start = tokens.offset();
    QueryParser values = new QueryParser(tokens);
    for (Option option : tokens.between("(", () -> option(tokens, values), ")")) {
      if (options.put(option.name, option) != null) {
        throw new Mistake(option.at, "Duplicate option " + option.name);
      }
    }
  }

  /** NULL gives an option its default again. */
  ReservationPatch reservationPatch() {
    options.values().forEach(option -> requireKnown(option, option.name, OF_RESERVATION));
    ReservationSettings defaults = ReservationSettings.DEFAULTS;
    return new ReservationPatch(
        read("slot_capacity", DdlOptions::integer, defaults.slotCapacity()),
        read("autoscale_max_slots", DdlOptions::integer, defaults.autoscaleMaxSlots()),
        read("target_job_concurrency", DdlOptions::integer, defaults.targetJobConcurrency()),
        read("ignore_idle_slots", DdlOptions::bool, defaults.ignoreIdleSlots()),
        read("edition", DdlOptions::edition, defaults.edition()),
        read("labels", DdlOptions::labels, defaults.labels()));
  }

  Command.CreateAssignment createAssignment(AssignmentId id) {
    options.values().forEach(option -> requireKnown(option, option.name, OF_ASSIGNMENT));
    Resource assignee = read("assignee", value -> Resource.parse(string(value)), null);
    Assignment.JobType jobType =
        read(
            "job_type",
            value -> Checks.oneOf("job_type", string(value), Assignment.JobType.class),
            null);
    if (assignee == null || jobType == null) {
      throw new Mistake(start, "An assignment needs the options assignee and job_type");
    }
    return new Command.CreateAssignment(id.reservation(), id.name(), assignee, jobType);
  }

  /** At least one command, all for one location. */
  List<Command.SetQueueTimeout> queueTimeouts(Resource resource) {
    List<Command.SetQueueTimeout> commands = new ArrayList<>();
    for (Option option : options.values()) {
      int dot = option.name.indexOf('.');
      String name = option.name.substring(dot + 1);
      requireKnown(option, name, TIMEOUTS);
      if (!DottedNames.isRegion(option.name)) {
        throw new Mistake(option.at, "The option needs a region, as in `region-us." + name + "`");
      }
      Location location =
          Mistake.locating(option.at, () -> new Location(option.name.substring(0, dot)));
      if (!commands.isEmpty() && !commands.get(0).option().location().equals(location)) {
        throw new Mistake(option.at, "One statement can set the options of only one region");
      }
      Priority priority = name.contains("batch") ? Priority.BATCH : Priority.INTERACTIVE;
      commands.add(
          new Command.SetQueueTimeout(
              new TimeoutOption(resource, location, priority),
              read(option.name, value -> new QueueTimeout(integer(value)), null)));
    }
    if (commands.isEmpty()) {
      throw new Mistake(start, "SET OPTIONS needs at least one option");
    }
    return commands;
  }

  private static Option option(Tokens tokens, QueryParser values) {
    int at = tokens.offset();
    String name = String.join(".", tokens.path()).toLowerCase(Locale.ROOT);
    tokens.expect("=");
    return new Option(at, name, values.expression());
  }

  private static void requireKnown(Option option, String name, List<String> known) {
    if (!known.contains(name)) {
      throw new Mistake(
          option.at,
          "The option %s is not supported: use %s".formatted(name, String.join(", ", known)));
    }
  }

  private <T> @Nullable T read(String name, Function<Expr, T> reader, @Nullable T ifNull) {
    Option option = options.get(name);
    if (option == null) {
      return null;
    }
    return option.value instanceof Expr.Null
        ? ifNull
        : Mistake.locating(option.value.at(), () -> reader.apply(option.value));
  }

  private static long integer(Expr value) {
    return Literals.integer(literal(value, Scalar.INT64));
  }

  private static boolean bool(Expr value) {
    return Boolean.parseBoolean(literal(value, Scalar.BOOL));
  }

  private static String string(Expr value) {
    return literal(value, Scalar.STRING);
  }

  /** BigQuery's examples write the edition both with quotes and without. */
  private static Edition edition(Expr value) {
    String name = value instanceof Expr.Name bare ? bare.name() : string(value);
    return Checks.oneOf("edition", name, Edition.class);
  }

  private static Labels labels(Expr value) {
    String form = "Labels must look like [('key', 'value'), ...]";
    if (!(value instanceof Expr.Array array)) {
      throw new Mistake(form);
    }
    Map<String, String> labels = new HashMap<>();
    for (Expr element : array.elements()) {
      if (!(element instanceof Expr.Struct pair) || pair.fields().size() != 2) {
        throw new Mistake(element.at(), form);
      }
      String key = string(pair.fields().get(0).value());
      if (labels.put(key, string(pair.fields().get(1).value())) != null) {
        throw new Mistake(element.at(), "Duplicate label " + Refusal.quote(key));
      }
    }
    return Labels.of(labels);
  }

  private static String literal(Expr value, Scalar type) {
    if (value instanceof Expr.Literal literal && literal.type() == type) {
      return literal.text();
    }
    throw new Mistake(value.at(), "The option's value must be a literal of type " + type);
  }
}
