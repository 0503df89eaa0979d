/* Winsteps' item file (IFILE): a table under the heading ";ENTRY MEASURE ...". Aligned by spaces,
 * it has NAME, which may hold spaces, last, and the lines of dropped items start with ';' too.
 *
 * The file says neither its unit nor how many categories an item has, but the standard error
 * betrays both: for a right-or-wrong item in logits it is at least 2 / sqrt(COUNT), and near
 * 1 / sqrt(COUNT p (1 - p)), with p = SCORE / COUNT. */
#include "itembank/banks/bank_reader.h"
#include "itembank/banks/fixed_columns.h"
#include "itembank/text/words.h"

#include <math.h>

#define BLANKS " \t"

enum { MOST_FIELDS = 64, LARGEST_LOGIT = 30, MOST_TITLES = 8 };
enum { ENTRY, MEASURE, STATUS, COUNT, SCORE, ERROR, WEIGHT, GROUPING, NAME, FIELDS };
enum { ESTIMATED = 1 };

static const char *const HEADINGS[FIELDS] = {
    [ENTRY] = "entry",   [MEASURE] = "measure",     [STATUS] = "st|status|stts",
    [COUNT] = "count",   [SCORE] = "score",         [ERROR] = "modlse|realse|error|se",
    [WEIGHT] = "weight", [GROUPING] = "g|grouping", [NAME] = "name",
};

typedef struct {
    tailor_bank_reader *reader;
    const tailor_source *source;
    int at[FIELDS]; /* each field's column, or TAILOR_NO_COLUMN */
    size_t items, dropped;
} ifile;

static double number_of(const char *text)
{
    double value;
    return tailor_parse_number(text, strlen(text), &value) ? value : NAN;
}

#define NOT_LOGITS "the measures are not in logits; write the IFILE with USCALE=1 and UIMEAN=0"
#define LACKS_STEPS                                                                                \
    "rating scale or partial credit item, whose steps an IFILE lacks; write a table of "           \
    "id,model,measure,tau1,tau2,... with model PCM and the Andrich thresholds"

/* Why the line is not a right-or-wrong item in logits, or NULL. */
static const char *objection(const ifile *file, const char *const *fields)
{
    static const double ROUNDING = 0.005, MARGIN = 0.75, MOST_INFLATION = 3;
    double measure = number_of(fields[MEASURE]), error = number_of(fields[ERROR]);
    double count = number_of(fields[COUNT]), score = number_of(fields[SCORE]);
    double weight = number_of(fields[WEIGHT]), status = number_of(fields[STATUS]);
    if (isnan(measure) || (*fields[STATUS] && isnan(status)))
        return "this line does not fit the Winsteps heading, which must name MEASURE; write the "
               "IFILE again, unedited";
    if (fabs(measure) > LARGEST_LOGIT)
        return NOT_LOGITS;
    if (score > count)
        return "SCORE exceeds COUNT, so this is a " LACKS_STEPS;
    if (!isnan(weight) && weight != 1)
        return "the item has a WEIGHT, which Tailor does not apply; analyse without IWEIGHT";
    /* With a grouping of its own the item is suspect already, so it gets no margin. */
    bool own_grouping = number_of(fields[GROUPING]) == 0;
    if (error > 0 && error + ROUNDING < (own_grouping ? 1 : MARGIN) * 2 / sqrt(count))
        return "the standard error is too small for a right-or-wrong item, so this is "
               "a " LACKS_STEPS;
    if (!(status > ESTIMATED) && error > MOST_INFLATION / sqrt(score * (1 - score / count)))
        return "the standard error shows that " NOT_LOGITS;
    if (own_grouping && !tailor_read_option_is(file->reader->options->model, "rasch"))
        return "if every item is scored 0 or 1, give `model = rasch`. Otherwise the grouping 0 "
               "marks a " LACKS_STEPS;
    return NULL;
}

/* A field that the file lacks is "". */
static tailor_status add_item(ifile *file, const char *const *fields, size_t line,
                              tailor_error *err)
{
    /* Extreme, unanswered, deleted or inestimable: the measure is only a placeholder. */
    if (*fields[ENTRY] == ';' || number_of(fields[STATUS]) < ESTIMATED) {
        file->dropped++;
        return TAILOR_OK;
    }
    const char *id = *fields[NAME] ? fields[NAME] : fields[ENTRY];
    const char *cause = *id ? objection(file, fields) : "the item has neither a NAME nor an ENTRY";
    if (cause)
        return tailor_source_fail(file->source, line, err, "%s", cause);
    tailor_question part = {.labels.id = id,
                            .item = tailor_item_binary(1, number_of(fields[MEASURE]), 0, 1)};
    file->items++;
    return tailor_bank_reader_add(file->reader, &part, 1, line, err);
}

