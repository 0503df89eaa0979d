/* An Office Open XML workbook (.xlsx; ECMA-376, part 1, section 18): finds its parts through their
 * relationships, chooses the sheet, and reads the styles and strings that the sheet refers to. */
#include "itembank/text/formats/workbook.h"

#include "itembank/text/words.h"

enum { MAX_PARTS = 2000, MAX_STYLES = 100000 };

typedef struct {
    char *name;
    const char *member;
    bool hidden;
} sheet;

typedef struct {
    tailor_rich_text rich;
    tailor_workbook book;
    char *folder; /* from which relationships lead */
    char *main_part, *styles_part, *strings_part;
    GHashTable *worksheets; /* members by relationship id */
    GArray *sheets;
    GHashTable *codes; /* number formats by id */
    bool in_codes, in_cell_styles;
} reader;

guint64 tailor_workbook_number(const tailor_xml_tag *tag, const char *name, guint64 fallback)
{
    size_t length;
    const char *digits = tailor_xml_tag_value(tag, name, &length);
    guint64 number = 0;
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isdigit(digits[i]) || number > G_MAXUINT32)
            return fallback;
        number = 10 * number + (guint64)(digits[i] - '0');
    }
    return length > 0 ? number : fallback;
}

bool tailor_workbook_flag(const tailor_xml_tag *tag, const char *name)
{
    size_t length;
    const char *value = tailor_xml_tag_value(tag, name, &length);
    return value && tailor_word_in(value, length, "1|true");
}

static tailor_status too_many(const char *what, int limit, tailor_error *err)
{
    return tailor_fail(err, TAILOR_ERR_DATA, "the workbook has more %s than the limit of %d", what,
                       limit);
}

static tailor_status open_relationship(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    reader *self = context;
    g_autofree char *id = tailor_xml_tag_copy(tag, "Id");
    g_autofree char *type = tailor_xml_tag_copy(tag, "Type");
    g_autofree char *target = tailor_xml_tag_copy(tag, "Target");
    if (!id || !type || !target)
        return TAILOR_OK;
    g_autofree char *path = g_canonicalize_filename(g_strdelimit(target, "\\", '/'), self->folder);
    const char *member = path + strspn(path, "/");
    if (g_str_has_suffix(type, "/worksheet"))
        g_hash_table_insert(self->worksheets, g_strdup(id), g_strdup(member));
    else if (g_str_has_suffix(type, "/officeDocument") && !self->main_part)
        self->main_part = g_strdup(member);
    else if (g_str_has_suffix(type, "/styles") && !self->styles_part)
        self->styles_part = g_strdup(member);
    else if (g_str_has_suffix(type, "/sharedStrings") && !self->strings_part)
        self->strings_part = g_strdup(member);
    return g_hash_table_size(self->worksheets) > MAX_PARTS ? too_many("sheets", MAX_PARTS, err)
                                                           : TAILOR_OK;
}

static tailor_status open_in_workbook(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    reader *self = context;
    if (strcmp(tag->name, "workbookPr") == 0)
        self->book.from_1904 |= tailor_workbook_flag(tag, "date1904");
    if (strcmp(tag->name, "sheet") != 0)
        return TAILOR_OK;
    g_autofree char *id = tailor_xml_tag_copy(tag, "id");
    g_autofree char *name = tailor_xml_tag_copy(tag, "name");
    g_autofree char *state = tailor_xml_tag_copy(tag, "state");
    /* A sheet that is only a chart has no member here. */
    const char *member = id ? g_hash_table_lookup(self->worksheets, id) : NULL;
    if (member && name) {
        sheet found = {g_strndup(name, 200), member, state && strcmp(state, "visible") != 0};
        g_array_append_val(self->sheets, found);
    }
    return self->sheets->len > MAX_PARTS ? too_many("sheets", MAX_PARTS, err) : TAILOR_OK;
}

static tailor_status open_in_styles(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    reader *self = context;
    self->in_codes |= strcmp(tag->name, "numFmts") == 0;
    self->in_cell_styles |= strcmp(tag->name, "cellXfs") == 0;
    guint64 id = tailor_workbook_number(tag, "numFmtId", 0);
    if (self->in_codes && strcmp(tag->name, "numFmt") == 0) {
        g_autofree char *code = tailor_xml_tag_copy(tag, "formatCode");
        tailor_cell_format format = tailor_cell_format_of(id, code);
        g_hash_table_insert(self->codes, g_memdup2(&id, sizeof id),
                            g_memdup2(&format, sizeof format));
    } else if (self->in_cell_styles && strcmp(tag->name, "xf") == 0) {
        const tailor_cell_format *own = g_hash_table_lookup(self->codes, &id);
        tailor_cell_format format = own ? *own : tailor_cell_format_of(id, NULL);
        g_array_append_val(self->book.formats, format);
    }
    return self->book.formats->len + g_hash_table_size(self->codes) > MAX_STYLES
               ? too_many("styles", MAX_STYLES, err)
               : TAILOR_OK;
}

static tailor_status close_in_styles(void *context, const char *name, tailor_error *err)
{
    (void)err;
    reader *self = context;
    self->in_codes &= strcmp(name, "numFmts") != 0;
    self->in_cell_styles &= strcmp(name, "cellXfs") != 0;
    return TAILOR_OK;
}

static tailor_status open_in_strings(void *context, const tailor_xml_tag *tag, tailor_error *err)
{
    (void)err;
    tailor_rich_text_open(context, tag);
    return TAILOR_OK;
}

