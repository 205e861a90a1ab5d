/**
 * Who may do what: BigQuery's permissions and roles, bound on the resource hierarchy. A {@link
 * io.sluice.access.Policy} says what a principal holds, and {@link io.sluice.access.Access} what
 * each action needs. Everything here is immutable, so any thread may ask.
 */
@NullMarked
package io.sluice.access;

import org.jspecify.annotations.NullMarked;
