/* One sheet of a workbook. Its cells are gathered first, since the table's width and its merged
 * cells are known only at the end. Row n of the sheet becomes row n of the CSV. */
#include "itembank/text/formats/workbook.h"

#include "itembank/text/source.h"
#include "itembank/text/words.h"

enum { LAST_ROW = 1 << 20, LAST_COLUMN = 1 << 14, LETTERS = 26 };

typedef struct {
    uint32_t row, column; /* from 1 */
} place;

typedef struct {
    place at;
    uint32_t text; /* its offset in the workbook's texts */
} cell;

typedef struct {
    tailor_rich_text rich;
    tailor_workbook *book;
    GArray *cells;
    GArray *merged; /* cells that repeat the one merged with them from above */
    bool in_order;

    place at;
    char type; /* 'n'umber, 's'hared, 't'ext, 'b'oolean, 'e'rror or 'd'ate */
    guint64 style;
    bool has_formula, has_value;

    size_t hidden, dates, faults;
    place first_date, first_fault;
} reader;

static bool is(const char *name, char letter)
{
    return name[0] == letter && !name[1];
}

static int compare_places(const void *left, const void *right)
{
    const place *a = left;
    const place *b = right;
    return a->row != b->row ? (int)a->row - (int)b->row : (int)a->column - (int)b->column;
}

static bool is_on_sheet(place at)
{
    return at.row >= 1 && at.row <= LAST_ROW && at.column >= 1 && at.column <= LAST_COLUMN;
}

/* From a reference such as AB12; off the sheet if it is none. */
static place parse_place(const char *text, size_t length)
{
    place at = {0};
    size_t i = 0;
    for (; i < length && g_ascii_isupper(text[i]) && at.column <= LAST_COLUMN; i++)
        at.column = LETTERS * at.column + (uint32_t)(text[i] - 'A' + 1);
    for (; i < length && g_ascii_isdigit(text[i]) && at.row <= LAST_ROW; i++)
        at.row = 10 * at.row + (uint32_t)(text[i] - '0');
    return i == length ? at : (place){0};
}

static char *name_of(place at)
{
    GString *name = g_string_new(NULL);
    for (uint32_t column = at.column; column > 0; column = (column - 1) / LETTERS)
        g_string_prepend_c(name, (char)('A' + (column - 1) % LETTERS));
    g_string_append_printf(name, "%u", at.row);
    return g_string_free(name, false);
}

static tailor_status fail_at_cell(const reader *self, const char *cause, tailor_error *err)
{
    g_autofree char *name = name_of(self->at);
    return tailor_fail(err, TAILOR_ERR_DATA, "cell %s %s", name, cause);
}

static tailor_status off_the_sheet(tailor_error *err)
{
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "a cell lies outside A1 to XFD1048576; the workbook is damaged");
}

static tailor_status open_cell(reader *self, const tailor_xml_tag *tag, tailor_error *err)
{
    size_t length;
    const char *reference = tailor_xml_tag_value(tag, "r", &length);
    self->at =
        reference ? parse_place(reference, length) : (place){self->at.row, self->at.column + 1};
    const char *type = tailor_xml_tag_value(tag, "t", &length);
    self->type = 'n';
    if (length == 1)
        self->type = type[0];
    else if (length > 1) /* str or inlineStr */
        self->type = 't';
    self->style = tailor_workbook_number(tag, "s", 0);
    self->has_formula = self->has_value = false;
    g_string_truncate(self->rich.text, 0);
    return is_on_sheet(self->at) ? TAILOR_OK : off_the_sheet(err);
}

static void sort_cells(reader *self)
{
    if (!self->in_order)
        g_array_sort(self->cells, compare_places);
    self->in_order = true;
}

