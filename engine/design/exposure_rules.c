/* Reads the exposure options, and writes and reads the derived gates.
 *
 * The option "gates" is for=FINGERPRINT, then ID=P for each item that is ever closed, with one
 * probability per band, separated by slashes. The fingerprint covers the bank and the options that
 * the gates were derived under. Stale gates still work, so that a stored session always replays. */
#include "design/design.h"
#include "design/exposure_method.h"
#include "design/list.h"
#include "kernels/threefry.h"
#include "tailor/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t mix(uint64_t hash, uint32_t word)
{
    return tailor_threefry((tailor_stream){{(uint32_t)hash, (uint32_t)(hash >> 32)}, 0}, word);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = mix(hash, (unsigned char)*text);
    return mix(hash, 0);
}

/* Single precision, so that a bank written out and read back has the same fingerprint. */
static uint64_t mix_number(uint64_t hash, double number)
{
    float rounded = (float)number + 0.0F;
    uint32_t word;
    memcpy(&word, &rounded, sizeof word);
    return mix(hash, word);
}

static bool bears_on_gates(const tailor_design *design, const tailor_option *option)
{
    /* The reporting scale places the cuts that are given on it. */
    if (!strcmp(option->group, "Reporting"))
        return tailor_option_is_numeric(option) && tailor_design_changes(design, "score-cut");
    return strcmp(option->group, "Delivery") != 0 && strcmp(option->name, "gates") != 0 &&
           strcmp(option->name, "scale") != 0;
}

static uint64_t fingerprint(const tailor_design *design, const tailor_exposure_method *method)
{
    uint64_t hash = 0;
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        if (!bears_on_gates(design, option) || !tailor_design_changes(design, option->name))
            continue;
        hash = mix_text(hash, option->name);
        const char *text = strcmp(option->name, "exposure") == 0
                               ? tailor_exposure_method_word(method)
                               : tailor_settings_text(design->settings, option->name);
        hash = tailor_option_is_numeric(option)
                   ? mix_number(hash, tailor_settings_number(design->settings, option->name))
                   : mix_text(hash, text);
    }
    const tailor_bank *bank = design->bank;
    for (size_t i = 0; i < bank->count; i++) {
        const tailor_item *item = &bank->items[i];
        const tailor_labels *labels = &bank->labels[i];
        hash = mix_text(mix_text(hash, labels->id), labels->area);
        hash = mix_text(mix_text(hash, labels->passage), labels->enemies);
        if (design->blueprint)
            hash = mix_text(hash, labels->attributes);
        hash = mix_number(mix_number(hash, item->lower), item->upper);
        for (int m = 0; m < bank->dimensions; m++)
            hash = mix_number(hash, item->slopes[m]);
        for (int k = 0; k + 1 < item->categories; k++)
            hash = mix_number(hash, item->intercepts[k]);
        for (int k = 0;
             tailor_model_properties_of(item->model)->unordered && k + 1 < item->categories; k++)
            hash = mix_number(hash, item->scoring[k]);
    }
    return hash;
}

static tailor_status read_gates(void *context, tailor_list *list, tailor_error *err)
{
    tailor_design *design = context;
    tailor_exposure_rules *rules = &design->exposure;
    const tailor_entry *stamp = &list->entries[0];
    if (strcmp(stamp->name, "for") != 0 || !stamp->value)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "this value was not written by Tailor; remove it, and it is derived");
    rules->gates_given = true;
    /* Sympson and Hetter's gates serve any method that derives its own as they do. */
    uint64_t stamped = strtoull(stamp->value, NULL, 16);
    rules->gates_current = stamped == fingerprint(design, rules->method) ||
                           (!rules->method->derive_gate &&
                            stamped == fingerprint(design, &tailor_exposure_sympson_hetter));
    for (size_t i = 1; i < list->count; i++) {
        tailor_item_id item =
            tailor_bank_find(design->bank, tailor_list_unescape(list->entries[i].name));
        char *cursor = list->entries[i].value, *text;
        for (size_t band = 0; item != TAILOR_NO_ITEM && band < rules->bands &&
                              (text = tailor_list_piece(&cursor, "/"));
             band++) {
            double gate;
            if (tailor_list_number(text, 0, 1, &gate, err) != TAILOR_OK)
                return TAILOR_ERR_DESIGN;
            rules->gates[band * design->bank->count + item] = (float)gate;
        }
    }
    return TAILOR_OK;
}

