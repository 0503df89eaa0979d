/* Recognises the headings of Tailor, catR, mirt, TestDesign and PROMIS, and the usual words. */
#include "itembank/banks/bank_columns.h"

#include "itembank/text/hint.h"
#include "itembank/text/words.h"

#define OPTION_STEMS                                                                               \
    "option|choice|opt|answer|ans|response|alternative|alt|answeroption|answerchoice"

/* As tailor_heading_key spells them, the likeliest first. */
static const char *const HEADINGS[TAILOR_COLUMN_COUNT] = {
    [TAILOR_COLUMN_ID] = "id|itemid|questionid|item|itemname|name|label|itemcode|itemno|itemnumber",
    [TAILOR_COLUMN_AREA] = "area|contentarea|content|group|domain|topic|strand|subscale|category",
    [TAILOR_COLUMN_PASSAGE] = "passage|passageid|testlet|stimulus|stid",
    [TAILOR_COLUMN_ENEMIES] = "enemies|enemy",
    [TAILOR_COLUMN_TEXT] = "text|questiontext|itemtext|question|stem|wording|prompt",
    [TAILOR_COLUMN_KEY] = "key|answerkey|correctanswer|correctoption|answer|correct",
    [TAILOR_COLUMN_REVERSED] = "reversed|reverse|reversescored|reversekeyed",
    [TAILOR_COLUMN_PILOT] = "pilot|pretest|unscored",
    [TAILOR_COLUMN_KIND] = "kind",
    [TAILOR_COLUMN_SHUFFLE] = "shuffle|shuffleoptions|shuffleanswers",
    [TAILOR_COLUMN_LOWEST_CODE] = "lowestcode",
    [TAILOR_COLUMN_RATING] = "difficultyrating|difficultylevel",
    [TAILOR_COLUMN_SCALE] = "scaleconstant|scalingconstant|scalingfactor",
    [TAILOR_COLUMN_MEAN] = "populationmean",
    [TAILOR_COLUMN_SD] = "populationsd",
    [TAILOR_COLUMN_MATCH] = "answermatch",
    [TAILOR_COLUMN_PASSAGE_TEXT] = "passagetext|stimulustext",
    [TAILOR_COLUMN_EXPLANATION] = "explanation|rationale|generalfeedback|feedback",
    [TAILOR_COLUMN_MARKDOWN] = "markdown",
    [TAILOR_COLUMN_CORRELATION] = "traitcorrelation",
    [TAILOR_COLUMN_MODEL] = "model|irtmodel|itemmodel",
    [TAILOR_COLUMN_LINK] = "link",
    [TAILOR_COLUMN_SLOPE] = "a|discrimination|slope|alpha|alphaj|discrim|disc|dscrmn",
    [TAILOR_COLUMN_DIFFICULTY] = "b|difficulty|threshold|location|beta|bj|measure|diff|dffclt",
    [TAILOR_COLUMN_INTERCEPT] = "intercept|easiness",
    [TAILOR_COLUMN_LOWER] =
        "c|g|guessing|guess|pseudoguessing|lower|lowerasymptote|pseudochance|gussng",
    [TAILOR_COLUMN_UPPER] = "u|upper|upperasymptote|inattention",
    [TAILOR_COLUMN_LOCATION] = "lambdaj",
};

