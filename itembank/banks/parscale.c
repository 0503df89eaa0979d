/* PARSCALE's parameter file (.PAR), in Fortran's notation:
 *
 *     two titles
 *     A8, 5I5          the test, and its blocks, items, model, groups and DIF model
 *     30I5 ...         the items in each block
 *     the group's name
 *   then for each block
 *     A8, I5, A4, 6F10.5   per item: block, categories, name, then slope, location and guessing,
 *                          each with its standard error
 *     15F10.5 ...      the block's category parameters, and again their standard errors
 *
 * A threshold or step is the location minus a category parameter (Muraki 1990, 1992). The graded
 * model leaves the last of these unused, and the partial credit model the first. The layout is as
 * the R packages plink and irtQ read it. */
#include "itembank/banks/bank_reader.h"
#include "itembank/banks/fixed_columns.h"

#include <math.h>

enum { NAME = 8, COUNT = 5, ITEM_NAME = 4, REAL = TAILOR_FIXED_REAL };
enum { REALS_AT = NAME + COUNT + ITEM_NAME, COUNTS_A_LINE = 30, REALS_A_LINE = 15 };
enum { BLOCKS, ITEMS, MODEL, GROUPS, HEADER_FIELDS = 5 };
enum { LOGISTIC_GRADED = 3, LOGISTIC_PARTIAL_CREDIT = 7 };

typedef struct {
    char *id;
    size_t line;
    double slope, location, lower;
} block_item;

typedef struct {
    tailor_bank_reader *reader;
    tailor_source *source;
    tailor_error *err;
    bool graded;
    char *line;
} parscale;

static double header_field(const char *line, int field)
{
    return tailor_fixed_number(line, NAME + field * COUNT, COUNT);
}

/* The line of the header, which follows at most a few titles; -1 if the file has none. */
static int find_header(const tailor_source *source)
{
    enum { MOST_TITLES = 8, LINES_TO_ITEMS = 100 };
    for (int index = 0; index <= MOST_TITLES; index++) {
        bool fits = true;
        for (int field = 0; field < HEADER_FIELDS && fits; field++)
            fits = header_field(tailor_line_ahead(source, index), field) >= 0;
        for (int later = 1; fits && later < LINES_TO_ITEMS; later++)
            if (tailor_fixed_has_reals(tailor_line_ahead(source, index + later), REALS_AT, 6))
                return index;
    }
    return -1;
}

bool tailor_is_parscale(const tailor_source *source)
{
    return find_header(source) >= 0;
}

static tailor_status misfit(const parscale *file, const char *what)
{
    return tailor_source_fail(file->source, file->source->line - 1, file->err,
                              "a PARSCALE parameter file has %s here; give it whole and unedited",
                              what);
}

static tailor_status next_line(parscale *file, const char *what)
{
    tailor_status status = tailor_filled_line(file->source, &file->line, file->err);
    return status == TAILOR_DONE ? misfit(file, what) : status;
}

static tailor_status read_numbers(parscale *file, const char *what, int count, int width,
                                  double *out)
{
    int per_line = width == COUNT ? COUNTS_A_LINE : REALS_A_LINE;
    for (int i = 0; i < count; i++) {
        tailor_status status = i % per_line == 0 ? next_line(file, what) : TAILOR_OK;
        if (status != TAILOR_OK)
            return status;
        out[i] = tailor_fixed_number(file->line, i % per_line * width, width);
        if (isnan(out[i]))
            return misfit(file, what);
    }
    return TAILOR_OK;
}

static void clear_item(void *item)
{
    g_free(((block_item *)item)->id);
}

static tailor_status read_item(parscale *file, GArray *items, int *categories)
{
    static const char WHAT[] = "an item's slope, location and guessing";
    tailor_status status = next_line(file, WHAT);
    if (status != TAILOR_OK)
        return status;
    double count = tailor_fixed_number(file->line, NAME, COUNT);
    if (!tailor_fixed_has_reals(file->line, REALS_AT, 6) || !(count >= 2) ||
        (items->len > 0 && count != *categories))
        return misfit(file, WHAT);
    if (count > TAILOR_MAX_CATEGORIES)
        return tailor_source_fail(file->source, file->source->line - 1, file->err,
                                  "the limit is %d categories", TAILOR_MAX_CATEGORIES);
    *categories = (int)count;
    block_item item = {
        .id = tailor_fixed_text(file->line, NAME + COUNT, ITEM_NAME),
        .line = file->source->line - 1,
        .slope = tailor_fixed_number(file->line, REALS_AT, REAL),
        .location = tailor_fixed_number(file->line, REALS_AT + 2 * REAL, REAL),
        .lower = tailor_fixed_number(file->line, REALS_AT + 4 * REAL, REAL),
    };
    g_array_append_val(items, item);
    return *item.id ? TAILOR_OK : misfit(file, "an item's name");
}

