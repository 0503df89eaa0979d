/* SPSS and Stata data files, through ReadStat. A cell is the stored code, not its label, since only
 * codes have an order. What the file declares missing is empty.
 *
 * A code that is not declared missing, but has a label such as "Don't know", is no rating. Its cell
 * is the label, so that it stops the run if its column is used, until the user settles it. */
#include "itembank/text/formats/formats.h"

#include "itembank/text/words.h"

#include <math.h>
#include <readstat.h>

/* For labels in lower case and without punctuation, which may start with their code. */
static const char NO_ANSWER[] =
    "^[0-9 ]*(don.?t know|do not know|dk|refus(ed|al)|no (answer|response)|missing|omit(ted)?|"
    "not (applicable|administered|reached|answered|asked|ascertained)|inapplicable|n a|"
    "prefer not|skipped|invalid)\\b";

typedef readstat_error_t parse_function(readstat_parser_t *, const char *, void *);

typedef struct {
    tailor_conversion *conversion;
    const char *data;
    size_t size, position;
    tailor_status status;
    tailor_error *err;

    GRegex *no_answer;
    GHashTable *doubtful; /* by name of a set of labels: a table of labels by code */
    GPtrArray *columns;   /* per variable: its table in doubtful, or NULL */
    GStrv missing;        /* the user's codes */
    size_t declared;      /* cells */
} reader;

static int open_memory(const char *path, void *context)
{
    (void)path;
    ((reader *)context)->position = 0;
    return 0;
}

static int close_memory(void *context)
{
    (void)context;
    return 0;
}

static readstat_off_t seek_memory(readstat_off_t offset, readstat_io_flags_t whence, void *context)
{
    reader *self = context;
    size_t from = whence == READSTAT_SEEK_CUR ? self->position : 0;
    from = whence == READSTAT_SEEK_END ? self->size : from;
    if (offset < -(readstat_off_t)from || offset > (readstat_off_t)(self->size - from))
        return -1;
    self->position = (size_t)((readstat_off_t)from + offset);
    return (readstat_off_t)self->position;
}

static ssize_t read_memory(void *buffer, size_t count, void *context)
{
    reader *self = context;
    count = MIN(count, self->size - self->position);
    if (count > 0)
        memcpy(buffer, self->data + self->position, count);
    self->position += count;
    return (ssize_t)count;
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler, void *context,
                                        void *io_context)
{
    (void)size, (void)handler, (void)context, (void)io_context;
    return READSTAT_OK;
}

/* A number gets the fewest digits that read back the same, in the precision it was stored in. */
static const char *text_of(readstat_value_t value, char digits[G_ASCII_DTOSTR_BUF_SIZE])
{
    static const char *const FORMATS[] = {"%.7g", "%.9g", "%.15g", "%.17g"};
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING)
        return readstat_string_value(value) ? readstat_string_value(value) : "";
    double number = readstat_double_value(value);
    if (number >= 0 && number <= 9 && number == floor(number)) {
        digits[0] = (char)('0' + (int)number);
        digits[1] = '\0';
        return digits;
    }
    if (number == floor(number) && fabs(number) < 1e18)
        return g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.0f", number);
    bool single = readstat_value_type(value) == READSTAT_TYPE_FLOAT;
    for (size_t i = single ? 0 : 2; i < G_N_ELEMENTS(FORMATS); i++) {
        g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, FORMATS[i], number);
        double back = g_ascii_strtod(digits, NULL);
        if (single ? (float)back == (float)number : back == number)
            break;
    }
    return digits;
}

static bool means_no_answer(const reader *self, const char *label)
{
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    g_autofree char *folded = tailor_fold_text(valid, "'`/.,-_()[]");
    return g_regex_match(self->no_answer, folded, 0, NULL);
}

/* Whether the user's codes have this one, for all items or as item=code. */
static bool is_named_missing(const reader *self, const char *variable, const char *code)
{
    g_autofree char *own = g_strconcat(variable, "=", code, NULL);
    for (char **named = self->missing; *named; named++)
        if (strcmp(*named, code) == 0 || g_ascii_strcasecmp(*named, own) == 0)
            return true;
    return false;
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *context)
{
    reader *self = context;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *code = text_of(value, digits);
    if (!set || !label || !means_no_answer(self, label))
        return READSTAT_HANDLER_OK;
    GHashTable *labels = g_hash_table_lookup(self->doubtful, set);
    if (!labels) {
        labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(self->doubtful, g_strdup(set), labels);
    }
    g_hash_table_insert(labels, g_strdup(code), g_strdup_printf("%s (%s)", code, label));
    return READSTAT_HANDLER_OK;
}

