/* The options that say who takes a simulated test, shared by simulate and tune. */
#ifndef UI_COMMANDS_SIMULATE_EXAMINEES_H
#define UI_COMMANDS_SIMULATE_EXAMINEES_H

#include "itembank/responses/ability_file.h"
#include "tailor/response_file.h"
#include "tailor/simulees.h"
#include "ui/cli/setup.h"

/* clang-format off */
#define UI_EXAMINEE_OPTIONS(count)                                                                 \
    {.name = "examinees", .kind = UI_INTEGER, .placeholder = "N", .fallback = G_STRINGIFY(count),  \
     .lowest = 1, .highest = 2e9, .help = "how many to simulate"},                                 \
    {.name = "distribution", .kind = UI_TEXT, .placeholder = "SPEC",                               \
     .help = "their abilities: normal:MEAN,SD, uniform:LOW,HIGH or one value; by default the "     \
             "design's prior"},                                                                    \
    {.name = "grid", .kind = UI_TEXT, .placeholder = "FROM:TO:STEP",                               \
     .help = "share the examinees among these abilities"},                                         \
    {.name = "abilities", .kind = UI_INPUT, .placeholder = "FILE",                                 \
     .help = "one examinee per row: theta, and optionally id, prior_mean and prior_sd"},           \
    {.name = "responses", .kind = UI_INPUT, .placeholder = "FILE",                                 \
     .help = "replay real answers, offering each person only the items they answered"},            \
    {.name = "true-bank", .kind = UI_INPUT, .placeholder = "BANK",                                 \
     .help = "answer by these parameters, while the test believes BANK's"},                        \
    {.name = "seed", .kind = UI_INTEGER, .placeholder = "S",                                       \
     .fallback = G_STRINGIFY(TAILOR_SIMULEES_SEED), .lowest = 0,                                   \
     .highest = 9007199254740992.0, .help = "fixes every random draw"}
/* clang-format on */

typedef struct {
    tailor_simulees population;
    const char *const *ids; /* NULL: they are numbered from 1 */
    char *description;

    /* What the population borrows. */
    tailor_read_options read_options;
    tailor_abilities *abilities;
    tailor_response_file *response_file;
    tailor_people people;
    ui_setup truth;
    tailor_bank *true_bank;
    const tailor_item **true_items;
} ui_examinees;

/* Drawn abilities follow the first design. Close it even on failure. */
tailor_status ui_examinees_open(const ui_arguments *arguments, const ui_setup *setup,
                                ui_examinees *out, tailor_error *err);
void ui_examinees_close(ui_examinees *examinees);
/* Valid until the next call with the same buffer. */
const char *ui_examinee_id(const ui_examinees *examinees, size_t index, char buffer[24]);

#endif