static const struct {
    const char *stems;
    int first, last;
    const char *what;
} SERIES[TAILOR_SERIES_COUNT] = {
    [TAILOR_SERIES_OPTIONS] = {OPTION_STEMS, 1, TAILOR_MAX_OPTIONS, "options"},
    [TAILOR_SERIES_FEEDBACK] = {"feedback", 1, TAILOR_MAX_OPTIONS, "options"},
    [TAILOR_SERIES_SLOPES] = {"a|slope|discrimination|alpha", 1, TAILOR_MAX_DIMENSIONS,
                              "dimensions"},
    [TAILOR_SERIES_THRESHOLDS] = {"b|cb|betaj|beta|deltaj|delta|threshold|step|difficulty|extrmt",
                                  1, TAILOR_MAX_CATEGORIES - 1, "thresholds"},
    [TAILOR_SERIES_INTERCEPTS] = {"d|intercept", 0, TAILOR_MAX_CATEGORIES - 1, "intercepts"},
    [TAILOR_SERIES_OFFSETS] = {"c", 1, TAILOR_MAX_CATEGORIES - 1, "thresholds"},
    [TAILOR_SERIES_SCORING] = {"ak", 0, TAILOR_MAX_CATEGORIES - 1, "thresholds"},
    [TAILOR_SERIES_POSITIONAL] = {"par", 1, TAILOR_MAX_CATEGORIES, "parameters"},
};

static bool is_one_of(const char *key, const char *names)
{
    return tailor_word_in(key, strlen(key), names);
}

