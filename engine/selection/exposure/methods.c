/* Looks methods up in their table. */
#include "selection/exposure/method.h"
#include "tailor/numbers.h"

#include <string.h>

#define ROW(name, word, help) {word, &tailor_exposure_##name},
static const struct {
    const char *word;
    const tailor_exposure_method *method;
} METHODS[] = {TAILOR_EXPOSURE_METHODS(ROW)};
enum { METHOD_COUNT = sizeof METHODS / sizeof *METHODS };

static bool reads(const tailor_exposure_method *method, const char *option)
{
    for (size_t i = 0; i < TAILOR_MOST_METHOD_OPTIONS && method->options[i]; i++)
        if (strcmp(method->options[i], option) == 0)
            return true;
    return method->holds_cap &&
           (strcmp(option, "max-exposure") == 0 || strcmp(option, "exposure-bands") == 0);
}

/* Of two methods that are both asked for, one that holds a cap wins, and otherwise the one that
 * reads the other's option too. */
static bool outranks(const tailor_exposure_method *one, const tailor_exposure_method *other)
{
    return one->holds_cap != other->holds_cap ? one->holds_cap : reads(one, other->implied_by);
}

const tailor_exposure_method *tailor_exposure_method_of(const tailor_settings *settings)
{
    bool named = tailor_settings_is_set(settings, "exposure");
    const tailor_exposure_method *implied = NULL;
    for (size_t i = 0; !named && i < METHOD_COUNT; i++) {
        const tailor_exposure_method *method = METHODS[i].method;
        if (method->implied_by && tailor_settings_is_set(settings, method->implied_by) &&
            (!implied || outranks(method, implied)))
            implied = method;
    }
    return implied ? implied : METHODS[(size_t)tailor_settings_number(settings, "exposure")].method;
}

const char *tailor_exposure_method_word(const tailor_exposure_method *method)
{
    size_t i = 0;
    while (i + 1 < METHOD_COUNT && METHODS[i].method != method)
        i++;
    return METHODS[i].word;
}

bool tailor_exposure_reads(const tailor_settings *settings, const char *option)
{
    return reads(tailor_exposure_method_of(settings), option);
}

tailor_method_words tailor_exposure_readers(const char *option)
{
    tailor_method_words words = {""};
    size_t left = 0;
    for (size_t i = 0; i < METHOD_COUNT; i++)
        left += reads(METHODS[i].method, option);
    for (size_t i = 0; i < METHOD_COUNT; i++) {
        if (!reads(METHODS[i].method, option))
            continue;
        size_t used = strlen(words.text);
        const char *joint = --left == 0 ? " or " : ", ";
        tailor_format(words.text + used, sizeof words.text - used, "%s%s", used ? joint : "",
                      METHODS[i].word);
    }
    return words;
}

bool tailor_design_has_cap(const tailor_design *design)
{
    return design->exposure.method->holds_cap;
}

bool tailor_design_sets_prices(const tailor_design *design)
{
    return design->exposure.method->sets_prices;
}

bool tailor_design_shares_exposure(const tailor_design *design)
{
    return design->exposure.method->move_gate != NULL;
}

bool tailor_design_needs_gates(const tailor_design *design)
{
    return design->exposure.method->derives_gates && !design->exposure.gates_current;
}

bool tailor_design_depends_on_length(const tailor_design *design)
{
    const tailor_exposure_method *method = design->exposure.method;
    /* A shorter limit changes which whole tests a blueprint allows. */
    return method->holds_cap || method->progress_by_se ||
           (design->blueprint && design->blueprint->shortest < design->blueprint->longest);
}
