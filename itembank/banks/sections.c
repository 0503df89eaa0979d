#include "itembank/banks/sections.h"

#include "itembank/banks/design_file.h"
#include "itembank/text/read_options.h"
#include "itembank/text/words.h"
#include "tailor/attributes.h"

enum { MOST_SECTIONS = 100, LONGEST_NAME = 100 };

char *tailor_item_attribute(const tailor_labels *labels, const char *name)
{
    g_autofree char *text = g_strdup(labels->attributes);
    tailor_attribute entry;
    for (char *cursor = text; cursor && tailor_attributes_next(&cursor, &entry);)
        if (tailor_attribute_names_match(entry.name, name))
            return g_strdup(entry.value);
    return NULL;
}

static bool is_among(const char *column, const char *headings)
{
    g_auto(GStrv) each = g_strsplit(headings, "|", -1);
    for (char **heading = each; *heading; heading++)
        if (tailor_attribute_names_match(*heading, column))
            return true;
    return false;
}

/* NULL if the item has none. A bank keeps a column such as "domain" as the area, under no name. */
static char *section_of(const tailor_labels *labels, const char *column)
{
    char *name = tailor_item_attribute(labels, column);
    if (!name && is_among(column, TAILOR_AREA_HEADINGS))
        name = g_strdup(labels->area);
    if (!name && is_among(column, TAILOR_PASSAGE_HEADINGS))
        name = g_strdup(labels->passage);
    if (name && *g_strstrip(name))
        return name;
    g_free(name);
    return NULL;
}

bool tailor_section_has(const tailor_settings *settings, const tailor_labels *labels)
{
    if (!tailor_settings_is_set(settings, "section"))
        return true;
    g_autofree char *name = section_of(labels, tailor_settings_text(settings, "sections"));
    return name && g_ascii_strcasecmp(name, tailor_settings_text(settings, "section")) == 0;
}

GStrv tailor_option_names(const tailor_settings *settings, const char *option)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) pieces = g_strsplit(tailor_settings_text(settings, option), ",", -1);
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_strv_builder_add(names, *piece);
    return g_strv_builder_end(names);
}

const char *tailor_names_find(char *const *names, const char *name)
{
    while (*names && g_ascii_strcasecmp(*names, name) != 0)
        names++;
    return *names;
}

/* A name must survive a list, and a design file's heading. */
static bool can_name_section(const char *name)
{
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at) || strchr(",]", *at))
            return false;
    return strlen(name) <= LONGEST_NAME;
}

/* Adds the item's section to the names, unless it is among them. */
static tailor_status add_name(const tailor_labels *item, const char *column, char **names,
                              size_t *count, tailor_error *err)
{
    g_autofree char *name = section_of(item, column);
    if (!name)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "item '%.60s' has nothing in a column '%.60s', so it is in no "
                           "section; fill that in, or name another column, as with `sections "
                           "= area`",
                           item->id, column);
    if (tailor_names_find(names, name))
        return TAILOR_OK;
    if (!can_name_section(name))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "item '%.60s': '%.60s' cannot name a section; use one line of up to "
                           "%d letters, without a comma or a ]",
                           item->id, name, LONGEST_NAME);
    if (*count == MOST_SECTIONS)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the column '%.60s' would make more than %d sections; name the one "
                           "that holds each item's scale",
                           column, MOST_SECTIONS);
    names[(*count)++] = g_steal_pointer(&name);
    return TAILOR_OK;
}

/* Fills names, which starts as NULLs, in the bank's order. */
static tailor_status find_names(const GArray *labels, const char *column, char **names,
                                tailor_error *err)
{
    size_t count = 0;
    tailor_status status = TAILOR_OK;
    for (guint i = 0; status == TAILOR_OK && i < labels->len; i++)
        status = add_name(&g_array_index(labels, tailor_labels, i), column, names, &count, err);
    return status;
}

static tailor_status check_known(char **names, const char *name, tailor_error *err)
{
    if (tailor_names_find(names, name))
        return TAILOR_OK;
    g_autofree char *known = g_strjoinv(", ", names);
    return tailor_fail(err, TAILOR_ERR_DESIGN, "there is no section '%.60s'; the bank has %.200s",
                       name, known);
}

static tailor_status check_own_options(char **names, const tailor_settings *settings,
                                       tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    const char *name;
    for (size_t i = 0; status == TAILOR_OK && tailor_settings_section_at(settings, i, &name); i++)
        status = check_known(names, name, err);
    return status;
}

