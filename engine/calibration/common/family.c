#include "tailor/family.h"

#include <strings.h>

static const tailor_family_properties FAMILIES[TAILOR_FAMILIES] = {
    [TAILOR_FAMILY_RASCH] = {"rasch", TAILOR_BINARY, .slopes = TAILOR_SLOPES_UNIT},
    [TAILOR_FAMILY_1PL] = {"1pl", TAILOR_BINARY, .slopes = TAILOR_SLOPES_COMMON},
    [TAILOR_FAMILY_2PL] = {"2pl", TAILOR_BINARY, .slopes = TAILOR_SLOPES_OWN},
    [TAILOR_FAMILY_3PL] = {"3pl", TAILOR_BINARY, .slopes = TAILOR_SLOPES_OWN, .lower = true},
    [TAILOR_FAMILY_4PL] = {"4pl", TAILOR_BINARY, .slopes = TAILOR_SLOPES_OWN, .lower = true,
                           .upper = true},
    [TAILOR_FAMILY_GRM] = {"grm", TAILOR_GRADED, .slopes = TAILOR_SLOPES_OWN},
    [TAILOR_FAMILY_GPCM] = {"gpcm", TAILOR_PARTIAL_CREDIT, .slopes = TAILOR_SLOPES_OWN},
    [TAILOR_FAMILY_PCM] = {"pcm", TAILOR_PARTIAL_CREDIT, .slopes = TAILOR_SLOPES_UNIT},
    [TAILOR_FAMILY_RSM] = {"rsm", TAILOR_PARTIAL_CREDIT, .slopes = TAILOR_SLOPES_UNIT,
                           .shared_steps = true},
    [TAILOR_FAMILY_NOMINAL] = {"nominal", TAILOR_NOMINAL, .slopes = TAILOR_SLOPES_OWN},
};

const tailor_family_properties *tailor_family_of(tailor_family family)
{
    return &FAMILIES[family];
}

const char *tailor_family_name(tailor_family family)
{
    return FAMILIES[family].name;
}

tailor_family tailor_family_find(const char *name)
{
    for (int family = 0; family < TAILOR_FAMILIES; family++)
        if (strcasecmp(name, FAMILIES[family].name) == 0)
            return (tailor_family)family;
    return TAILOR_FAMILIES;
}

bool tailor_family_is_polytomous(tailor_family family)
{
    return tailor_model_properties_of(FAMILIES[family].model)->most_categories > 2;
}
