package io.sluice.backend.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.AffectedRows;
import io.sluice.backend.Backend;
import io.sluice.backend.BackendSettings;
import io.sluice.backend.Cancellation;
import io.sluice.backend.QueryFailure;
import io.sluice.backend.QueryRunner;
import io.sluice.backend.Results;
import io.sluice.backend.StatementTypes;
import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.threads.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Passes queries to another database through its JDBC driver. */
public final class JdbcBackend implements Backend {
  private static final Pattern GOOGLE_SQL_COMMENT = Pattern.compile("#[^>-]");

  private final Database database;
  private final Dialect dialect;
  private final Results results;
  private final QueryRunner runner;

  /**
   * Does not connect, so the service starts while the database is down.
   *
   * @throws Refusal if there is no driver for the URL
   */
  public JdbcBackend(BackendSettings.Jdbc settings, Results results) {
    this(settings, results, Database.Patience.USUAL);
  }

  JdbcBackend(BackendSettings.Jdbc settings, Results results, Database.Patience patience) {
    this.database = Database.of(settings, patience);
    this.dialect = database.dialect();
    this.results = results;
    runner = new QueryRunner(settings.maxConcurrency(), Daemons.named("sluice-query"));
  }

  /** From the text alone: the database sees nothing of a job before it is admitted. */
  @Override
  public Plan plan(ProjectId project, QuerySpec query, Labels labels) {
    Outline outline = Call.of(query, dialect).outline();
    return new Plan(outline.statementType(), isReadOnly(outline), outline.givesRows(), List.of());
  }

  private boolean isReadOnly(Outline outline) {
    return dialect.transactionFor(outline) == Dialect.Transaction.READ_ONLY;
  }

  @Override
  public List<Column> describe(QuerySpec query, Plan plan) {
    Call call = Call.prepared(query, dialect);
    // A script's later statements may need what its earlier ones make.
    if (!call.outline().isSingle()) {
      return List.of();
    }
    try {
      return describe(call);
    } catch (QueryFailure failure) {
      Refusal.Kind kind =
          switch (failure.error().reason()) {
            case "invalidQuery" -> Refusal.Kind.INVALID_QUERY;
            case "notFound" -> Refusal.Kind.NOT_FOUND;
            default -> Refusal.Kind.FAILED_PRECONDITION;
          };
      throw new Refusal(kind, failure.error().message());
    }
  }

  private List<Column> describe(Call call) {
    Connection connection = database.connect(call, Dialect.Transaction.NONE, new Cancellation());
    try {
      return dialect.describe(connection, call);
    } catch (SQLException e) {
      throw database.failureOf(e, Dialect.Transaction.NONE);
    } finally {
      database.connections().release(connection, call.outline());
    }
  }

  @Override
  public String withoutQuoted(String text) {
    StringBuilder bare = new StringBuilder(text.length());
    Scanner scanner = new Scanner(text, dialect.quoting());
    int copied = 0;
    while (scanner.next()) {
      char first = text.charAt(scanner.start());
      if (first == '`'
          || GOOGLE_SQL_COMMENT.matcher(text).region(scanner.start(), text.length()).lookingAt()) {
        return text;
      }
      if (scanner.kind() == Scanner.Kind.COMMENT
          || (scanner.kind() == Scanner.Kind.QUOTED && first != '"')) {
        bare.append(text, copied, scanner.start()).append(' ');
        copied = scanner.end();
      }
    }
    return bare.append(text, copied, text.length()).toString();
  }

  @Override
  public Execution start(JobRecord job) {
    QueryDetails query = requireNonNull(job.details().query());
    return runner.start(cancellation -> run(job, query, cancellation), query.readOnly());
  }

  private void run(JobRecord job, QueryDetails query, Cancellation cancellation) {
    Call call = Call.of(query.spec(), dialect);
    Outline outline = call.outline();
    if (query.readOnly() != isReadOnly(outline)
        || (job.resultId() != null) != outline.givesRows()) {
      throw QueryFailure.forAnotherBackend();
    }
    long affected = new Attempt(database, call, cancellation).run(results, job.resultId());
    if (StatementTypes.isDml(query.statementType())) {
      AffectedRows.store(results, job.status().job(), affected);
    }
  }

  @Override
  public void watchLimit(Consumer<Command.SetBackendLimit> listener) {
    runner.watchLimit(listener);
  }

  @Override
  public void close() {
    runner.close();
    database.connections().close();
  }
}
