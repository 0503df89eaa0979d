/* Reads a design's forms. The option form-items lists every module of the first form, stage by
 * stage, then those of the second, and so on; routing lists their cuts in the same order. */
#include "selection/constraints/item_sets.h"
#include "tailor/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_for_adaptive_tests(const tailor_option *option)
{
    if (strcmp(option->group, "Stopping") == 0)
        return strcmp(option->name, "max-items") != 0;
    return strcmp(option->group, "Exposure") == 0 || strcmp(option->name, "classify") == 0 ||
           strcmp(option->name, "select") == 0 || strcmp(option->name, "start-items") == 0;
}

void tailor_settings_drop_adaptive(tailor_settings *settings)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++)
        if (is_for_adaptive_tests(option))
            tailor_settings_set(settings, option->name, "", NULL);
}

static void list_unused_options(const tailor_settings *settings, char *list, size_t size)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        /* Nobody writes gates by hand, and a form's own design says se = 0. */
        bool implied =
            strcmp(option->name, "gates") == 0 ||
            (strcmp(option->name, "se") == 0 && tailor_settings_number(settings, "se") == 0);
        size_t used = strlen(list);
        if (is_for_adaptive_tests(option) && tailor_settings_is_set(settings, option->name) &&
            !implied)
            tailor_format(list + used, size - used, "%s%s", used ? ", " : "", option->name);
    }
}

tailor_status tailor_design_imply_forms(tailor_design *design, tailor_error *err)
{
    tailor_settings *settings = design->settings;
    if (!tailor_settings_is_set(settings, "form-items")) {
        if (tailor_settings_is_set(settings, "stages") ||
            tailor_settings_is_set(settings, "routing"))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "stages and routing need `form-items`; tailor assemble writes all "
                               "three as a design file");
        return TAILOR_OK;
    }
    list_unused_options(settings, design->forms.unused_options,
                        sizeof design->forms.unused_options);
    tailor_settings_drop_adaptive(settings);
    return tailor_settings_set(settings, "se", "0", err);
}

static tailor_status read_stages(void *context, tailor_list *list, tailor_error *err)
{
    tailor_form_rules *forms = context;
    if (list->count > TAILOR_MAX_STAGES)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the limit is %d stages", TAILOR_MAX_STAGES);
    forms->stage_count = list->count;
    for (size_t stage = 0; stage < list->count; stage++) {
        double width;
        if (tailor_list_number(list->entries[stage].name, 1, TAILOR_MAX_MODULES, &width, err) !=
            TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (width != floor(width))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "%g is not a whole number", width);
        forms->stage_starts[stage + 1] = forms->stage_starts[stage] + (size_t)width;
    }
    return TAILOR_OK;
}

typedef struct {
    tailor_design *design;
    tailor_set_builder modules;
    uint32_t *last_form; /* per item: the last form that held it, from 1 */
} module_reader;

static tailor_status read_module(module_reader *reader, char *cursor, tailor_error *err)
{
    const tailor_design *design = reader->design;
    uint32_t module = reader->modules.sets++;
    uint32_t form = module / (uint32_t)tailor_forms_modules(&design->forms) + 1;
    size_t before = reader->modules.count;
    for (char *name; (name = tailor_list_piece(&cursor, "+"));) {
        tailor_item_id item;
        if (tailor_list_item(design->bank, name, &item, err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (reader->last_form[item] == form)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "form %u has item %s twice", form, name);
        reader->last_form[item] = form;
        if (!design->content.excluded[item] &&
            tailor_sets_join(&reader->modules, module, item, err) != TAILOR_OK)
            return TAILOR_ERR_MEMORY;
    }
    if (reader->modules.count == before)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "set %u has no item that is not excluded",
                           module + 1);
    return TAILOR_OK;
}

static tailor_status read_modules(void *context, tailor_list *list, tailor_error *err)
{
    tailor_design *design = context;
    tailor_form_rules *forms = &design->forms;
    size_t each = tailor_forms_modules(forms);
    if (list->count % each != 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%zu sets of items, but the stages need %zu for each form", list->count,
                           each);
    forms->count = list->count / each;
    if (forms->count > TAILOR_MAX_FORMS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the limit is %d forms; join each one's items with +, as q1+q2,q7+q8",
                           TAILOR_MAX_FORMS);
    module_reader reader = {
        design, {.bank = design->bank}, calloc(design->bank->count, sizeof *reader.last_form)};
    tailor_status status = reader.last_form ? TAILOR_OK : tailor_out_of_memory(err);
    for (size_t i = 0; status == TAILOR_OK && i < list->count; i++)
        status = read_module(&reader, list->entries[i].name, err);
    if (status == TAILOR_OK && (!tailor_sets_pack(&reader.modules, false, &forms->modules) ||
                                !tailor_sets_pack(&reader.modules, true, &forms->modules_of)))
        status = tailor_out_of_memory(err);
    free(reader.modules.pairs);
    free(reader.last_form);
    return status;
}

static size_t cuts_needed(const tailor_form_rules *forms)
{
    return forms->count * (tailor_forms_modules(forms) - forms->stage_count);
}

