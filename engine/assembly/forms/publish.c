/* Writes a draft as a design's options: each module's items in the order of delivery, and the
 * routing. Two neighbouring modules are divided where their information curves cross, so that each
 * examinee takes the more informative (Luecht, Brumfield and Breithaupt 2006). */
#include "assembly/forms/problem.h"

#include "assembly/blueprint.h"
#include "design/list.h"
#include "tailor/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { BY_PASSAGE_ORDER, BY_LOWEST_ORDER, BY_FIRST_ITEM, BY_ITEM_ORDER, BY_ITEM, KEY_COUNT };

typedef struct {
    double keys[KEY_COUNT];
} ranked_item;

static int compare_ranks(const void *left, const void *right)
{
    const double *one = ((const ranked_item *)left)->keys;
    const double *other = ((const ranked_item *)right)->keys;
    for (int key = 0; key < KEY_COUNT; key++)
        if (one[key] != other[key])
            return one[key] < other[key] ? -1 : 1;
    return 0;
}

/* A passage's items stay together, at the place of the earliest. */
static ranked_item rank_item(const tailor_design *design, const tailor_place *form,
                             tailor_item_id item)
{
    const tailor_content_rules *content = &design->content;
    const double *order = design->blueprint->item_order;
    double own = order ? order[item] : 0;
    ranked_item rank = {{INFINITY, own, item, own, item}};
    uint32_t passage = content->passage_of ? content->passage_of[item] : TAILOR_NO_PASSAGE;
    if (passage == TAILOR_NO_PASSAGE)
        return rank;
    const uint32_t *members = content->passages.members, *starts = content->passages.starts;
    if (design->blueprint->passage_order)
        rank.keys[BY_PASSAGE_ORDER] = design->blueprint->passage_order[passage];
    rank.keys[BY_FIRST_ITEM] = members[starts[passage]];
    for (uint32_t at = starts[passage]; order && at < starts[passage + 1]; at++)
        if (form[members[at]])
            rank.keys[BY_LOWEST_ORDER] = fmin(rank.keys[BY_LOWEST_ORDER], order[members[at]]);
    return rank;
}

typedef struct {
    const tailor_forms_problem *problem;
    const tailor_place *places;
} publisher;

static bool write_modules(const publisher *p, FILE *out)
{
    const tailor_forms_problem *problem = p->problem;
    ranked_item *ranks = calloc(problem->items, sizeof *ranks);
    bool written = ranks != NULL;
    for (size_t set = 0; written && set < problem->forms * problem->modules; set++) {
        const tailor_place *form = p->places + set / problem->modules * problem->variables;
        size_t count = 0;
        for (tailor_item_id item = 0; item < problem->items; item++)
            if (form[item] == set % problem->modules + 1)
                ranks[count++] = rank_item(problem->design, form, item);
        qsort(ranks, count, sizeof *ranks, compare_ranks);
        for (size_t i = 0; i < count; i++) {
            if (i > 0 || set > 0)
                written &= fputc(i > 0 ? '+' : ',', out) != EOF;
            written &= tailor_list_write_name(
                problem->design->bank->labels[(size_t)ranks[i].keys[BY_ITEM]].id, out);
        }
    }
    free(ranks);
    return written;
}

static bool write_stages(const publisher *p, FILE *out)
{
    const tailor_form_rules *shape = &p->problem->shape;
    bool written = true;
    for (size_t stage = 0; p->problem->modules > 1 && stage < shape->stage_count; stage++)
        written &= fprintf(out, "%s%zu", stage ? "," : "",
                           shape->stage_starts[stage + 1] - shape->stage_starts[stage]) > 0;
    return written;
}

/* The mean of the abilities that the module is meant for. */
static double centre_of(const tailor_forms_problem *problem, size_t module)
{
    double sum = 0, weight = 0;
    for (size_t k = 0; k < problem->points; k++) {
        sum += problem->shares[module][k] * problem->at[k];
        weight += problem->shares[module][k];
    }
    return sum / weight;
}

static bool harder_is_better(const tailor_forms_problem *problem, const tailor_place *form,
                             size_t easier, double theta)
{
    double advantage = 0;
    for (size_t item = 0; item < problem->items; item++)
        if (form[item] == easier + 1 || form[item] == easier + 2)
            advantage += (form[item] == easier + 2 ? 1 : -1) *
                         tailor_item_information(&problem->design->bank->items[item], theta);
    return advantage > TAILOR_ASSEMBLY_TIE;
}

/* Between the two modules' centres, so that the cuts rise: midway, unless the curves cross. */
static double cut_above(const tailor_forms_problem *problem, const tailor_place *form,
                        size_t easier)
{
    enum { HALVINGS = 14 };
    double low = centre_of(problem, easier), high = centre_of(problem, easier + 1);
    bool cross = !harder_is_better(problem, form, easier, low) &&
                 harder_is_better(problem, form, easier, high);
    for (int i = 0; cross && i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(harder_is_better(problem, form, easier, middle) ? &high : &low) = middle;
    }
    return (low + high) / 2;
}

static bool write_routing(const publisher *p, FILE *out)
{
    const tailor_forms_problem *problem = p->problem;
    const char *separator = "";
    bool written = true;
    for (size_t set = 0; set < problem->forms * problem->modules; set++) {
        size_t module = set % problem->modules;
        size_t stage = tailor_forms_stage_of(&problem->shape, module);
        if (module + 1 == problem->shape.stage_starts[stage + 1])
            continue;
        char cut[32];
        tailor_format(
            cut, sizeof cut, "%s%.6g", separator,
            cut_above(problem, p->places + set / problem->modules * problem->variables, module));
        written &= fputs(cut, out) != EOF;
        separator = ",";
    }
    return written;
}

tailor_status tailor_forms_publish(const tailor_forms_problem *problem, const tailor_place *places,
                                   tailor_settings *settings, tailor_error *err)
{
    static const struct {
        const char *option;
        bool (*write)(const publisher *, FILE *);
    } OPTIONS[] = {
        {"form-items", write_modules}, {"stages", write_stages}, {"routing", write_routing}};
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < sizeof OPTIONS / sizeof *OPTIONS; i++) {
        char *text = NULL;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        if (!out)
            return tailor_out_of_memory(err);
        bool written = OPTIONS[i].write(&(publisher){problem, places}, out);
        status = fclose(out) == 0 && written
                     ? tailor_settings_set(settings, OPTIONS[i].option, text, err)
                     : tailor_out_of_memory(err);
        free(text);
    }
    return status;
}