static tailor_status close_in_strings(void *context, const char *name, tailor_error *err)
{
    (void)err;
    reader *self = context;
    tailor_rich_text_close(&self->rich, name);
    if (strcmp(name, "si") == 0) {
        size_t offset = tailor_rich_text_keep(&self->rich, &self->book);
        g_array_append_val(self->book.shared, offset);
    }
    return TAILOR_OK;
}

static tailor_status read_part(reader *self, const char *member, tailor_xml_events events,
                               tailor_error *err)
{
    tailor_status status = tailor_xml_stream(self->book.zip, member, &events, self, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "part %.200s", member);
    return status;
}

static tailor_status list_sheets(reader *self, tailor_error *err)
{
    const tailor_xml_events relationships = {.open = open_relationship};
    tailor_status status = read_part(self, "_rels/.rels", relationships, err);
    if (status != TAILOR_OK || !self->main_part)
        return status;
    g_autofree char *path = g_strconcat("/", self->main_part, NULL);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *listing = g_strconcat(file, ".rels", NULL);
    g_free(self->folder);
    self->folder = g_path_get_dirname(path);
    g_autofree char *member = g_build_filename(self->folder, "_rels", listing, NULL);
    status = read_part(self, member + 1, relationships, err);
    if (status != TAILOR_OK)
        return status;
    return read_part(self, self->main_part, (tailor_xml_events){.open = open_in_workbook}, err);
}

static tailor_status find_named(const reader *self, const char *name, const sheet **out,
                                tailor_error *err)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *wanted = tailor_fold_text(valid, "");
    g_autoptr(GString) names = g_string_new(NULL);
    int alike = 0;
    for (guint i = 0; i < self->sheets->len; i++) {
        const sheet *each = &g_array_index(self->sheets, sheet, i);
        g_autofree char *spelt = g_utf8_make_valid(each->name, -1);
        g_autofree char *folded = tailor_fold_text(spelt, "");
        if (strcmp(folded, wanted) == 0) {
            *out = each;
            alike++;
        }
        if (strcmp(each->name, name) == 0)
            return TAILOR_OK;
        tailor_mention(names, each->name);
    }
    if (alike == 1)
        return TAILOR_OK;
    return tailor_fail(
        err, TAILOR_ERR_DATA,
        "there is no sheet '%.60s', only %s. `sheet` applies to items and answers alike; "
        "FILE#SHEET names the sheet of one",
        name, names->str);
}

/* The only sheet that a user who opens the workbook sees anything on. */
static tailor_status find_only(reader *self, const sheet **out, tailor_error *err)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    g_autoptr(GString) hidden = g_string_new(NULL);
    int count = 0;
    for (guint i = 0; i < self->sheets->len; i++) {
        const sheet *each = &g_array_index(self->sheets, sheet, i);
        bool empty = false;
        tailor_status status = tailor_worksheet_is_empty(&self->book, each->member, &empty, err);
        if (status != TAILOR_OK) {
            tailor_error_locate(err, "sheet '%.60s'", each->name);
            return status;
        }
        if (!empty)
            tailor_mention(each->hidden ? hidden : filled, each->name);
        if (!empty && !each->hidden) {
            *out = each;
            count++;
        }
    }
    if (count > 1)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the workbook has several sheets (%s); choose one with `sheet`, or "
                           "after the file's name as FILE#SHEET",
                           filled->str);
    if (count == 0 && hidden->len > 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "only hidden sheets hold anything (%s); choose one with `sheet`",
                           hidden->str);
    if (count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "the workbook is empty");
    if (hidden->len > 0)
        tailor_read_note(self->book.conversion->options, "%s: hidden sheets not read: %s",
                         self->book.conversion->name, hidden->str);
    return TAILOR_OK;
}

static tailor_status convert(reader *self, tailor_error *err)
{
    tailor_conversion *conversion = self->book.conversion;
    const sheet *chosen = NULL;
    tailor_status status = list_sheets(self, err);
    if (status == TAILOR_OK)
        status = conversion->sheet ? find_named(self, conversion->sheet, &chosen, err)
                                   : find_only(self, &chosen, err);
    if (status == TAILOR_OK && self->styles_part)
        status = read_part(self, self->styles_part,
                           (tailor_xml_events){open_in_styles, close_in_styles, NULL}, err);
    /* Some writers list the strings' part without writing one. */
    if (status == TAILOR_OK && self->strings_part &&
        tailor_zip_has(self->book.zip, self->strings_part))
        status = read_part(
            self, self->strings_part,
            (tailor_xml_events){open_in_strings, close_in_strings, tailor_rich_text_add}, err);
    if (status != TAILOR_OK)
        return status;
    g_assert(chosen);
    conversion->description = g_strdup_printf("sheet '%s'", chosen->name);
    status = tailor_worksheet_convert(&self->book, chosen->member, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", conversion->description);
    return status;
}

tailor_status tailor_read_workbook(tailor_conversion *conversion, tailor_zip *zip,
                                   tailor_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) texts = g_string_new(NULL);
    g_autoptr(GArray) formats = g_array_new(false, false, sizeof(tailor_cell_format));
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) sheets = g_array_new(false, false, sizeof(sheet));
    g_autoptr(GHashTable) worksheets =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) codes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    reader self = {.rich = {.text = text},
                   .book = {conversion, zip, false, formats, texts, shared},
                   .folder = g_strdup("/"),
                   .worksheets = worksheets,
                   .sheets = sheets,
                   .codes = codes};
    tailor_status status = convert(&self, err);
    for (guint i = 0; i < sheets->len; i++)
        g_free(g_array_index(sheets, sheet, i).name);
    g_free(self.folder);
    g_free(self.main_part);
    g_free(self.styles_part);
    g_free(self.strings_part);
    return status;
}