static tailor_status read_routing(void *context, tailor_list *list, tailor_error *err)
{
    tailor_form_rules *forms = context;
    if (list->count != cuts_needed(forms))
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "%zu values, but %zu are needed: one between each two modules of a stage", list->count,
            cuts_needed(forms));
    tailor_list cuts = *list;
    for (size_t i = 0; i < forms->count * forms->stage_count; i++, cuts.entries += cuts.count) {
        const size_t *starts = &forms->stage_starts[i % forms->stage_count];
        size_t first = i / forms->stage_count * tailor_forms_modules(forms) + starts[0];
        cuts.count = starts[1] - starts[0] - 1;
        if (tailor_list_rising(&cuts, -20, 20, cuts.count, &forms->floors[first + 1], err) !=
            TAILOR_OK)
            return TAILOR_ERR_DESIGN;
    }
    return TAILOR_OK;
}

static tailor_status read_floors(tailor_design *design, tailor_error *err)
{
    tailor_form_rules *forms = &design->forms;
    if (cuts_needed(forms) > 0 && design->bank->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "routing needs a bank of one dimension");
    if (cuts_needed(forms) > 0 && !tailor_settings_is_set(design->settings, "routing"))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "these stages need `routing`, with %zu values",
                           cuts_needed(forms));
    forms->floors = calloc(forms->modules.count, sizeof *forms->floors);
    if (!forms->floors)
        return tailor_out_of_memory(err);
    for (size_t module = 0; module < forms->modules.count; module++)
        forms->floors[module] = -INFINITY;
    return tailor_list_read(design->settings, "routing", read_routing, forms, err);
}

/* A form is given whole, so its routes set the length, and no rule on stopping or content acts. */
static tailor_status set_lengths(tailor_design *design, tailor_error *err)
{
    size_t shortest = SIZE_MAX, longest = 0;
    for (size_t form = 0; form < design->forms.count; form++) {
        size_t least[TAILOR_MAX_STAGES] = {0}, most[TAILOR_MAX_STAGES] = {0}, low = 0, high = 0;
        for (size_t i = 0; i < tailor_forms_modules(&design->forms); i++) {
            tailor_module module = tailor_design_module(design, form, i);
            if (module.level == 0 || module.count < least[module.stage])
                least[module.stage] = module.count;
            if (module.count > most[module.stage])
                most[module.stage] = module.count;
        }
        for (size_t stage = 0; stage < TAILOR_MAX_STAGES; stage++) {
            low += least[stage];
            high += most[stage];
        }
        shortest = low < shortest ? low : shortest;
        longest = high > longest ? high : longest;
    }
    double limit = tailor_settings_is_set(design->settings, "max-items")
                       ? tailor_settings_number(design->settings, "max-items")
                       : tailor_option_find("max-items")->highest;
    if ((double)longest > limit)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "max-items is %g, but a form is given whole, and has %zu items", limit,
                           longest);
    design->forms.shortest = shortest;
    design->stopping.min_items = 0;
    design->stopping.max_items = design->content.reachable = longest;
    design->stopping.before_selection.count = 0;
    memcpy((void *)design->forms.set_aside, (const void *)design->content.in_force,
           sizeof design->forms.set_aside);
    design->content.in_force[0] = NULL;
    return tailor_settings_set_number(design->settings, "max-items", (double)longest, err);
}

tailor_status tailor_design_read_forms(tailor_design *design, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    if (!tailor_settings_is_set(settings, "form-items"))
        return TAILOR_OK;
    design->forms.stage_count = design->forms.stage_starts[1] = 1;
    tailor_status status = tailor_list_read(settings, "stages", read_stages, &design->forms, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(settings, "form-items", read_modules, design, err);
    if (status == TAILOR_OK && design->forms.count == 0)
        status = tailor_fail(err, TAILOR_ERR_DESIGN, "form-items names no item");
    if (status == TAILOR_OK)
        status = read_floors(design, err);
    return status != TAILOR_OK ? status : set_lengths(design, err);
}

size_t tailor_design_form_count(const tailor_design *design)
{
    return design->forms.count;
}

size_t tailor_design_module_count(const tailor_design *design)
{
    return tailor_forms_modules(&design->forms);
}

tailor_module tailor_design_module(const tailor_design *design, size_t form, size_t module)
{
    const tailor_form_rules *forms = &design->forms;
    if (form >= forms->count || module >= tailor_forms_modules(forms))
        return (tailor_module){0};
    size_t stage = tailor_forms_stage_of(forms, module);
    size_t set = form * tailor_forms_modules(forms) + module;
    return (tailor_module){
        .stage = stage,
        .level = module - forms->stage_starts[stage],
        .items = forms->modules.members + forms->modules.starts[set],
        .count = forms->modules.starts[set + 1] - forms->modules.starts[set],
        .from = forms->floors[set],
        .to = module + 1 < forms->stage_starts[stage + 1] ? forms->floors[set + 1] : INFINITY,
    };
}

size_t tailor_design_fixed_form(const tailor_design *design, size_t form,
                                const tailor_item_id **items)
{
    tailor_module whole = tailor_design_module_count(design) == 1
                              ? tailor_design_module(design, form, 0)
                              : (tailor_module){0};
    *items = whole.items;
    return whole.count;
}
