/* The names of the reasons for which a test ends. */
#include "stopping/stopping.h"

/* Those that no rule gives. */
static const tailor_stopping_descriptor OTHER_REASONS[] = {
    {.reason = TAILOR_STOP_NONE, .name = "none", .description = "the test is still going"},
    {.reason = TAILOR_STOP_BANK_EXHAUSTED,
     .name = "bank_exhausted",
     .description = "no more questions could be given"},
    {.reason = TAILOR_STOP_TIME, .name = "time_limit", .description = "time ran out"},
};

static const tailor_stopping_descriptor *rule_for(tailor_stop reason)
{
    static const tailor_stopping_descriptor UNKNOWN;
    for (size_t i = 0; i < TAILOR_STOPPING_RULE_COUNT; i++)
        if (tailor_stopping_table[i]->reason == reason)
            return tailor_stopping_table[i];
    for (size_t i = 0; i < sizeof OTHER_REASONS / sizeof *OTHER_REASONS; i++)
        if (OTHER_REASONS[i].reason == reason)
            return &OTHER_REASONS[i];
    return &UNKNOWN;
}

const char *tailor_stop_name(tailor_stop reason)
{
    return rule_for(reason)->name;
}

const char *tailor_stop_description(tailor_stop reason)
{
    return rule_for(reason)->description;
}
