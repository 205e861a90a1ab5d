/** The commands, and the wiring of the packages below into a running service. */
@NullMarked
package io.sluice.cli;

import org.jspecify.annotations.NullMarked;