static tailor_status finish(const ifile *file, tailor_status status)
{
    if (status != TAILOR_DONE)
        return status;
    const tailor_read_options *options = file->reader->options;
    tailor_read_note(options, "%s: %zu Rasch items from Winsteps", file->source->name, file->items);
    if (file->dropped > 0)
        tailor_read_note(options, "%s: left out %zu that Winsteps had dropped", file->source->name,
                         file->dropped);
    return TAILOR_OK;
}

static bool is_heading(const char *line)
{
    line += strspn(line, BLANKS);
    return *line == ';' && g_ascii_strncasecmp(line + strspn(line, BLANKS ";"), "ENTRY ", 6) == 0;
}

bool tailor_is_winsteps(const tailor_source *source)
{
    for (int index = 0; index <= MOST_TITLES; index++)
        if (is_heading(tailor_line_ahead(source, index)))
            return true;
    return false;
}

/* Cuts the line into at most this many fields, of which the last is all the rest. */
static int split(char *line, int most, char **fields)
{
    int count = 0;
    for (line += strspn(line, BLANKS); *line && count < most; line += strspn(line, BLANKS)) {
        fields[count++] = line;
        line += count < most ? strcspn(line, BLANKS) : strlen(line);
        if (*line)
            *line++ = '\0';
    }
    return count;
}

static void read_heading(ifile *file, char *line)
{
    char *words[MOST_FIELDS];
    int count = split(line + strspn(line, BLANKS ";"), MOST_FIELDS - 1, words);
    for (int field = 0; field < FIELDS; field++) {
        file->at[field] = TAILOR_NO_COLUMN;
        for (int column = count - 1; column >= 0; column--) {
            g_autofree char *key = tailor_heading_key(words[column]);
            if (tailor_word_in(key, strlen(key), HEADINGS[field]))
                file->at[field] = column;
        }
    }
}

static tailor_status read_titles(ifile *file, tailor_source *source, tailor_error *err)
{
    char *line;
    tailor_status status;
    while ((status = tailor_source_line(source, &line, err)) == TAILOR_OK && !is_heading(line)) {
        if (g_str_has_prefix(line + strspn(line, BLANKS ";"), "PERSON "))
            return tailor_source_fail(source, source->line - 1, err,
                                      "this is Winsteps' file of persons (PFILE); give its IFILE");
        const char *unit = strstr(line, "USCALE=");
        if (unit && g_ascii_strtod(unit + strlen("USCALE="), NULL) != 1)
            return tailor_source_fail(source, source->line - 1, err, NOT_LOGITS);
    }
    if (status == TAILOR_OK)
        read_heading(file, g_strchomp(line));
    return status;
}

static tailor_status read_line(ifile *file, char *line, tailor_error *err)
{
    char *words[MOST_FIELDS];
    int name = file->at[NAME];
    int count = split(g_strstrip(line), name > 0 ? name + 1 : MOST_FIELDS, words);
    const char *fields[FIELDS];
    for (int field = 0; field < FIELDS; field++) {
        int column = file->at[field];
        /* In a line that is short of fields, none can be trusted to be in its place. */
        bool present = column >= 0 && column < count && (count >= name || field == ENTRY);
        fields[field] = present ? words[column] : "";
    }
    return add_item(file, fields, file->source->line - 1, err);
}

tailor_status tailor_read_winsteps(tailor_bank_reader *reader, tailor_source *source,
                                   tailor_error *err)
{
    ifile file = {.reader = reader, .source = source};
    char *line;
    tailor_status status = read_titles(&file, source, err);
    while (status == TAILOR_OK && (status = tailor_filled_line(source, &line, err)) == TAILOR_OK)
        status = read_line(&file, line, err);
    return finish(&file, status);
}

bool tailor_is_winsteps_table(const tailor_table *table)
{
    return tailor_table_find(table, "entry|modlse") != TAILOR_NO_COLUMN &&
           tailor_table_find(table, HEADINGS[MEASURE]) != TAILOR_NO_COLUMN &&
           tailor_table_find(table, HEADINGS[COUNT]) != TAILOR_NO_COLUMN &&
           tailor_table_find(table, "tau1") == TAILOR_NO_COLUMN;
}

tailor_status tailor_read_winsteps_table(tailor_bank_reader *reader, tailor_table *table,
                                         tailor_error *err)
{
    ifile file = {.reader = reader, .source = table->source};
    for (int field = 0; field < FIELDS; field++)
        file.at[field] = tailor_table_find(table, HEADINGS[field]);
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK) {
        const char *fields[FIELDS];
        for (int field = 0; field < FIELDS; field++)
            fields[field] = tailor_table_text(table, file.at[field]);
        status = add_item(&file, fields, table->line, err);
    }
    return finish(&file, status);
}