/* A topic merged down beside several questions belongs to each. One merged across is a title. */
static tailor_status merge_down(reader *self, const tailor_xml_tag *tag, tailor_error *err)
{
    size_t length;
    const char *range = tailor_xml_tag_value(tag, "ref", &length);
    const char *colon = range ? memchr(range, ':', length) : NULL;
    if (!colon || self->cells->len == 0)
        return TAILOR_OK;
    place first = parse_place(range, (size_t)(colon - range));
    place last = parse_place(colon + 1, (size_t)(range + length - colon - 1));
    if (!is_on_sheet(first) || !is_on_sheet(last))
        return off_the_sheet(err);
    sort_cells(self);
    const cell *top =
        bsearch(&first, self->cells->data, self->cells->len, sizeof(cell), compare_places);
    uint32_t bottom = MIN(last.row, g_array_index(self->cells, cell, self->cells->len - 1).at.row);
    for (uint32_t row = first.row + 1; top && row <= bottom; row++) {
        cell copy = {{row, first.column}, top->text};
        g_array_append_val(self->merged, copy);
    }
    return tailor_conversion_reserve(self->book->conversion, self->merged->len * sizeof(cell), err);
}

static tailor_status open_element(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    reader *self = context;
    if (is(tag->name, 'c'))
        return open_cell(self, tag, err);
    if (is(tag->name, 'v')) {
        self->rich.collecting = self->has_value = true;
    } else if (is(tag->name, 'f')) {
        self->has_formula = true;
    } else if (strcmp(tag->name, "row") == 0) {
        guint64 row = tailor_workbook_number(tag, "r", self->at.row + 1);
        self->at = (place){(uint32_t)MIN(row, LAST_ROW + 1), 0};
        self->hidden += tailor_workbook_flag(tag, "hidden");
    } else if (strcmp(tag->name, "col") == 0) {
        self->hidden += tailor_workbook_flag(tag, "hidden");
    } else if (strcmp(tag->name, "mergeCell") == 0) {
        return merge_down(self, tag, err);
    } else {
        tailor_rich_text_open(&self->rich, tag);
    }
    return TAILOR_OK;
}

static tailor_status spell_number(reader *self, tailor_error *err)
{
    const GArray *formats = self->book->formats;
    tailor_cell_format format = {TAILOR_CELL_NUMBER, 0};
    if (self->style < formats->len)
        format = g_array_index(formats, tailor_cell_format, self->style);
    if (format.kind >= TAILOR_CELL_DATE && self->dates++ == 0)
        self->first_date = self->at;
    return tailor_cell_format_apply(format, self->book->from_1904, self->rich.text)
               ? TAILOR_OK
               : fail_at_cell(self, "is marked as a number but holds none; type it again", err);
}

/* Only the table's reader knows whether the cell's column is used. */
static void mark_fault(reader *self, const char *cause)
{
    g_autofree char *name = name_of(self->at);
    g_string_printf(self->rich.text, TAILOR_FAULT_MARK "cell %s %s", name, cause);
    self->type = 't';
    if (self->faults++ == 0)
        self->first_fault = self->at;
}

static tailor_status find_text(reader *self, size_t *offset, tailor_error *err)
{
    GString *text = self->rich.text;
    tailor_status status = TAILOR_OK;
    if (self->type == 's') {
        char *end;
        guint64 index = g_ascii_strtoull(text->str, &end, 10);
        if (*end || index >= self->book->shared->len)
            return fail_at_cell(self, "refers to a text that is absent; the workbook is damaged",
                                err);
        *offset = g_array_index(self->book->shared, size_t, index);
        return TAILOR_OK;
    }
    if (self->type == 'e' && strcmp(text->str, "#N/A") != 0) {
        g_autofree char *cause =
            g_strdup_printf("holds the error %.20s; mend its formula, or clear it", text->str);
        mark_fault(self, cause);
    }
    if (self->type == 'b')
        g_string_assign(text, tailor_word_in(text->str, text->len, "1|true") ? "TRUE" : "FALSE");
    else if (self->type == 'n')
        status = spell_number(self, err);
    *offset = tailor_rich_text_keep(&self->rich, self->book);
    return status;
}

static tailor_status close_cell(reader *self, tailor_error *err)
{
    if (self->rich.text->len == 0) {
        if (!self->has_formula || (self->has_value && self->type == 't'))
            return TAILOR_OK;
        mark_fault(self, "holds a formula that was never worked out; open the workbook in Excel or "
                         "LibreOffice, and save it");
    }
    size_t offset = 0;
    tailor_status status =
        is_on_sheet(self->at) ? find_text(self, &offset, err) : off_the_sheet(err);
    if (status != TAILOR_OK || !self->book->texts->str[offset])
        return status;
    if (offset > TAILOR_MIB(TAILOR_MAX_TABLE_FILE))
        return tailor_conversion_reserve(self->book->conversion, offset, err);
    cell found = {self->at, (uint32_t)offset};
    GArray *cells = self->cells;
    if (cells->len > 0)
        self->in_order &= compare_places(&g_array_index(cells, cell, cells->len - 1), &found) < 0;
    g_array_append_val(cells, found);
    return TAILOR_OK;
}