static tailor_status read_block(parscale *file, double size)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(block_item));
    g_array_set_clear_func(items, clear_item);
    int categories = 0;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && items->len < size)
        status = read_item(file, items, &categories);
    double offsets[TAILOR_MAX_CATEGORIES] = {0}, errors[TAILOR_MAX_CATEGORIES];
    if (status == TAILOR_OK)
        status = read_numbers(file, "a block's category parameters", categories, REAL, offsets);
    if (status == TAILOR_OK)
        status = read_numbers(file, "their standard errors", categories, REAL, errors);
    for (guint i = 0; status == TAILOR_OK && i < items->len; i++) {
        const block_item *item = &g_array_index(items, block_item, i);
        tailor_question part = {.labels.id = item->id,
                                .item = tailor_item_binary(item->slope, 0, item->lower, 1)};
        if (categories > 2)
            part.item.model = file->graded ? TAILOR_GRADED : TAILOR_PARTIAL_CREDIT;
        part.item.categories = categories;
        for (int k = 0; k + 1 < categories; k++)
            part.item.intercepts[k] = -item->slope * (item->location - offsets[k + !file->graded]);
        status = tailor_bank_reader_add(file->reader, &part, 1, item->line, file->err);
    }
    return status;
}

static tailor_status read_header(parscale *file, int *blocks)
{
    tailor_status status = TAILOR_OK;
    for (int left = find_header(file->source); left >= 0 && status == TAILOR_OK; left--)
        status = tailor_source_line(file->source, &file->line, file->err);
    if (status != TAILOR_OK)
        return status;
    double model = header_field(file->line, MODEL);
    size_t line = file->source->line - 1;
    if (model != LOGISTIC_GRADED && model != LOGISTIC_PARTIAL_CREDIT)
        return tailor_source_fail(file->source, line, file->err,
                                  "PARSCALE's model %g is not supported; calibrate with LOGISTIC, "
                                  "and with locations apart from category parameters",
                                  model);
    if (header_field(file->line, GROUPS) > 1)
        return tailor_source_fail(file->source, line, file->err,
                                  "this PARSCALE file has parameters for several groups; "
                                  "calibrate one set");
    file->graded = model == LOGISTIC_GRADED;
    double count = header_field(file->line, BLOCKS);
    if (!(count >= 1 && count <= TAILOR_MAX_ITEMS))
        return misfit(file, "the number of blocks");
    *blocks = (int)count;
    return TAILOR_OK;
}

tailor_status tailor_read_parscale(tailor_bank_reader *reader, tailor_source *source,
                                   tailor_error *err)
{
    parscale file = {.reader = reader, .source = source, .err = err};
    int blocks = 0;
    tailor_status status = read_header(&file, &blocks);
    if (status != TAILOR_OK)
        return status;
    g_autofree double *sizes = g_new0(double, (size_t)blocks);
    status = read_numbers(&file, "the items in each block", blocks, COUNT, sizes);
    if (status == TAILOR_OK)
        status = next_line(&file, "the group's name");
    double items = 0;
    for (int block = 0; status == TAILOR_OK && block < blocks; block++) {
        status = read_block(&file, sizes[block]);
        items += sizes[block];
    }
    if (status == TAILOR_OK)
        status = tailor_filled_line(source, &file.line, err);
    else
        return status;
    if (status == TAILOR_OK)
        return tailor_source_fail(source, source->line - 1, err,
                                  "this PARSCALE file goes on after its first test, and each test "
                                  "has its own scale; keep one test in a file");
    if (status != TAILOR_DONE)
        return status;
    tailor_bank_reader_require_scale(reader);
    tailor_read_note(reader->options, "%s: %g items from PARSCALE", source->name, items);
    return TAILOR_OK;
}
