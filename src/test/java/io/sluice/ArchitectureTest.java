package io.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Lowest first. A package may use only those on lower floors. */
  private static final List<List<String>> FLOORS =
      List.of(
          List.of("model", "threads"),
          List.of("engine"),
          List.of("stats", "sql"),
          List.of("telemetry", "access", "backend", "store"),
          List.of("service", "views"),
          List.of("query", "watch"),
          List.of("http", "client"),
          List.of("cli"));

  private static final JavaClasses MAIN = new ClassFileImporter().importPath("target/classes");

  @Test
  void everyPackageHasAFloor() {
    assertThat(MAIN.stream().map(ArchitectureTest::topPackage).distinct())
        .isSubsetOf(FLOORS.stream().flatMap(List::stream).toList());
  }

  @Test
  void packagesUseOnlyLowerFloors() {
    for (int floor = 0; floor < FLOORS.size(); floor++) {
      List<String> notLower =
          FLOORS.subList(floor, FLOORS.size()).stream().flatMap(List::stream).toList();
      for (String name : FLOORS.get(floor)) {
        String[] forbidden =
            notLower.stream()
                .filter(other -> !other.equals(name))
                .map(other -> "io.sluice." + other + "..")
                .toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage("io.sluice." + name + "..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .allowEmptyShould(true)
            .check(MAIN);
      }
    }
  }

  @Test
  void subpackagesFormNoCycle() {
    slices().matching("io.sluice.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void theEngineNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAnyPackage("io.sluice.engine", "io.sluice.model")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("io.sluice.engine", "io.sluice.model", "java..", "org.jspecify..")
        .check(MAIN);
  }

  @Test
  void theEngineHasNoThreadClockInputOutputOrChance() {
    noClasses()
        .that()
        .resideInAPackage("io.sluice.engine")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(io|nio|net|util\\.concurrent|util\\.logging)\\..*"
                + "|java\\.(lang\\.Thread|lang\\.System\\$Logger|util\\.Random|time\\.(Clock|Instant))")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .check(MAIN);
  }

  private static String topPackage(JavaClass type) {
    return type.getPackageName().split("\\.", -1)[2];
  }
}
