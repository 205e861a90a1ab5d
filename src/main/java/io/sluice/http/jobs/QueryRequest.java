package io.sluice.http.jobs;

import io.sluice.http.wire.Fields;
import io.sluice.http.wire.Request;
import io.sluice.model.Checks;
import io.sluice.model.JobKey;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.TableId;
import io.sluice.query.Queries;
import java.util.Optional;

/** A query as {@code jobs.insert} and {@code jobs.query} send it, in their two layouts. */
record QueryRequest(Queries.Submission submission, boolean dryRun) {
  static QueryRequest ofInsert(Request request) {
    Fields body = request.body().inAnySpelling();
    Fields configuration =
        body.object("configuration").orElseThrow(() -> body.missing("configuration"));
    Unsupported.refuseOtherJobTypes(configuration);
    Fields query = configuration.object("query").orElseThrow(() -> configuration.missing("query"));
    Fields reference = body.object("jobReference").orElse(Fields.EMPTY);
    ProjectId project = request.project();
    Optional<String> named = given(reference, "projectId").filter(id -> !id.equals(project.id()));
    if (named.isPresent()) {
      throw Refusal.invalid(
          "Invalid jobReference.projectId %s: the path names the project %s."
              .formatted(Refusal.quote(named.get()), project));
    }
    return of(request, configuration, query, reference);
  }

  static QueryRequest ofQuery(Request request) {
    Fields body = request.body().inAnySpelling();
    return of(request, body, body, body);
  }

  private static QueryRequest of(Request request, Fields job, Fields query, Fields reference) {
    ProjectId project = request.project();
    Unsupported.refuseSettings(project, job, query);
    QuerySpec spec =
        new QuerySpec(
            query.requiredText("query"),
            Parameters.read(query),
            query.object("defaultDataset").flatMap(name -> given(name, "datasetId")).orElse(null),
            query.object("destinationTable").map(name -> table(project, name)).orElse(null),
            query.flag("useLegacySql").orElse(false));
    return new QueryRequest(
        new Queries.Submission(
            project,
            given(reference, "jobId").map(id -> new JobKey(project, id).id()).orElse(null),
            given(reference, "location").map(Location::new).orElse(null),
            given(query, "priority")
                .map(name -> Checks.oneOf("priority", name, Priority.class))
                .orElse(Priority.INTERACTIVE),
            job.integer("jobTimeoutMs").orElse(0L),
            job.labels().orElse(Labels.NONE),
            given(job, "requestId").orElse(null),
            spec,
            request.trace()),
        job.flag("dryRun").orElse(false));
  }

  private static TableId table(ProjectId jobProject, Fields name) {
    return new TableId(
        given(name, "projectId").map(ProjectId::new).orElse(jobProject),
        name.requiredText("datasetId"),
        name.requiredText("tableId"));
  }

  // To Google's APIs, an empty string is no value.
  private static Optional<String> given(Fields fields, String name) {
    return fields.text(name).filter(text -> !text.isEmpty());
  }
}