static int write_cell(reader *self, int column, const char *text)
{
    GString *csv = self->conversion->csv;
    if (column > 0 || csv->len > 0)
        g_string_append_c(csv, column > 0 ? ',' : '\n');
    self->status = tailor_conversion_append(self->conversion, text, strlen(text), self->err);
    return self->status == TAILOR_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int on_variable(int index, readstat_variable_t *variable, const char *set, void *context)
{
    reader *self = context;
    g_ptr_array_add(self->columns, set ? g_hash_table_lookup(self->doubtful, set) : NULL);
    const char *name = readstat_variable_get_name(variable);
    return write_cell(self, index, name ? name : "");
}

static int on_weight(readstat_variable_t *variable, void *context)
{
    const tailor_conversion *conversion = ((reader *)context)->conversion;
    const char *name = readstat_variable_get_name(variable);
    if (name)
        tailor_read_note(conversion->options,
                         "%s weights its cases by %s, which counts only if `weights` names it",
                         conversion->name, name);
    return READSTAT_HANDLER_OK;
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *context)
{
    (void)row;
    reader *self = context;
    int column = readstat_variable_get_index(variable);
    if (readstat_value_is_missing(value, variable)) {
        self->declared += !readstat_value_is_system_missing(value);
        return write_cell(self, column, "");
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *code = text_of(value, digits);
    GHashTable *labels = (guint)column < self->columns->len ? self->columns->pdata[column] : NULL;
    const char *label = labels ? g_hash_table_lookup(labels, code) : NULL;
    if (label && is_named_missing(self, variable->name, code))
        return write_cell(self, column, "");
    return write_cell(self, column, label ? label : code);
}

static tailor_status run_parser(reader *self, parse_function *parse, readstat_callbacks_t handlers)
{
    readstat_parser_t *parser = readstat_parser_init();
    if (!parser)
        return tailor_out_of_memory(self->err);
    parser->handlers = handlers;
    readstat_set_open_handler(parser, open_memory);
    readstat_set_close_handler(parser, close_memory);
    readstat_set_seek_handler(parser, seek_memory);
    readstat_set_read_handler(parser, read_memory);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_io_ctx(parser, self);
    readstat_error_t result = parse(parser, "", self);
    readstat_parser_free(parser);
    if (self->status == TAILOR_OK && result != READSTAT_OK)
        return tailor_fail(self->err, TAILOR_ERR_DATA,
                           "this %s cannot be read (%s); save it again, or export it as CSV",
                           self->conversion->description, readstat_error_message(result));
    return self->status;
}

static tailor_status convert(tailor_conversion *conversion, parse_function *parse,
                             const char *description, tailor_error *err)
{
    const tailor_read_options *options = conversion->options;
    g_auto(GStrv) missing = tailor_split_list(options ? options->missing : NULL);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GHashTable) doubtful =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GRegex) no_answer = g_regex_new(NO_ANSWER, 0, 0, NULL);
    reader self = {.conversion = conversion,
                   .no_answer = no_answer,
                   .err = err,
                   .doubtful = doubtful,
                   .columns = columns,
                   .missing = missing};
    self.data = g_bytes_get_data(conversion->bytes, &self.size);
    conversion->description = g_strdup(description);

    /* Stata keeps its labels after the data, so they get a pass of their own. */
    tailor_status status =
        run_parser(&self, parse, (readstat_callbacks_t){.value_label = on_label});
    if (status == TAILOR_OK)
        status = run_parser(&self, parse,
                            (readstat_callbacks_t){
                                .variable = on_variable, .fweight = on_weight, .value = on_value});
    g_string_append_c(conversion->csv, '\n');
    if (status == TAILOR_OK && self.declared > 0)
        tailor_read_note(options, "%s: %zu value%s declared missing in the file", conversion->name,
                         self.declared, self.declared == 1 ? " is" : "s are");
    return status;
}

tailor_status tailor_read_spss(tailor_conversion *conversion, tailor_error *err)
{
    return convert(conversion, readstat_parse_sav, "SPSS file", err);
}

tailor_status tailor_read_stata(tailor_conversion *conversion, tailor_error *err)
{
    return convert(conversion, readstat_parse_dta, "Stata file", err);
}
