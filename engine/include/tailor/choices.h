/* The options that people chose, before they were marked right or wrong. */
#ifndef TAILOR_CHOICES_H
#define TAILOR_CHOICES_H

#include "tailor/error.h"

#include <stdint.h>

TAILOR_BEGIN_DECLS

enum { TAILOR_NO_CHOICE = UINT8_MAX };

/* Borrowed, and all zeros if they are not known. Options count from 1 or from 0, and up to 31. */
typedef struct {
    const uint8_t *chosen; /* per answer of the responses: the option, or TAILOR_NO_CHOICE */
    const int *keys;       /* per item: the right option, or -1 if it has no options */
    const int *counts;     /* per item: how many options it has, from 1; may be NULL */
    bool lettered;         /* people know option 1 as A */
} tailor_choices;

TAILOR_END_DECLS

#endif
