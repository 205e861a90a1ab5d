/** Files served from the jar. */
@NullMarked
package io.sluice.http.pages;

import org.jspecify.annotations.NullMarked;
