/* Finds the bank's content areas, and the content rules in force. */
#include "design/design.h"
#include "design/list.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ADDRESS(name) &tailor_content_##name,
static const tailor_content_descriptor *const RULES[] = {TAILOR_CONTENT_RULES(ADDRESS)};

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
            content->areas[content->area_count++] = (tailor_area){
                .name = names[i].name, .most = SIZE_MAX, .share_group = TAILOR_NO_SHARE};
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
tailor_status tailor_list_area(tailor_content_rules *content, tailor_entry *entry,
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

tailor_status tailor_design_read_content(tailor_design *design, tailor_error *err)
{
    tailor_status status = find_areas(design) ? TAILOR_OK : tailor_out_of_memory(err);
    for (size_t i = 0, count = 0; status == TAILOR_OK && i < TAILOR_CONTENT_RULE_COUNT; i++) {
        bool in_force = false;
        status = RULES[i]->read(design, &in_force, err);
        if (in_force)
            design->content.in_force[count++] = RULES[i];
    }
    return status;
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
