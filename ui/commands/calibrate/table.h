/* Report tables described by rows of columns. */
#ifndef UI_COMMANDS_CALIBRATE_TABLE_H
#define UI_COMMANDS_CALIBRATE_TABLE_H

#include "ui/report/report.h"

typedef struct {
    const char *key, *label;
} ui_column_name;

/* A heading with neither key nor label ends the list. */
static inline ui_table *ui_report_table_of(ui_report *report, const char *key, const char *title,
                                           const ui_column_name *headings)
{
    ui_table *table = ui_report_table(report, key, title);
    for (; headings->key || headings->label; headings++)
        ui_table_column(table, headings->key, headings->label);
    return table;
}

static inline void ui_table_add_row(ui_table *table, const ui_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ui_table_add(table, values[i]);
}

#endif
