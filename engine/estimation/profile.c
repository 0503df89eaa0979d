/* What answers and their profile say of each trait. */
#include "model/bank.h"
#include "tailor/score.h"

#include <math.h>
#include <string.h>

double tailor_profile_se(const tailor_profile *profile, int trait)
{
    return sqrt(profile->covariance[trait * profile->dimensions + trait]);
}

bool tailor_answers_measure(const tailor_bank *bank, const tailor_answer *answers, size_t count,
                            int trait)
{
    for (size_t i = 0; i < count; i++)
        if (answers[i].category != TAILOR_UNSCORED &&
            bank->items[answers[i].item].slopes[trait] != 0)
            return true;
    return false;
}

static int main_trait(const tailor_item *item, int dimensions)
{
    int steepest = 0;
    for (int trait = 1; trait < dimensions; trait++)
        if (fabs(item->slopes[trait]) > fabs(item->slopes[steepest]))
            steepest = trait;
    return steepest;
}

const char *tailor_trait_name(const tailor_bank *bank, int trait)
{
    if (bank->dimensions == 1)
        return NULL;
    const char *name = NULL;
    for (size_t i = 0; !name && i < bank->count; i++)
        if (main_trait(&bank->items[i], bank->dimensions) == trait)
            name = bank->labels[i].area;
    for (size_t i = 0; name && i < bank->count; i++) {
        const char *area = bank->labels[i].area;
        bool belongs = main_trait(&bank->items[i], bank->dimensions) == trait;
        if (area && belongs != (strcmp(area, name) == 0))
            return NULL;
    }
    return name;
}
