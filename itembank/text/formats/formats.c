#include "itembank/text/formats/formats.h"

#include "itembank/text/row.h"
#include "itembank/text/source.h"

#define SAVE_SHEET "save it as .xlsx or as CSV (UTF-8)"
#define WRITE_QUESTIONS "put the questions in a sheet, one to a row, or export them as Moodle XML"
#define FROM_R "an R data file; in R, write the table with write.csv"
#define MOODLE_BACKUP "a Moodle backup; export the question bank as Moodle XML"
#define OLD_OFFICE "an Excel 97 workbook (.xls), or one locked by a password; "

static tailor_format_reader read_zip;

#define AT(offset, bytes) (offset), sizeof(bytes) - 1, (bytes)

/* The first that fits counts. An ending only tells apart formats that start alike. */
static const struct {
    size_t offset, length;
    const char *signature, *ending;
    tailor_format_reader *read;
    const char *refusal;
} FORMATS[] = {
    {AT(0, "PK\3\4"), "", read_zip, NULL},
    {AT(0, "$FL2"), "", tailor_read_spss, NULL},
    {AT(0, "$FL3"), "", tailor_read_spss, NULL},
    {AT(0, "<stata_dta>"), "", tailor_read_stata, NULL},
    /* Before Stata 13: a version, the byte order, and then these. */
    {AT(1, "\1\1"), "", tailor_read_stata, NULL},
    {AT(1, "\2\1"), "", tailor_read_stata, NULL},

    {AT(0, "\xD0\xCF\x11\xE0"), ".doc", NULL, "a Word document; " WRITE_QUESTIONS},
    {AT(0, "\xD0\xCF\x11\xE0"), "", NULL, OLD_OFFICE SAVE_SHEET ", without a password"},
    {AT(0, "%PDF-"), "", NULL, "a PDF document; give the table that it was made from, as CSV"},
    {AT(0, "{\\rtf"), "", NULL, "a Rich Text document; save it as plain text (UTF-8)"},
    {AT(0, "\x1F\x8B"), ".mbz", NULL, MOODLE_BACKUP},
    {AT(0, "\x1F\x8B"), ".rds", NULL, FROM_R},
    {AT(0, ""), ".rdata", NULL, FROM_R},
    {AT(0, ""), ".rda", NULL, FROM_R},
    {AT(0, "RDX2\n"), "", NULL, FROM_R},
    {AT(0, "RDX3\n"), "", NULL, FROM_R},
    {AT(0, "X\n\0\0\0"), "", NULL, FROM_R},
    {AT(0, "\x1F\x8B"), "", NULL, "compressed with gzip; unpack it with gunzip"},
    {AT(4, "1AY&SY"), "", NULL, "compressed with bzip2; unpack it with bunzip2"},
    {AT(0, "\3757zXZ"), "", NULL, "compressed with xz; unpack it with unxz"},
    {AT(0, "\x28\xB5\x2F\xFD"), "", NULL, "compressed with Zstandard; unpack it with unzstd"},
    {AT(0, "7z\xBC\xAF"), "", NULL, "a 7-Zip archive; unpack it"},
    {AT(0, "Rar!\x1A"), "", NULL, "a RAR archive; unpack it"},
    {AT(12, "\xC2\xEA\x81\x60"), "", NULL, "a SAS data set; export it as CSV with PROC EXPORT"},
    {AT(0, "HEADER RECORD*******"), "", NULL,
     "a SAS transport file; export it as CSV with PROC EXPORT"},
    {AT(46, "SPSS PORT FILE"), "", NULL, "an SPSS portable file; save it as .sav"},
    {AT(8, "ENCRYPTEDSAV"), "", NULL, "an SPSS file locked by a password; save it without one"},
    {AT(0, "PAR1\x15"), "", NULL, "a Parquet file; write the table as CSV, as with pandas' to_csv"},
    {AT(0, "ARROW1\0"), "", NULL, "an Arrow or Feather file; write the table as CSV"},
    {AT(0, "MATLAB 5.0 MAT"), "", NULL, "a MATLAB file; write the table as CSV with writetable"},
    {AT(4, "Standard Jet DB"), "", NULL, "an Access database; export the table as CSV"},
    {AT(4, "Standard ACE DB"), "", NULL, "an Access database; export the table as CSV"},
    {AT(0, "\x89PNG"), "", NULL, "a picture; a table is needed here, as CSV or .xlsx"},
    {AT(0, "\xFF\xD8\xFF"), "", NULL, "a picture; a table is needed here, as CSV or .xlsx"},
    {AT(0, "SQLite format 3"), "", NULL,
     "a database, such as an exam file; a text file is needed here"},
};

