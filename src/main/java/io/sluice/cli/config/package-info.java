/** Reads the configuration file into the settings records that the other packages own. */
@NullMarked
package io.sluice.cli.config;

import org.jspecify.annotations.NullMarked;
