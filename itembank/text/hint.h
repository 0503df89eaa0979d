/* Suggests what a mistyped name was meant to be. */
#ifndef TAILOR_TEXT_HINT_H
#define TAILOR_TEXT_HINT_H

#include <stddef.h>

/* Start from {.given = the name}, consider each candidate, then read best: NULL if none is near. */
typedef struct {
    const char *given, *best;
    size_t distance;
} tailor_hint;

void tailor_hint_consider(tailor_hint *hint, const char *candidate);

#endif
