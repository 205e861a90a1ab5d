package io.sluice.cli;

import io.sluice.access.Principals;
import io.sluice.cli.config.Misconfiguration;
import io.sluice.cli.config.Quantities;
import io.sluice.http.ListenAddress;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sluice} command. A usage error exits with 2, and any other refusal with 1. */
@Command(
    name = "sluice",
    description = "BigQuery's query queue as a service that you can run, watch and be alerted on.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    sortOptions = false,
    sortSynopsis = false,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ServeCommand.class,
          DemoCommand.class,
          RunCommand.class,
          WatchCommand.class,
          TokenCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    // Picocli would look these up by reflection, at every start.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    // Modelling the other commands would be a tenth of what a short "run" takes.
    boolean runs = arguments.length > 0 && arguments[0].equals("run");
    System.exit(commandLine(runs ? List.of(RunCommand.class) : COMMANDS).execute(arguments));
  }

  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    CommandLine sluice = new CommandLine(new Main());
    commands.forEach(sluice::addSubcommand);
    return sluice
        .registerConverter(Duration.class, refusing(Quantities::duration))
        .registerConverter(Path.class, refusing(Main::path))
        .registerConverter(ProjectId.class, refusing(ProjectId::new))
        .registerConverter(Principal.class, refusing(Principals::parse))
        .registerConverter(Location.class, refusing(Location::new))
        .registerConverter(ListenAddress.class, refusing(ListenAddress::parse))
        .setCaseInsensitiveEnumValuesAllowed(true)
        // What follows the options of "run" is somebody else's command line, @ signs and all.
        .setExpandAtFiles(false)
        .setStopAtPositional(true)
        .setParameterExceptionHandler((error, arguments) -> reportUsage(error))
        .setExecutionExceptionHandler(Main::reportRefusal);
  }

  private static <T> ITypeConverter<T> refusing(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (Refusal refusal) {
        throw new TypeConversionException(refusal.getMessage());
      }
    };
  }

  /** An unset shell variable must not make the working folder the data folder. */
  private static Path path(String text) {
    if (text.isEmpty()) {
      throw Refusal.invalid("The path is empty.");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw Refusal.invalid("Invalid path: " + e.getReason() + ".");
    }
  }

  private static int reportUsage(ParameterException error) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("sluice: " + error.getMessage());
    if (UnmatchedArgumentException.printSuggestions(error, err) || command.getParent() != null) {
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    } else {
      command.usage(err);
    }
    return CommandLine.ExitCode.USAGE;
  }

  private static int reportRefusal(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(failure instanceof Refusal || failure instanceof Misconfiguration)) {
      throw failure;
    }
    command.getErr().println("sluice: " + failure.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }
}