/* The key without the padding of "items.a1", "a_param" or "IRT b". */
static char *bare_key(const char *key)
{
    static const char *const PREFIXES[] = {"items", "item", "irt", "parameter", "param"};
    static const char *const SUFFIXES[] = {"parameter", "param", "par", "value", "estimate"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        if (g_str_has_prefix(key, PREFIXES[i]))
            key += strlen(PREFIXES[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++)
        if (g_str_has_suffix(key, SUFFIXES[i]))
            return g_strndup(key, strlen(key) - strlen(SUFFIXES[i]));
    return g_strdup(key);
}

static tailor_status assign(const tailor_table *table, int column, int *slot, tailor_error *err)
{
    if (*slot != TAILOR_NO_COLUMN && *slot != column)
        return tailor_table_fail(
            table, column, err, "this means the same as column %d, '%.60s'; remove or rename one%s",
            *slot + 1, table->headings[*slot],
            strlen(table->keys[*slot]) == 1 ? TAILOR_OPTIONS_ADVICE : "");
    *slot = column;
    return TAILOR_OK;
}

/* Such as "opt_b", but not "options". */
static bool is_lettered_option(const tailor_table *table, const char *key, size_t stem)
{
    if (!g_ascii_islower(key[stem]) || !tailor_word_in(key, stem, OPTION_STEMS "|feedback"))
        return false;
    g_autofree char *before = g_strdup_printf("%.*sr", (int)stem, key);
    return key[stem] != 's' || tailor_table_find(table, before) != TAILOR_NO_COLUMN;
}

/* A, B, C, ... are options where the slope and the difficulty are named in words. */
static void find_bare_options(const tailor_table *table, tailor_series *options)
{
    if (tailor_table_find(table, "discrimination|slope") == TAILOR_NO_COLUMN ||
        tailor_table_find(table, "difficulty|location|threshold") == TAILOR_NO_COLUMN ||
        tailor_table_find(table, "a") == TAILOR_NO_COLUMN ||
        tailor_table_find(table, "b") == TAILOR_NO_COLUMN)
        return;
    for (char letter[] = "a"; letter[0] <= 'z'; letter[0]++) {
        int column = tailor_table_find(table, letter);
        if (column == TAILOR_NO_COLUMN)
            return;
        options->columns[++options->count] = column;
    }
}

/* TAILOR_DONE if the key is not a numbered heading. */
static tailor_status assign_numbered(const tailor_table *table, int column, const char *key,
                                     tailor_bank_columns *out, tailor_error *err)
{
    size_t length = strlen(key);
    size_t stem = strcspn(key, "0123456789");
    guint64 number = 0;
    if (stem == length && length > 0 && is_lettered_option(table, key, length - 1))
        number = (guint64)(key[--stem] - 'a') + 1;
    else if (!g_ascii_string_to_unsigned(key + stem, 10, 0, G_MAXINT, &number, NULL))
        return TAILOR_DONE;
    for (int role = 0; role < TAILOR_SERIES_COUNT; role++) {
        if (!tailor_word_in(key, stem, SERIES[role].stems))
            continue;
        if (number > (guint64)SERIES[role].last)
            return tailor_table_fail(table, column, err, "the limit is %d %s", SERIES[role].last,
                                     SERIES[role].what);
        if ((int)number < SERIES[role].first)
            return tailor_table_fail(table, column, err, "number these columns from 1");
        if (tailor_word_in(key, stem, "cb|betaj|extrmt"))
            out->implied = tailor_named_model_find("GRM");
        if (tailor_word_in(key, stem, "deltaj|delta|step"))
            out->implied = tailor_named_model_find("PCM");
        tailor_series *series = &out->series[role];
        series->count = MAX(series->count, (int)number);
        return assign(table, column, &series->columns[number], err);
    }
    return TAILOR_DONE;
}

/* A misspelt parameter would otherwise be left out, and change every score. */
static tailor_status refuse_misspelling(const tailor_table *table, int column, tailor_error *err)
{
    static const char *const WORDS[] = {"discrimination", "difficulty", "guessing", "reversed"};
    static const char *const STEMS[] = {"guess", "chance", "asymptote", "slip"};
    const char *key = table->keys[column];
    bool is_error =
        g_str_has_prefix(key, "se") || g_str_has_suffix(key, "se") || strstr(key, "err");
    for (size_t i = 0; i < G_N_ELEMENTS(STEMS) && !is_error; i++)
        if (strstr(key, STEMS[i]))
            return tailor_table_fail(table, column, err,
                                     "if this is an asymptote, head it c for the lower or u for "
                                     "the upper; if not, rename it");
    tailor_hint hint = {.given = key};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        tailor_hint_consider(&hint, WORDS[i]);
    if (!hint.best || hint.distance > 1 || tailor_table_find(table, hint.best) != TAILOR_NO_COLUMN)
        return TAILOR_OK;
    return tailor_table_fail(table, column, err, "did you mean '%s'? If not, rename the column",
                             hint.best);
}

static tailor_status classify(const tailor_table *table, int column, int *plain_d,
                              tailor_bank_columns *out, tailor_error *err)
{
    for (int role = 0; role < TAILOR_COLUMN_SLOPE; role++) {
        int chosen = out->of[role];
        if (chosen == column)
            return TAILOR_OK;
        if (chosen != TAILOR_NO_COLUMN && *table->keys[column] &&
            strcmp(table->keys[chosen], table->keys[column]) == 0)
            return assign(table, column, &out->of[role], err);
    }
    const tailor_series *options = &out->series[TAILOR_SERIES_OPTIONS];
    for (int number = 1; number <= options->count; number++)
        if (options->columns[number] == column)
            return TAILOR_OK;
    g_autofree char *key = bare_key(table->keys[column]);
    if (strcmp(key, "d") == 0)
        return assign(table, column, plain_d, err);
    if (strcmp(key, "measure") == 0)
        out->implied = tailor_named_model_find("Rasch");
    for (int role = TAILOR_COLUMN_SLOPE; role < TAILOR_COLUMN_COUNT; role++)
        if (is_one_of(key, HEADINGS[role]))
            return assign(table, column, &out->of[role], err);
    tailor_status status = assign_numbered(table, column, key, out, err);
    if (status != TAILOR_DONE)
        return status;
    if (*table->headings[column])
        tailor_mention(out->ignored, table->headings[column]);
    return refuse_misspelling(table, column, err);
}

/* To catR d is the upper asymptote, and to mirt the intercept. */
static tailor_column_role role_of_plain_d(const tailor_table *table,
                                          const tailor_bank_columns *columns)
{
    int lower = columns->of[TAILOR_COLUMN_LOWER];
    bool beside_a_and_c = columns->of[TAILOR_COLUMN_SLOPE] != TAILOR_NO_COLUMN &&
                          lower != TAILOR_NO_COLUMN && strcmp(table->keys[lower], "c") == 0;
    bool located = columns->of[TAILOR_COLUMN_DIFFICULTY] != TAILOR_NO_COLUMN ||
                   columns->of[TAILOR_COLUMN_INTERCEPT] != TAILOR_NO_COLUMN ||
                   columns->series[TAILOR_SERIES_THRESHOLDS].count > 0;
    return located || beside_a_and_c ? TAILOR_COLUMN_UPPER : TAILOR_COLUMN_INTERCEPT;
}

static tailor_status check_series(const tailor_table *table, tailor_bank_columns *out,
                                  tailor_error *err)
{
    for (int role = 0; role < TAILOR_SERIES_COUNT; role++) {
        const tailor_series *series = &out->series[role];
        for (int number = 1; number < series->count; number++)
            if (series->columns[number] == TAILOR_NO_COLUMN && role != TAILOR_SERIES_FEEDBACK)
                return tailor_table_fail(table, series->columns[series->count], err,
                                         "number %d of these columns is missing", number);
    }
    tailor_series *slopes = &out->series[TAILOR_SERIES_SLOPES];
    const tailor_series *offsets = &out->series[TAILOR_SERIES_OFFSETS];
    if (offsets->count > 0 && tailor_table_find(table, "bj") == TAILOR_NO_COLUMN)
        return tailor_table_fail(table, offsets->columns[1], err,
                                 "a slope and an intercept c per category make a nominal response "
                                 "model, which Tailor does not support; fit a GPCM instead. If "
                                 "these are graded intercepts, name them d1, d2, ...");
    if (offsets->count > 0)
        out->implied = tailor_named_model_find("GRM");
    out->dimensions = MAX(slopes->count, 1);
    if (out->of[TAILOR_COLUMN_SLOPE] == TAILOR_NO_COLUMN)
        return TAILOR_OK;
    slopes->count = out->dimensions;
    return assign(table, out->of[TAILOR_COLUMN_SLOPE], &slopes->columns[1], err);
}

static void find_labels(const tailor_table *table, const char *area_column,
                        tailor_bank_columns *out)
{
    for (int role = 0; role < TAILOR_COLUMN_SLOPE; role++)
        out->of[role] = tailor_table_find(table, HEADINGS[role]);
    if (area_column)
        out->of[TAILOR_COLUMN_AREA] = tailor_table_find_typed(table, area_column);
    /* How R, pandas and readr write row names. */
    if (out->of[TAILOR_COLUMN_ID] == TAILOR_NO_COLUMN &&
        (!*table->keys[0] || is_one_of(table->keys[0], "x|unnamed0|1|rowname|rownames")))
        out->of[TAILOR_COLUMN_ID] = 0;
}

tailor_status tailor_bank_columns_find(const tailor_table *table, const char *area_column,
                                       tailor_bank_columns *out, tailor_error *err)
{
    *out = (tailor_bank_columns){.ignored = g_string_new(NULL)};
    for (int role = 0; role < TAILOR_COLUMN_COUNT; role++)
        out->of[role] = TAILOR_NO_COLUMN;
    for (int role = 0; role < TAILOR_SERIES_COUNT; role++)
        for (int number = 0; number <= TAILOR_MAX_OPTIONS; number++)
            out->series[role].columns[number] = TAILOR_NO_COLUMN;
    find_labels(table, area_column, out);
    find_bare_options(table, &out->series[TAILOR_SERIES_OPTIONS]);

    int plain_d = TAILOR_NO_COLUMN;
    tailor_status status = TAILOR_OK;
    for (int column = 0; column < table->columns && status == TAILOR_OK; column++)
        status = classify(table, column, &plain_d, out, err);
    if (status == TAILOR_OK && plain_d != TAILOR_NO_COLUMN)
        status = assign(table, plain_d, &out->of[role_of_plain_d(table, out)], err);
    return status != TAILOR_OK ? status : check_series(table, out, err);
}
