package io.sluice.http.jobs;

import io.sluice.http.wire.JsonWriter;
import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Reply;
import io.sluice.model.JobStatus;
import io.sluice.model.ProjectId;
import io.sluice.model.ResultPage;
import io.sluice.query.Queries;

/** The answers that carry rows. A page token from any of them is good for the others. */
final class ResultJson {
  private ResultJson() {}

  static Reply query(ResultReader.Result result, TimestampFormat timestamps) {
    JobStatus status = result.job().status();
    return Reply.json(out -> {
      out.text("kind", "bigquery#queryResponse");
      out.text("location", status.job().request().location().name());
      out.text("statementType", JobResource.query(result.job()).statementType());
      JobResource.writeTimes(out, status);
      writeResult(out, result, timestamps);
    });
  }

  static Reply queryResults(ResultReader.Result result, TimestampFormat timestamps) {
    return Reply.json(out -> {
      out.text("kind", "bigquery#getQueryResultsResponse");
      writeResult(out, result, timestamps);
    });
  }

  static Reply tableData(ResultPage page, TimestampFormat timestamps) {
    return Reply.json(out -> {
      out.text("kind", "bigquery#tableDataList");
      writePage(out, page, timestamps);
    });
  }

  static Reply dryRun(ProjectId project, Queries.DryRun plan) {
    return Reply.json(out -> {
      out.text("kind", "bigquery#queryResponse");
      JobResource.writeReference(out, project, plan.location(), null);
      out.text("statementType", plan.statementType());
      out.flag("jobComplete", true);
      RowJson.writeSchema(out, plan.schema());
    });
  }

  private static void writeResult(
      JsonWriter out, ResultReader.Result result, TimestampFormat timestamps) {
    JobResource.writeReference(out, result.job());
    ResultPage page = result.page();
    out.flag("jobComplete", page != null);
    if (page != null) {
      out.flag("cacheHit", false);
      JobResource.writeAffectedRows(out, result.job());
      RowJson.writeSchema(out, page.schema());
      writePage(out, page, timestamps);
    }
  }

  private static void writePage(JsonWriter out, ResultPage page, TimestampFormat timestamps) {
    out.int64("totalRows", page.totalRows());
    long given = page.firstRow() + page.rows().size();
    if (given < page.totalRows()) {
      out.text("pageToken", Paging.tokenAfter(given));
    }
    // The Python client takes an empty "rows" for a first page that it need not fetch again.
    if (!page.rows().isEmpty()) {
      out.objects(
          "rows",
          page.rows(),
          (row, cells) -> RowJson.writeRow(row, page.schema(), cells, timestamps));
    }
  }
}
