/* Finds the bank's content areas, and reads their shares, minimums and maximums. */
#include "design/design.h"
#include "design/list.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UNNAMED SIZE_MAX

static bool find_areas(tailor_design *design)
{
    const tailor_bank *bank = design->bank;
    tailor_content_rules *content = &design->content;
    tailor_name *names = calloc(bank->count, sizeof *names);
    content->areas = calloc(bank->count, sizeof *content->areas);
    content->area_of = calloc(bank->count, sizeof *content->area_of);
    bool allocated = names && content->areas && content->area_of, any = false;
    for (tailor_item_id i = 0; allocated && i < bank->count; i++) {
        names[i] = (tailor_name){bank->labels[i].area ? bank->labels[i].area : "", i};
        any |= bank->labels[i].area != NULL;
    }
    if (any)
        qsort(names, bank->count, sizeof *names, tailor_name_compare);
    for (size_t i = 0; allocated && i < bank->count; i++) {
        if (i == 0 || strcmp(names[i - 1].name, names[i].name) != 0)
            content->areas[content->area_count++] =
                (tailor_area){.name = names[i].name, .most = SIZE_MAX, .share_group = UNNAMED};
        content->area_of[names[i].item] = (uint32_t)content->area_count - 1;
    }
    free(names);
    return allocated;
}

static tailor_status unknown_area(const tailor_content_rules *content, const char *name,
                                  tailor_error *err)
{
    char known[400] = "";
    for (size_t a = 0; a < content->area_count; a++) {
        size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "",
                       content->areas[a].name);
    }
    if (!*known)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "there is no area '%s', since the bank has no area column", name);
    return tailor_fail(err, TAILOR_ERR_DESIGN, "the bank has no area '%s'; it has %s", name, known);
}

/* The exact spelling wins over one that differs in letter case. */
static tailor_status entry_area(tailor_content_rules *content, tailor_entry *entry,
                                tailor_area **out, tailor_error *err)
{
    *out = NULL;
    tailor_list_unescape(entry->name);
    for (size_t a = 0; a < content->area_count; a++) {
        const char *name = content->areas[a].name;
        if (strcmp(name, entry->name) == 0 || (!*out && strcasecmp(name, entry->name) == 0))
            *out = &content->areas[a];
    }
    if (!entry->value)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "'%s' is not AREA=NUMBER; commas separate the entries, and decimals "
                           "take a point",
                           entry->name);
    return *out ? TAILOR_OK : unknown_area(content, entry->name, err);
}

static tailor_status read_share(tailor_entry *entry, double *share, tailor_error *err)
{
    size_t length = strlen(entry->value);
    bool percent = length > 0 && entry->value[length - 1] == '%';
    entry->value[length - percent] = '\0';
    tailor_status status = tailor_list_number(entry->value, 0, 1e6, share, err);
    *share /= percent ? 100 : 1;
    return status;
}

static tailor_status read_balance(void *context, tailor_list *list, tailor_error *err)
{
    tailor_content_rules *content = context;
    content->shares = calloc(list->count + 1, sizeof *content->shares);
    if (!content->shares)
        return tailor_out_of_memory(err);
    double total = 0;
    for (size_t i = 0; i < list->count; i++) {
        tailor_area *area;
        if (entry_area(content, &list->entries[i], &area, err) != TAILOR_OK ||
            read_share(&list->entries[i], &content->shares[i], err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (area->share_group != UNNAMED)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "area %s is named twice", area->name);
        area->share_group = i;
        total += content->shares[i];
    }
    content->share_groups = list->count + 1;
    if (list->count < content->area_count && total < 1 - 1e-9) {
        content->shares[list->count] = 1 - total;
        total = 1;
    } else if (list->count < content->area_count && total > 1 + 1e-9 && fabs(total - 100) > 1e-9) {
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "the shares sum to %g and leave areas out, so what those get is "
            "unclear; name every area, or write fractions (0.3) or percentages (30%%)",
            total);
    }
    if (total == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "every share is 0");
    for (size_t group = 0; group < content->share_groups; group++)
        content->shares[group] /= total;
    return TAILOR_OK;
}

static tailor_status read_counts(void *context, tailor_list *list, tailor_error *err)
{
    tailor_content_rules *content = context;
    bool minimums = strcmp(list->option, "area-min") == 0;
    for (size_t i = 0; i < list->count; i++) {
        tailor_area *area;
        double count;
        if (entry_area(content, &list->entries[i], &area, err) != TAILOR_OK ||
            tailor_list_number(list->entries[i].value, 0, 10000, &count, err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (count != floor(count))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "%g is not a whole number of items", count);
        *(minimums ? &area->fewest : &area->most) = (size_t)count;
    }
    content->has_minimums |= minimums;
    content->has_area_rules = true;
    return TAILOR_OK;
}

/* An area that may supply nothing is the same as excluded items. */
static void count_usable(tailor_design *design)
{
    tailor_content_rules *content = &design->content;
    for (size_t i = 0; i < design->bank->count; i++) {
        tailor_area *area = &content->areas[content->area_of[i]];
        if (area->share_group == UNNAMED)
            area->share_group = content->shares ? content->share_groups - 1 : 0;
        if (area->most == 0 || (content->shares && content->shares[area->share_group] == 0))
            content->excluded[i] = TAILOR_INELIGIBLE_EXCLUDED;
        area->items += !content->excluded[i];
        content->usable += !content->excluded[i];
    }
}

static tailor_status check_counts(tailor_design *design, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    size_t required = 0, possible = 0;
    for (const tailor_area *area = content->areas; area < content->areas + content->area_count;
         area++) {
        size_t most = area->most < area->items ? area->most : area->items;
        if (area->fewest > most)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "area-min asks for %zu items from %s, but %s only %zu", area->fewest,
                               area->name, most == area->most ? "area-max allows" : "it can supply",
                               most);
        required += area->fewest;
        possible += most;
    }
    if (possible == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the content rules exclude every item");
    if (required > design->stopping.max_items)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "area-min asks for %zu items in all, but max-items is %zu", required,
                           design->stopping.max_items);
    content->reachable = content->usable;
    if (possible < tailor_design_shortest(design))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "area-max allows %zu items in all, but a test needs at least %zu",
                           possible, tailor_design_shortest(design));
    content->reachable = possible;
    return TAILOR_OK;
}

tailor_status tailor_design_read_areas(tailor_design *design, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    if (!find_areas(design))
        return tailor_out_of_memory(err);
    tailor_status status =
        tailor_list_read(design->settings, "balance", read_balance, content, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(design->settings, "area-min", read_counts, content, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(design->settings, "area-max", read_counts, content, err);
    if (status != TAILOR_OK)
        return status;
    content->has_area_rules |= content->shares != NULL;
    count_usable(design);
    return check_counts(design, err);
}

size_t tailor_design_area_count(const tailor_design *design)
{
    return design->content.area_count;
}

size_t tailor_design_area_of(const tailor_design *design, tailor_item_id item)
{
    return item < design->bank->count ? design->content.area_of[item] : SIZE_MAX;
}

tailor_area_rule tailor_design_area(const tailor_design *design, size_t area)
{
    const tailor_content_rules *content = &design->content;
    if (area >= content->area_count)
        return (tailor_area_rule){.share = NAN};
    const tailor_area *own = &content->areas[area];
    bool named = content->shares && own->share_group + 1 < content->share_groups;
    return (tailor_area_rule){own->name, own->items, own->fewest, own->most,
                              named ? content->shares[own->share_group] : NAN};
}

bool tailor_design_has_area_rules(const tailor_design *design)
{
    return design->content.has_area_rules;
}
