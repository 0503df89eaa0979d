/* The result that every calibration method returns, and its notes. */
#include "calibration/common/preparation.h"
#include "tailor/numbers.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *tailor_item_status_name(tailor_item_status status)
{
    static const char *const NAMES[] = {
        [TAILOR_ITEM_ESTIMATED] = "estimated",   [TAILOR_ITEM_ANCHORED] = "anchored",
        [TAILOR_ITEM_UNANSWERED] = "unanswered", [TAILOR_ITEM_ALL_LOWEST] = "all_wrong",
        [TAILOR_ITEM_ALL_HIGHEST] = "all_right", [TAILOR_ITEM_CONSTANT] = "constant",
    };
    return NAMES[status];
}

tailor_item_priors tailor_item_priors_default(void)
{
    return (tailor_item_priors){.lower = {TAILOR_PRIOR_BETA, 5, 17},
                                .upper = {TAILOR_PRIOR_BETA, 20, 2},
                                .category_slope_sd = 3};
}

tailor_item_priors tailor_item_priors_scaled(tailor_item_priors priors, double scale)
{
    if (priors.slope.kind == TAILOR_PRIOR_LOGNORMAL)
        priors.slope.first += log(scale);
    if (priors.slope.kind == TAILOR_PRIOR_NORMAL) {
        priors.slope.first *= scale;
        priors.slope.second *= scale;
    }
    return priors;
}

bool tailor_calibrated_item_usable(const tailor_calibrated_item *item)
{
    return item->status == TAILOR_ITEM_ESTIMATED || item->status == TAILOR_ITEM_ANCHORED;
}

void tailor_calibration_free(tailor_calibration *calibration)
{
    if (!calibration)
        return;
    for (size_t i = 0; i < calibration->note_count; i++)
        free(calibration->notes[i]);
    free((void *)calibration->notes);
    free(calibration->items);
    free(calibration->population_of);
    free(calibration);
}

tailor_slopes tailor_calibration_slopes(const tailor_calibration *calibration)
{
    for (size_t i = 0; i < calibration->count; i++) {
        tailor_slopes slopes = tailor_family_of(calibration->items[i].family)->slopes;
        if (calibration->items[i].status == TAILOR_ITEM_ESTIMATED && slopes != TAILOR_SLOPES_OWN)
            return slopes;
    }
    return TAILOR_SLOPES_OWN;
}

double tailor_calibration_aic(const tailor_calibration *calibration)
{
    return 2 * ((double)calibration->parameters - calibration->log_likelihood);
}

double tailor_calibration_bic(const tailor_calibration *calibration)
{
    return (double)calibration->parameters * log((double)calibration->people) -
           2 * calibration->log_likelihood;
}

void tailor_calibration_note(tailor_calibration *calibration, const char *format, ...)
{
    enum { LONGEST = 2048 };
    char **notes =
        (char **)realloc((void *)calibration->notes, (calibration->note_count + 1) * sizeof *notes);
    if (!notes)
        return;
    calibration->notes = notes;
    char *note = malloc(LONGEST);
    if (!note)
        return;
    va_list arguments;
    va_start(arguments, format);
    tailor_vformat(note, LONGEST, format, arguments);
    va_end(arguments);
    notes[calibration->note_count++] = note;
}

tailor_item_name tailor_name_item(const tailor_calibration_spec *spec, size_t item)
{
    tailor_item_name name;
    if (!spec->ids) {
        (void)snprintf(name.text, sizeof name.text, "%zu", item + 1);
        return name;
    }
    const char *id = spec->ids[item];
    size_t end = sizeof name.text - 1;
    if (snprintf(name.text, sizeof name.text, "%s", id) > (int)end) {
        /* Cut between UTF-8 characters. */
        while (end > 0 && ((unsigned char)id[end] & 0xC0) == 0x80)
            end--;
        name.text[end] = '\0';
    }
    return name;
}

void tailor_calibration_note_items(tailor_calibration *calibration,
                                   const tailor_calibration_spec *spec,
                                   bool (*test)(const tailor_calibrated_item *item),
                                   const char *what)
{
    enum { LISTED = 12 };
    char list[LISTED * (sizeof(tailor_item_name) + 2)];
    size_t found = 0, length = 0;
    for (size_t i = 0; i < calibration->count; i++)
        if (test(&calibration->items[i]) && found++ < LISTED)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                       found > 1 ? ", " : "", tailor_name_item(spec, i).text);
    if (found > LISTED)
        tailor_calibration_note(calibration, "%s: %s and %zu more.", what, list, found - LISTED);
    else if (found > 0)
        tailor_calibration_note(calibration, "%s: %s.", what, list);
}

static bool has_unused_category(const tailor_calibrated_item *item)
{
    return item->unused != 0;
}

void tailor_calibration_note_unused(tailor_calibration *calibration,
                                    const tailor_calibration_spec *spec)
{
    tailor_calibration_note_items(
        calibration, spec, has_unused_category,
        "An unused category keeps its place, and counts as half an answer");
}
