package io.sluice.views;

import io.sluice.access.Permission;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.sql.DuckDb;
import io.sluice.sql.Spans;
import io.sluice.sql.Table;
import io.sluice.store.SlotSettings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in one query. Every view that the query reads, however deeply, passes through
 * {@link #find}, which checks the caller's permission on its scope.
 */
final class ViewResolver implements Table.Resolver {

  private final ViewQuery query;
  private final ViewSettings settings;
  private final History.Moment moment;
  private final ShownReservations shown;
  private @Nullable Location location;

  ViewResolver(
      ViewQuery query, ViewSettings settings, History.Moment moment, ShownReservations shown) {
    this.shown = shown;
    this.query = query;
    this.settings = settings;
    this.moment = moment;
    location = query.location();
  }

  /** Where the query runs: where it was sent, or else where its views are. */
  Location location() {
    return Objects.requireNonNullElse(location, settings.defaultLocation());
  }

  @Override
  public Optional<Table> find(List<String> parts) {
    ViewPath path = ViewPath.parse(parts);
    settleLocation(Objects.requireNonNullElse(path.location(), location()));
    ProjectId project = Objects.requireNonNullElse(path.project(), query.project());
    Resource scope = scope(path.view().reach(), project);
    settings.access().require(query.by(), path.view().permission(), scope);
    if (path.view().kind().showsJobs()) {
      shown.showJobs(filter(path.view().reach(), scope));
    } else if (path.view().kind() == View.Kind.RESERVATIONS_TIMELINE) {
      shown.showReservationsOf(project);
    }
    return Optional.of(table(path.view(), project, scope));
  }

  @Override
  public Set<String> reservationNames() {
    return moment.catalog().names();
  }

  @Override
  public List<String> reservationIds(String name) {
    List<ReservationId> bearers = moment.catalog().named(name, location());
    // The usual case needs no look at the jobs.
    boolean plain =
        bearers.size() == 1
            && settings
                .access()
                .allows(query.by(), Permission.RESERVATIONS_LIST, bearers.get(0).project());
    return bearers.stream()
        .filter(id -> plain || shown.contains(id))
        .map(ReservationId::label)
        .sorted()
        .toList();
  }

  private void settleLocation(Location named) {
    if (location != null && !location.equals(named)) {
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY,
          "The query runs in location %s, so it cannot read a view in %s."
              .formatted(location, named));
    }
    location = named;
  }

  /** What the view shows all of. A project that is in no folder stands in for one. */
  private Resource scope(View.Reach reach, ProjectId project) {
    Hierarchy hierarchy = settings.hierarchy();
    return switch (reach) {
      case USER, PROJECT -> project;
      case FOLDER ->
          Objects.<Resource>requireNonNullElse(hierarchy.folderOfProject().get(project), project);
      case ORGANIZATION -> hierarchy.organization();
    };
  }

  private Table table(View view, ProjectId project, Resource scope) {
    ViewDefinition definition = ViewDefinition.of(view.kind());
    boolean timeline = view.kind() == View.Kind.JOBS_TIMELINE;
    List<SlotSettings> slots = moment.catalog().slots();
    UnaryOperator<String> holes =
        hole ->
            switch (hole) {
              case "scope" -> filter(view.reach(), scope);
              case "project" -> DuckDb.string(project.id());
              case "now" -> moment.now() + "::BIGINT";
              case "place" ->
                  new Eras(slots, SlotSettings::slotsPerJob, settings.slotsPerJob())
                      .at("epoch_ms(started_at)");
              case "commitments" ->
                  new Eras(slots, SlotSettings::committedSlots, settings.committedSlots()).rows();
              case "folders" -> folderNumbers();
              case "options" ->
                  TimeoutRows.rows(
                      moment.catalog(), settings.hierarchy().lineage(scope), location());
              default -> throw new IllegalStateException("Unknown hole $" + hole);
            };
    return new Table(
        definition.relation(view.reach(), timeline ? Spans.COLUMNS + ", " : "", holes),
        definition.columns(view.reach()),
        timeline ? new Spans("period_start", "job_id", !(scope instanceof ProjectId)) : null,
        Set.of("reservation_id"));
  }

  private String filter(View.Reach reach, Resource scope) {
    StringJoiner filter = new StringJoiner(" AND ");
    filter.add("location = " + DuckDb.string(location().name()));
    if (scope instanceof ProjectId project) {
      filter.add("project = " + DuckDb.string(project.id()));
    } else if (scope instanceof Resource.Folder folder) {
      filter.add(isIn(folder));
    }
    if (reach == View.Reach.USER) {
      filter.add("creator = " + DuckDb.string(query.by().name()));
    }
    return filter.toString();
  }

  private String folderNumbers() {
    return settings.hierarchy().folderOfProject().values().stream()
        .distinct()
        .map(folder -> "WHEN %s THEN [%s] ".formatted(isIn(folder), folder.number()))
        .collect(Collectors.joining("", "CASE WHEN false THEN NULL ", "ELSE []::BIGINT[] END"));
  }

  private String isIn(Resource.Folder folder) {
    return settings.hierarchy().folderOfProject().entrySet().stream()
        .filter(member -> member.getValue().equals(folder))
        .map(member -> DuckDb.string(member.getKey().id()))
        .collect(Collectors.joining(", ", "project IN (", ")"));
  }
}
