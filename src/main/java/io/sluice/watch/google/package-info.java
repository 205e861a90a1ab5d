/** What is asked of Google's two APIs, how their answers are read, and the HTTP in between. */
@NullMarked
package io.sluice.watch.google;

import org.jspecify.annotations.NullMarked;
