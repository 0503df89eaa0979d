/* The table of bank formats. Each reader is one file, and hands its rows to
 * tailor_bank_reader_add. */
#include "itembank/banks/bank_reader.h"
#include "itembank/text/words.h"

/* Told by the start of the file, in this order. */
static const struct {
    bool (*recognises)(const tailor_source *source);
    tailor_status (*read)(tailor_bank_reader *reader, tailor_source *source, tailor_error *err);
} FORMATS[] = {
    {tailor_is_flexmirt_report, tailor_refuse_flexmirt_report},
    {tailor_is_winsteps, tailor_read_winsteps},
    {tailor_is_bilog, tailor_read_bilog},
    {tailor_is_parscale, tailor_read_parscale},
    {tailor_is_question_file, tailor_read_question_file},
};

/* Any other file is a table, which is told by its first row. */
static const struct {
    bool (*recognises)(const tailor_table *table);
    tailor_status (*read)(tailor_bank_reader *reader, tailor_table *table, tailor_error *err);
} TABLE_FORMATS[] = {
    {tailor_is_flexmirt, tailor_read_flexmirt},
    {tailor_is_winsteps_table, tailor_read_winsteps_table},
};

/* A code meant for answers, such as 0 or -1, is a good parameter. */
static void forget_plausible_codes(GStrv missing)
{
    enum { SMALLEST_CODE = 9 };
    for (char **code = missing; *code; code++) {
        double value;
        if (tailor_parse_number(*code, strlen(*code), &value) && ABS(value) < SMALLEST_CODE)
            **code = '\0';
    }
}

tailor_status tailor_read_bank_source(tailor_bank_reader *reader, tailor_source *owned,
                                      tailor_error *err)
{
    g_autoptr(tailor_source) source = owned;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS) && !source->converted_from; i++)
        if (FORMATS[i].recognises(source))
            return FORMATS[i].read(reader, source, err);

    g_autoptr(tailor_table) table = NULL;
    tailor_status status =
        tailor_table_from_source(g_steal_pointer(&source), reader->options, "", &table, err);
    if (status != TAILOR_OK)
        return status;
    forget_plausible_codes(table->missing);
    for (size_t i = 0; i < G_N_ELEMENTS(TABLE_FORMATS); i++)
        if (TABLE_FORMATS[i].recognises(table))
            return TABLE_FORMATS[i].read(reader, table, err);
    return tailor_read_bank_table(reader, table, err);
}
