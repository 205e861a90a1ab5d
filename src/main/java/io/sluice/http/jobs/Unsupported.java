package io.sluice.http.jobs;

import io.sluice.http.wire.Fields;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import java.util.List;
import java.util.Locale;

/** What a job may ask of BigQuery and not of Sluice. Ignoring it would change the job's meaning. */
final class Unsupported {
  private static final String NO_SESSIONS = "each query stands alone, outside any session";
  private static final String NO_CONTINUOUS = "a query runs once, to its end";

  private Unsupported() {}

  static Refusal jobType(String type) {
    return Refusal.invalid(
        "Jobs of type %s are not supported: Sluice runs only query jobs.".formatted(type));
  }

  static void refuseOtherJobTypes(Fields configuration) {
    for (String type : List.of("load", "copy", "extract")) {
      if (configuration.object(type).isPresent()) {
        throw jobType(type);
      }
    }
  }

  static void refuseSettings(ProjectId project, Fields job, Fields query) {
    job.refuseIfSet("reservation", "a job runs in the reservation that its project is assigned to");
    job.refuseIfSet("maxSlots", "a pool's slots are divided equally among its running jobs");
    query.refuseIfSet("createSession", NO_SESSIONS);
    query.refuseIfSet("continuous", NO_CONTINUOUS);
    query.refuseIfSet("tableDefinitions", "a query reads only the backend's own tables");
    query.refuseIfSet("userDefinedFunctionResources", "a query calls only the backend's functions");
    query.refuseIfSet("scriptOptions", "limit the whole job with jobTimeoutMs");
    // With a destination table, its settings stand or fall with it.
    if (!query.isSet("destinationTable")) {
      query.refuseIfSet("destinationEncryptionConfiguration", "results are stored unencrypted");
    }
    if (!query.text("queryResultsFormat").orElse("").equalsIgnoreCase("STRUCT_ENCODING")) {
      query.refuseIfSet("queryResultsFormat", "rows come only as JSON, which is STRUCT_ENCODING");
    }
    query.objects("connectionProperties").forEach(property -> refuseProperty(project, property));
  }

  private static void refuseProperty(ProjectId project, Fields property) {
    String key = property.requiredText("key").toLowerCase(Locale.ROOT);
    String value = property.text("value").orElse("");
    String instead =
        switch (key) {
          case "session_id" -> NO_SESSIONS;
          case "service_account" -> "a query runs as its caller";
          case "query_label" -> "set the job's labels";
          case "time_zone" -> value.equalsIgnoreCase("UTC") ? null : "the default zone is UTC";
          case "dataset_project_id" ->
              value.equals(project.id()) ? null : "name the project in the query";
          // BigQuery too ignores the properties that it does not know.
          default -> null;
        };
    if (instead != null) {
      throw Refusal.invalid(
          "The connection property %s is not supported: %s.".formatted(key, instead));
    }
  }
}
