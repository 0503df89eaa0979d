/* The pattern of a confirmatory fit: a table of ids with either a column that names each item's
 * factors, or a column of 0 and 1 per factor. */
#include "itembank/text/table.h"
#include "ui/commands/calibrate/job.h"

typedef struct {
    ui_calibration_job *job;
    tailor_table *table;
    int id_column, name_column;
} pattern_reader;

static tailor_status load_on(const pattern_reader *self, const char *name, bool loads,
                             uint32_t *factors, tailor_error *err)
{
    GPtrArray *names = self->job->factor_names;
    guint factor;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &factor)) {
        factor = names->len;
        if (factor >= TAILOR_MAX_DIMENSIONS)
            return tailor_table_fail(self->table, self->name_column, err,
                                     "'%s' is one factor too many: there can be %d", name,
                                     TAILOR_MAX_DIMENSIONS);
        g_ptr_array_add(names, g_strdup(name));
    }
    *factors |= (uint32_t)loads << factor;
    return TAILOR_OK;
}

static tailor_status read_names(const pattern_reader *self, uint32_t *factors, tailor_error *err)
{
    g_auto(GStrv) names =
        g_strsplit_set(tailor_table_text(self->table, self->name_column), "|+", -1);
    tailor_status status = TAILOR_OK;
    for (char **name = names; *name && status == TAILOR_OK; name++)
        if (*g_strstrip(*name))
            status = load_on(self, *name, true, factors, err);
    return status;
}

static tailor_status read_marks(const pattern_reader *self, uint32_t *factors, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    for (int column = 0; column < tailor_table_columns(self->table) && status == TAILOR_OK;
         column++) {
        double mark = 0;
        if (column == self->id_column)
            continue;
        if (!tailor_table_is_missing(self->table, column))
            status = tailor_table_number(self->table, column, &mark, err);
        if (status == TAILOR_OK && mark != 0 && mark != 1)
            return tailor_table_fail(self->table, column, err,
                                     "%g is not 1 (a free slope) or 0 (none)", mark);
        if (status == TAILOR_OK)
            status =
                load_on(self, tailor_table_heading(self->table, column), mark == 1, factors, err);
    }
    return status;
}

/* Rows for items that were not asked are passed over, so that a whole bank can be the pattern. */
static tailor_status read_rows(const pattern_reader *self, tailor_error *err)
{
    const tailor_people *people = &self->job->people;
    g_autoptr(GHashTable) items = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < people->responses.items; i++)
        g_hash_table_insert(items, (gpointer)people->item_ids[i], &self->job->pattern[i]);
    tailor_status status;
    while ((status = tailor_table_next(self->table, err)) == TAILOR_OK) {
        uint32_t *factors =
            g_hash_table_lookup(items, tailor_table_text(self->table, self->id_column));
        if (factors)
            status = (self->name_column == TAILOR_NO_COLUMN ? read_marks
                                                            : read_names)(self, factors, err);
        if (status != TAILOR_OK)
            return status;
    }
    return status == TAILOR_DONE ? TAILOR_OK : status;
}

static uint32_t traits_of(const tailor_item *item)
{
    uint32_t traits = 0;
    for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
        traits |= (uint32_t)(item->slopes[m] != 0) << m;
    return traits;
}

/* The anchors' traits that a factor can be: those on which all its anchors have a slope. Its
 * anchors are those that the pattern puts on it, or else those whose area is its name. */
