/* The models that calibration fits: an item model, and which of its parameters are estimated. */
#ifndef TAILOR_FAMILY_H
#define TAILOR_FAMILY_H

#include "tailor/item.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_FAMILY_RASCH,
    TAILOR_FAMILY_1PL,
    TAILOR_FAMILY_2PL,
    TAILOR_FAMILY_3PL,
    TAILOR_FAMILY_4PL,
    TAILOR_FAMILY_GRM,
    TAILOR_FAMILY_GPCM,
    TAILOR_FAMILY_PCM,
    TAILOR_FAMILY_RSM,
    TAILOR_FAMILY_NOMINAL,
    TAILOR_FAMILIES,
} tailor_family;

typedef enum {
    TAILOR_SLOPES_UNIT,   /* all are 1, and the latent variance is free */
    TAILOR_SLOPES_COMMON, /* one is shared by all items */
    TAILOR_SLOPES_OWN,
} tailor_slopes;

typedef struct {
    const char *name;
    tailor_model model;
    tailor_slopes slopes;
    bool lower, upper; /* whether each item has its own asymptote */
    bool shared_steps; /* its items differ only in their locations */
} tailor_family_properties;

/* family must be below TAILOR_FAMILIES. */
const tailor_family_properties *tailor_family_of(tailor_family family);
/* Such as "rasch", "3pl" or "gpcm". */
const char *tailor_family_name(tailor_family family);
/* The family of that name, in any letter case, or TAILOR_FAMILIES. */
tailor_family tailor_family_find(const char *name);
/* Whether its items may have more than two categories. */
bool tailor_family_is_polytomous(tailor_family family);

TAILOR_END_DECLS

#endif
