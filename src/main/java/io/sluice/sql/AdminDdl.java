package io.sluice.sql;

import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.sql.syntax.Lexer;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Position;
import io.sluice.sql.syntax.Token;
import io.sluice.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Reads the statements that change reservations, assignments and queue timeouts. */
public final class AdminDdl {
  private static final Pattern OPENING =
      Pattern.compile(
          "(CREATE( OR REPLACE)?|ALTER|DROP) (RESERVATION|ASSIGNMENT|CAPACITY|PROJECT|ORGANIZATION)");
  private static final Set<String> LEADING_WORDS =
      Set.of("CREATE", "OR", "REPLACE", "ALTER", "DROP");

  private final Tokens tokens;
  private final ProjectId project;
  private final Resource.Organization organization;

  private AdminDdl(String text, ProjectId project, Resource.Organization organization) {
    this.tokens = new Tokens(text);
    this.project = project;
    this.organization = organization;
  }

  /** Whether any statement of the text is admin DDL. It takes any dialect, and refuses nothing. */
  public static boolean matches(String text) {
    Lexer lexer = new Lexer(text);
    int lastSemicolon = text.lastIndexOf(';');
    try {
      while (true) {
        StringJoiner opening = new StringJoiner(" ");
        Token token;
        do {
          token = lexer.next();
          opening.add(token.word());
        } while (LEADING_WORDS.contains(token.word()));
        if (OPENING.matcher(opening.toString()).matches()) {
          return true;
        }
        for (; !token.is(";"); token = lexer.next()) {
          if (token.end() > lastSemicolon) {
            return false;
          }
        }
      }
    } catch (Mistake notGoogleSql) {
      return false;
    }
  }

  /**
   * The statements of a text that {@link #matches}; at least one.
   *
   * @param project the job's project, which a statement means when it names none
   * @throws Refusal {@code INVALID_QUERY}, with line and column, if any statement is wrong
   */
  public static List<AdminStatement> parse(
      String text, ProjectId project, Resource.Organization organization) {
    try {
      return new AdminDdl(text, project, organization).script(text);
    } catch (Mistake mistake) {
      throw mistake.refusal(text);
    }
  }

  private List<AdminStatement> script(String text) {
    List<AdminStatement> statements = new ArrayList<>();
    Position position = Position.START;
    int previous = 0;
    do {
      position = position.advance(text, previous, tokens.offset());
      previous = tokens.offset();
      statements.add(statement(position));
      if (!tokens.atEnd()) {
        tokens.expect(";");
      }
    } while (!tokens.atEnd());
    return List.copyOf(statements);
  }

  private AdminStatement statement(Position position) {
    int start = tokens.offset();
    AdminStatement.Type type = type();
    if (type == AdminStatement.Type.ALTER_PROJECT
        || type == AdminStatement.Type.ALTER_ORGANIZATION) {
      Resource resource =
          type == AdminStatement.Type.ALTER_PROJECT ? alteredProject() : organization;
      List<Command.SetQueueTimeout> commands = options("SET", "OPTIONS").queueTimeouts(resource);
      Location location = commands.get(0).option().location();
      return new AdminStatement(type, position, location, false, List.copyOf(commands));
    }
    boolean creates = type.creates();
    boolean conditional =
        creates ? tokens.accept("IF", "NOT", "EXISTS") : tokens.accept("IF", "EXISTS");
    int at = tokens.offset();
    List<String> path = tokens.path();
    if (type == AdminStatement.Type.CREATE_ASSIGNMENT
        || type == AdminStatement.Type.DROP_ASSIGNMENT) {
      ReservationId in = reservation(at, path, 1, "PROJECT.region-LOCATION.RESERVATION.ASSIGNMENT");
      AssignmentId id = Mistake.locating(at, () -> new AssignmentId(in, path.getLast()));
      Command.Admin command =
          creates ? options("OPTIONS").createAssignment(id) : new Command.DeleteAssignment(id);
      return new AdminStatement(type, position, in.location(), conditional, List.of(command));
    }
    ReservationId id = reservation(at, path, 0, "PROJECT.region-LOCATION.RESERVATION");
    Command.Admin command = Mistake.locating(start, () -> reservationCommand(type, id));
    return new AdminStatement(type, position, id.location(), conditional, List.of(command));
  }

  private AdminStatement.Type type() {
    for (AdminStatement.Type type : AdminStatement.Type.values()) {
      if (tokens.accept(type.name().split("_"))) {
        return type;
      }
    }
    tokens.refuse("CREATE OR REPLACE", "CREATE", "OR", "REPLACE");
    tokens.refuse("ALTER ASSIGNMENT", "ALTER", "ASSIGNMENT");
    if (tokens.peek(1).is("CAPACITY")) {
      throw Mistake.unsupported(tokens.offset(), tokens.peek().word() + " CAPACITY");
    }
    throw tokens.expected("another statement on a reservation, an assignment or queue timeouts");
  }

  private Command.Admin reservationCommand(AdminStatement.Type type, ReservationId id) {
    return switch (type) {
      case DROP_RESERVATION -> new Command.DeleteReservation(id, false);
      case ALTER_RESERVATION ->
          new Command.UpdateReservation(id, options("SET", "OPTIONS").reservationPatch());
      default ->
          new Command.CreateReservation(
              id,
              tokens.atEnd() || tokens.at(";")
                  ? ReservationSettings.DEFAULTS
                  : options("OPTIONS").reservationPatch().applyTo(ReservationSettings.DEFAULTS));
    };
  }

  private ProjectId alteredProject() {
    if (tokens.at("SET")) {
      return project;
    }
    return Mistake.locating(tokens.offset(), () -> new ProjectId(String.join(".", tokens.path())));
  }

  /** The reservation that a path names before its last {@code trailing} parts. */
  private ReservationId reservation(int at, List<String> path, int trailing, String form) {
    int parts = path.size() - trailing;
    // Without a project, only the prefix tells a location from a project whose location is missing.
    boolean ownProject = parts == 2 && DottedNames.isRegion(path.get(0));
    if (parts != 3 && !ownProject) {
      String name = Refusal.quote(String.join(".", path));
      throw new Mistake(at, "Invalid name " + name + ": it must look like `" + form + "`");
    }
    return Mistake.locating(
        at,
        () ->
            new ReservationId(
                ownProject ? project : new ProjectId(path.get(0)),
                new Location(path.get(parts - 2)),
                path.get(parts - 1)));
  }

  private DdlOptions options(String... keywords) {
    tokens.expect(keywords);
    return new DdlOptions(tokens);
  }
}