static uint32_t possible_traits(const ui_calibration_job *job, guint factor)
{
    const tailor_questions *bank = ui_calibration_anchor_bank(job);
    const char *name = g_ptr_array_index(job->factor_names, factor);
    uint32_t all = (1U << job->factor_names->len) - 1, listed = UINT32_MAX, by_area = all;
    for (size_t i = 0; i < job->people.responses.items; i++)
        if (job->anchors[i] && job->pattern[i] >> factor & 1)
            listed &= traits_of(job->anchors[i]);
    for (size_t i = 0; i < tailor_questions_count(bank); i++) {
        const tailor_question *anchor = tailor_questions_at(bank, i);
        if (!anchor->pilot && g_strcmp0(anchor->labels.area, name) == 0)
            by_area &= traits_of(&anchor->item);
    }
    uint32_t traits = listed != UINT32_MAX ? listed : by_area;
    guint64 number;
    if (g_ascii_toupper(*name) == 'F' &&
        g_ascii_string_to_unsigned(name + 1, 10, 1, job->factor_names->len, &number, NULL) &&
        traits >> (number - 1) & 1)
        return 1U << (number - 1);
    return traits;
}

static void renumber(ui_calibration_job *job, const uint32_t *traits)
{
    GPtrArray *names = job->factor_names;
    gpointer ordered[TAILOR_MAX_DIMENSIONS] = {0};
    for (guint factor = 0; factor < names->len; factor++)
        ordered[__builtin_ctz(traits[factor])] = names->pdata[factor];
    for (guint factor = 0; factor < names->len; factor++)
        names->pdata[factor] = ordered[factor];
    for (size_t i = 0; i < job->people.responses.items; i++) {
        uint32_t loads = 0;
        for (guint factor = 0; factor < names->len; factor++)
            loads |= job->pattern[i] >> factor & 1 ? traits[factor] : 0;
        job->pattern[i] = loads;
    }
}

/* Anchors have numbered the traits already, so the pattern's factors must take their order. */
static tailor_status follow_anchors(ui_calibration_job *job, const char *path, tailor_error *err)
{
    guint count = job->factor_names->len;
    uint32_t traits[TAILOR_MAX_DIMENSIONS] = {0};
    for (guint factor = 0; factor < count; factor++)
        traits[factor] = possible_traits(job, factor);
    for (guint round = 0; round < count; round++)
        for (guint settled = 0; settled < count; settled++)
            for (guint other = 0; other < count; other++)
                if (other != settled && __builtin_popcount(traits[settled]) == 1)
                    traits[other] &= ~traits[settled];
    for (guint factor = 0; factor < count; factor++)
        if (__builtin_popcount(traits[factor]) != 1)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               traits[factor]
                                   ? "%s: nothing shows which of the anchors' traits is '%s'; list "
                                     "an anchor that is on it alone, or name the factors F1, F2 "
                                     "and so on, in the order of the anchors' slopes"
                                   : "%s: the anchors on '%s' have no trait of their own in "
                                     "common; put each anchor on the factors where it has a slope",
                               path, (const char *)job->factor_names->pdata[factor]);
    renumber(job, traits);
    return TAILOR_OK;
}

tailor_status ui_calibration_read_pattern(ui_calibration_job *job, tailor_error *err)
{
    const char *path = ui_get_text(job->arguments, "pattern");
    if (!path)
        return TAILOR_OK;
    tailor_read_options options = {.encoding = job->read_options.encoding};
    pattern_reader self = {.job = job};
    tailor_status status = tailor_table_open(path, &options, &self.table, err);
    if (status != TAILOR_OK)
        return status;
    job->spec.pattern = job->pattern = g_new0(uint32_t, job->people.responses.items);
    self.id_column = MAX(tailor_table_find(self.table, "id|itemid|item|name"), 0);
    self.name_column = tailor_table_find(self.table, "factor|factors|trait|dimension|scale|area");
    status = read_rows(&self, err);
    tailor_table_close(self.table);
    for (size_t i = 0; i < job->people.responses.items && status == TAILOR_OK; i++)
        if (job->pattern[i] == 0 && !(job->anchors && job->anchors[i]))
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s: item %s is on no factor; give it one, or leave it out with "
                               "--ignore",
                               path, job->people.item_ids[i]);
    if (status == TAILOR_OK && job->anchors &&
        (int)job->factor_names->len == tailor_questions_dimensions(ui_calibration_anchor_bank(job)))
        return follow_anchors(job, path, err);
    return status;
}