/* Zip archives, by a member that only they have. */
static const struct {
    const char *member, *ending, *refusal;
} ZIPPED[] = {
    {"xl/workbook.bin", "", "a binary Excel workbook (.xlsb); " SAVE_SHEET},
    {"word/document.xml", "", "a Word document; " WRITE_QUESTIONS},
    {"ppt/presentation.xml", "", "a PowerPoint presentation; " WRITE_QUESTIONS},
    {"META-INF/manifest.xml", ".odt", "an OpenDocument text; " WRITE_QUESTIONS},
    {"META-INF/manifest.xml", "", "an OpenDocument spreadsheet (.ods); " SAVE_SHEET},
    {"Index/Document.iwa", "", "an Apple Numbers or Pages document; export it to Excel or CSV"},
    {"moodle_backup.xml", "", MOODLE_BACKUP},
    {"xdata.json", "", "a jamovi file; export the data as CSV"},
};

static bool ends_in(const char *name, const char *ending)
{
    size_t length = strlen(name);
    return length >= strlen(ending) &&
           g_ascii_strcasecmp(name + length - strlen(ending), ending) == 0;
}

static tailor_status read_zip(tailor_conversion *conversion, tailor_error *err)
{
    g_autoptr(tailor_zip) zip = NULL;
    tailor_status status = tailor_zip_open(conversion->bytes, &zip, err);
    if (status != TAILOR_OK)
        return status;
    for (size_t i = 0; i < G_N_ELEMENTS(ZIPPED); i++)
        if (tailor_zip_has(zip, ZIPPED[i].member) && ends_in(conversion->name, ZIPPED[i].ending))
            return tailor_fail(err, TAILOR_ERR_DATA, "this is %s", ZIPPED[i].refusal);
    if (tailor_zip_has(zip, "_rels/.rels"))
        return tailor_read_workbook(conversion, zip, err);
    for (const char *const *member = tailor_zip_members(zip); *member; member++) {
        if (ends_in(*member, ".xml")) {
            conversion->package = g_steal_pointer(&zip);
            return TAILOR_OK;
        }
    }
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "this is a zip archive, but neither a workbook nor a package of questions; "
                       "unpack it");
}

/* An object, or an array of objects or of arrays. GIFT's braces and brackets hold no quotes. */
static bool is_json(const char *head, size_t length)
{
    size_t opened = 0;
    size_t at = 0;
    for (; at < length && head[at] && strchr("[{ \t\r\n", head[at]); at++)
        opened += head[at] == '[' || head[at] == '{';
    return at < length && ((opened > 0 && head[at] == '"') ||
                           (opened > 1 && (g_ascii_isdigit(head[at]) || head[at] == '-')));
}

tailor_status tailor_format_find(const char *name, const char *head, size_t length,
                                 tailor_format_reader **out, tailor_error *err)
{
    *out = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (length < FORMATS[i].offset + FORMATS[i].length ||
            memcmp(head + FORMATS[i].offset, FORMATS[i].signature, FORMATS[i].length) != 0 ||
            !ends_in(name, FORMATS[i].ending))
            continue;
        *out = FORMATS[i].read;
        return *out ? TAILOR_OK
                    : tailor_fail(err, TAILOR_ERR_DATA, "%s is %s", name, FORMATS[i].refusal);
    }
    if (is_json(head, length))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s is JSON; write the table as CSV, with a row for each item or person",
                           name);
    return TAILOR_OK;
}

tailor_status tailor_conversion_reserve(const tailor_conversion *conversion, uint64_t bytes,
                                        tailor_error *err)
{
    uint64_t limit = MIN(tailor_unpacked_limit(g_bytes_get_size(conversion->bytes)),
                         TAILOR_MIB(TAILOR_MAX_TABLE_FILE));
    if (conversion->csv->len + bytes > limit)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "its table is larger than %d MiB, the limit for a file of its size; "
                           "delete any stray cell far from the others, or save it as CSV",
                           (int)(limit >> 20));
    return TAILOR_OK;
}

tailor_status tailor_conversion_append(tailor_conversion *conversion, const char *text,
                                       size_t length, tailor_error *err)
{
    tailor_status status = tailor_conversion_reserve(conversion, length, err);
    if (status != TAILOR_OK)
        return status;
    for (size_t blank; length > 0 && (blank = tailor_leading_blank(text)); length -= blank)
        text += blank;
    for (size_t blank; (blank = tailor_trailing_blank(text, text + length));)
        length -= blank;
    bool quoted = false;
    for (size_t i = 0; i < length; i++)
        quoted |= text[i] == ',' || text[i] == '"' || text[i] == '\n';
    GString *csv = conversion->csv;
    if (quoted)
        g_string_append_c(csv, '"');
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"')
            g_string_append_c(csv, '"');
        if (text[i] != '\r')
            g_string_append_c(csv, text[i]);
    }
    if (quoted)
        g_string_append_c(csv, '"');
    return TAILOR_OK;
}
