/** Runs admitted queries and keeps their results. */
@NullMarked
package io.sluice.backend;

import org.jspecify.annotations.NullMarked;