static tailor_status close_element(void *context, const char *name, tailor_error *err)
{
    reader *self = context;
    tailor_rich_text_close(&self->rich, name);
    return is(name, 'c') ? close_cell(self, err) : TAILOR_OK;
}

/* Empty columns on the left are left out, since an unnamed first column would be taken for ids. */
static tailor_status write_rows(const reader *self, tailor_error *err)
{
    tailor_conversion *conversion = self->book->conversion;
    const cell *next = &g_array_index(self->cells, cell, 0);
    const cell *end = next + self->cells->len;
    uint32_t left = LAST_COLUMN;
    uint32_t right = 1;
    for (const cell *each = next; each < end; each++) {
        left = MIN(left, each->at.column);
        right = MAX(right, each->at.column);
    }
    tailor_status status =
        tailor_conversion_reserve(conversion, (uint64_t)end[-1].at.row * (right - left + 1), err);
    for (place at = {1, left}; at.row <= end[-1].at.row && status == TAILOR_OK;) {
        /* Of two cells in one place, the later is the one that shows. */
        const char *text = NULL;
        for (; next < end && compare_places(next, &at) == 0; next++)
            text = self->book->texts->str + next->text;
        if (text)
            status = tailor_conversion_append(conversion, text, strlen(text), err);
        g_string_append_c(conversion->csv, at.column == right ? '\n' : ',');
        at = at.column == right ? (place){at.row + 1, left} : (place){at.row, at.column + 1};
    }
    return status;
}

static void note_surprises(const reader *self)
{
    const tailor_conversion *conversion = self->book->conversion;
    if (self->hidden > 0)
        tailor_read_note(conversion->options, "%s: hidden rows and columns are read too",
                         conversion->name);
    if (self->faults > 0) {
        g_autofree char *name = name_of(self->first_fault);
        tailor_read_note(conversion->options,
                         "%s: errors or formulas without a result in %zu cell%s, from %s",
                         conversion->name, self->faults, self->faults == 1 ? "" : "s", name);
    }
    if (self->dates > 0) {
        g_autofree char *name = name_of(self->first_date);
        tailor_read_note(conversion->options,
                         "%s: dates or times in %zu cell%s, from %s; a spreadsheet also makes them "
                         "of 1/2 and 3:4",
                         conversion->name, self->dates, self->dates == 1 ? "" : "s", name);
    }
}

tailor_status tailor_worksheet_convert(tailor_workbook *book, const char *member, tailor_error *err)
{
    static const tailor_xml_events EVENTS = {open_element, close_element, tailor_rich_text_add};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(cell));
    g_autoptr(GArray) merged = g_array_new(false, false, sizeof(cell));
    reader self = {
        .rich = {.text = text}, .book = book, .cells = cells, .merged = merged, .in_order = true};
    tailor_status status = tailor_xml_stream(book->zip, member, &EVENTS, &self, err);
    if (status != TAILOR_OK)
        return status;
    if (cells->len == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "it is empty");
    g_array_append_vals(cells, merged->data, merged->len);
    self.in_order &= merged->len == 0;
    sort_cells(&self);
    note_surprises(&self);
    return write_rows(&self, err);
}

static tailor_status stop_at_value(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    (void)context, (void)err;
    return is(tag->name, 'v') || is(tag->name, 't') || is(tag->name, 'f') ? TAILOR_DONE : TAILOR_OK;
}

tailor_status tailor_worksheet_is_empty(tailor_workbook *book, const char *member, bool *out,
                                        tailor_error *err)
{
    static const tailor_xml_events EVENTS = {.open = stop_at_value};
    tailor_status status = tailor_xml_stream(book->zip, member, &EVENTS, NULL, err);
    *out = status == TAILOR_OK;
    return status == TAILOR_DONE ? TAILOR_OK : status;
}
