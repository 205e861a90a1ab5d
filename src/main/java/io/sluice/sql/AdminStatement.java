package io.sluice.sql;

import io.sluice.model.Command;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.sql.syntax.Position;
import java.util.List;

/**
 * One statement of admin DDL.
 *
 * @param conditional it has {@code IF EXISTS} or {@code IF NOT EXISTS}: when its command is refused
 *     as {@code NOT_FOUND} (a drop or an alter) or {@code DUPLICATE} (a create), it is skipped
 * @param commands what REST would issue: one command, or one for each queue timeout that is set
 */
public record AdminStatement(
    Type type,
    Position position,
    Location location,
    boolean conditional,
    List<Command.Admin> commands) {
  /** Named as in a job's {@code statementType}. */
  public enum Type {
    CREATE_RESERVATION,
    ALTER_RESERVATION,
    DROP_RESERVATION,
    CREATE_ASSIGNMENT,
    DROP_ASSIGNMENT,
    ALTER_PROJECT,
    ALTER_ORGANIZATION;

    boolean creates() {
      return this == CREATE_RESERVATION || this == CREATE_ASSIGNMENT;
    }
  }

  public AdminStatement {
    commands = List.copyOf(commands);
  }

  /** Whether {@code IF [NOT] EXISTS} turns this refusal of a command into a success. */
  public boolean tolerates(Refusal refusal) {
    return conditional
        && refusal.kind() == (type.creates() ? Refusal.Kind.DUPLICATE : Refusal.Kind.NOT_FOUND);
  }
}