char *tailor_design_write_gates(const tailor_design *design, const float *gates)
{
    char *text = NULL;
    size_t size, items = design->bank->count, bands = design->exposure.bands;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    bool written =
        fprintf(out, "for=%016" PRIx64, fingerprint(design, design->exposure.method)) > 0;
    for (size_t i = 0; i < items; i++) {
        bool closes = false;
        for (size_t band = 0; band < bands; band++)
            closes |= gates[band * items + i] < 1;
        if (!closes)
            continue;
        written &= fputc(',', out) != EOF;
        written &= tailor_list_write_name(design->bank->labels[i].id, out);
        for (size_t band = 0; band < bands; band++) {
            char gate[32];
            tailor_format(gate, sizeof gate, "%c%.4g", band ? '/' : '=', gates[band * items + i]);
            written &= fputs(gate, out) != EOF;
        }
    }
    if (fclose(out) == 0 && written)
        return text;
    free(text);
    return NULL;
}

static tailor_status read_bands(void *context, tailor_list *list, tailor_error *err)
{
    tailor_design *design = context;
    if (!tailor_design_has_cap(design))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "bands need exposure = %s",
                           tailor_exposure_readers("exposure-bands").text);
    design->exposure.bands = list->count + 1;
    return tailor_list_rising(list, design->grid.lowest, design->grid.highest, TAILOR_MAX_BANDS - 1,
                              design->exposure.edges, err);
}

static tailor_status check_cap(const tailor_design *design, tailor_error *err)
{
    const tailor_exposure_rules *rules = &design->exposure;
    if (design->selection.start_item_count > 0 && rules->cap < 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "everyone sees the start-items, so max-exposure = %g cannot hold; drop "
                           "start-items, or use exposure = randomesque",
                           rules->cap);
    size_t length = tailor_design_shortest(design), usable = design->content.usable;
    /* Beside area rules the cap is one of several that give way in a declared order, so it is
     * refused only if even tests of min-items would break it. */
    size_t judged = design->content.has_area_rules && design->stopping.min_items < length
                        ? design->stopping.min_items
                        : length;
    if (rules->cap * (double)usable < (double)judged - 1e-9)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "max-exposure = %g is impossible: tests of at least %zu items from a "
                           "bank of %zu need a cap of %.4g or more",
                           rules->cap, length, usable,
                           ceil((double)length / (double)usable * 1e4 - 1e-6) / 1e4);
    return TAILOR_OK;
}

static tailor_status open_gates(tailor_design *design, tailor_error *err)
{
    tailor_exposure_rules *rules = &design->exposure;
    const tailor_content_rules *content = &design->content;
    size_t items = design->bank->count;
    rules->gates = calloc(rules->bands * items, sizeof *rules->gates);
    rules->gate_key = calloc(items, sizeof *rules->gate_key);
    if (!rules->gates || !rules->gate_key)
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < rules->bands * items; i++)
        rules->gates[i] = 1;
    for (tailor_item_id i = 0; i < items; i++) {
        uint32_t passage = content->passage_of ? content->passage_of[i] : TAILOR_NO_PASSAGE;
        rules->gate_key[i] = passage == TAILOR_NO_PASSAGE
                                 ? i
                                 : content->passages.members[content->passages.starts[passage]];
    }
    if (!rules->method->derives_gates)
        return TAILOR_OK;
    return tailor_list_read(design->settings, "gates", read_gates, design, err);
}

tailor_status tailor_design_imply_exposure(tailor_design *design, tailor_error *err)
{
    const tailor_exposure_method *method = tailor_exposure_method_of(design->settings);
    design->exposure.method = method;
    design->exposure.implied = !tailor_settings_is_set(design->settings, "exposure");
    if (!method->implied_by)
        return TAILOR_OK;
    return tailor_settings_set(design->settings, "exposure", tailor_exposure_method_word(method),
                               err);
}

tailor_status tailor_design_read_exposure(tailor_design *design, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_exposure_rules *rules = &design->exposure;
    rules->cap = tailor_settings_number(settings, "max-exposure");
    rules->choices = (size_t)tailor_settings_number(settings, "randomesque");
    rules->strata = (size_t)tailor_settings_number(settings, "strata");
    rules->bands = 1;
    tailor_status status = tailor_list_read(settings, "exposure-bands", read_bands, design, err);
    if (status == TAILOR_OK && rules->method->prepare)
        status = rules->method->prepare(design, err);
    if (status != TAILOR_OK || !rules->method->holds_cap)
        return status;
    status = check_cap(design, err);
    return status != TAILOR_OK ? status : open_gates(design, err);
}
