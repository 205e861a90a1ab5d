/** Threads, for the packages that need them. */
@NullMarked
package io.sluice.threads;

import org.jspecify.annotations.NullMarked;