/* Moves the named sections to the front. */
static tailor_status put_first(char **names, char **wanted, tailor_error *err)
{
    for (guint i = g_strv_length(wanted); i-- > 0;) {
        if (check_known(names, wanted[i], err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        for (guint at = g_strv_length(names); at-- > 1;)
            if (g_ascii_strcasecmp(names[at], wanted[i]) == 0) {
                char *moved = names[at];
                names[at] = names[at - 1];
                names[at - 1] = moved;
            }
    }
    return TAILOR_OK;
}

tailor_status tailor_sections_among(const GArray *labels, const tailor_settings *settings,
                                    GStrv *out, tailor_error *err)
{
    char **names = *out = g_new0(char *, MOST_SECTIONS + 1);
    const char *only = tailor_settings_text(settings, "section"), *name;
    if (!tailor_settings_is_set(settings, "sections"))
        return *only || tailor_settings_section_at(settings, 0, &name)
                   ? tailor_fail(err, TAILOR_ERR_DESIGN,
                                 "the design names a section, but not the column that divides the "
                                 "items; give `sections = COLUMN`")
                   : TAILOR_OK;
    g_auto(GStrv) order = tailor_option_names(settings, "section-order");
    tailor_status status =
        find_names(labels, tailor_settings_text(settings, "sections"), names, err);
    if (status == TAILOR_OK)
        status = check_own_options(names, settings, err);
    if (status == TAILOR_OK)
        status = put_first(names, *only ? (char *[]){(char *)only, NULL} : order, err);
    for (size_t i = 1; *only && i < MOST_SECTIONS; i++)
        g_clear_pointer(&names[i], g_free);
    return status;
}

static tailor_status forget_other_items(const GArray *labels, tailor_settings *section,
                                        tailor_error *err)
{
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < labels->len; i++) {
        const tailor_labels *item = &g_array_index(labels, tailor_labels, i);
        if (!tailor_section_has(section, item))
            g_hash_table_add(others, (gpointer)item->id);
    }
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    return tailor_design_forget_items(section, others, changed, err);
}

tailor_status tailor_section_settings_among(const GArray *labels, const tailor_settings *settings,
                                            const char *name, tailor_settings **out,
                                            tailor_error *err)
{
    *out = tailor_settings_for_section(settings, name);
    return *out ? forget_other_items(labels, *out, err) : tailor_out_of_memory(err);
}

static GArray *labels_of(const tailor_questions *questions)
{
    GArray *labels = g_array_new(FALSE, FALSE, sizeof(tailor_labels));
    for (size_t i = 0; i < tailor_questions_count(questions); i++)
        g_array_append_val(labels, tailor_questions_at(questions, i)->labels);
    return labels;
}

tailor_status tailor_sections_of(const tailor_questions *questions, const tailor_settings *settings,
                                 GStrv *out, tailor_error *err)
{
    g_autoptr(GArray) labels = labels_of(questions);
    return tailor_sections_among(labels, settings, out, err);
}

tailor_status tailor_section_settings(const tailor_questions *questions,
                                      const tailor_settings *settings, const char *name,
                                      tailor_settings **out, tailor_error *err)
{
    g_autoptr(GArray) labels = labels_of(questions);
    return tailor_section_settings_among(labels, settings, name, out, err);
}

tailor_status tailor_section_questions(const tailor_questions *questions,
                                       const tailor_settings *section, tailor_questions **out,
                                       tailor_error *err)
{
    *out = tailor_questions_new(tailor_questions_dimensions(questions));
    tailor_questions_set_metric(*out, tailor_questions_metric(questions));
    tailor_questions_set_correlation(*out, tailor_questions_correlation(questions));
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        if (tailor_section_has(section, &question->labels))
            status = tailor_questions_add(*out, question, err);
    }
    return status;
}

tailor_status tailor_section_adopt(tailor_settings *whole, const tailor_settings *before,
                                   const tailor_settings *after, tailor_error *err)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < count; i++) {
        const char *name = options[i].name, *value = tailor_settings_text(after, name);
        bool newly_named =
            tailor_settings_is_set(after, name) && !tailor_settings_is_set(before, name);
        if (newly_named || strcmp(value, tailor_settings_text(before, name)) != 0)
            status = tailor_settings_set_in(whole, tailor_settings_text(before, "section"), name,
                                            value, err);
    }
    return status;
}

char *tailor_blended_areas(const tailor_questions *questions, const tailor_settings *settings)
{
    if (tailor_questions_dimensions(questions) > 1 || tailor_settings_is_set(settings, "sections"))
        return NULL;
    g_autoptr(GHashTable) areas = g_hash_table_new(g_str_hash, g_str_equal);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        const char *area = question->labels.area;
        if (area && !question->pilot && question->kind == TAILOR_KIND_RATING &&
            g_hash_table_add(areas, (void *)area))
            tailor_mention(names, area);
    }
    return g_string_free(names, g_hash_table_size(areas) < 2);
}

tailor_settings *tailor_section_as_whole(const tailor_settings *section)
{
    const char *name = tailor_settings_is_set(section, "section")
                           ? tailor_settings_text(section, "section")
                           : NULL;
    if (!name)
        return tailor_settings_copy(section);
    tailor_settings *whole = tailor_settings_new();
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; whole && option < options + count; option++)
        if (tailor_settings_is_set(section, option->name) && strcmp(option->name, "section") != 0)
            tailor_settings_set_in(whole, tailor_option_is_shared(option) ? NULL : name,
                                   option->name, tailor_settings_text(section, option->name), NULL);
    return whole;
}
