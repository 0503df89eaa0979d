/* Reports for a terminal. */
#include "ui/report/render/canvas.h"
#include "ui/report/render/format.h"
#include "ui/report/render/render.h"
#include "ui/report/text.h"

enum { INDENT = 2, GAP = 2, CHART_GAP = 3, LONGEST_PROSE = 100 };
enum { CHART_WIDTH = 46, CHART_HEIGHT = 15, WIDEST_CHART = 76, PANEL_WIDTH = 30, PANEL_HEIGHT = 7 };

typedef struct {
    GString *out;
    int width;
    bool styled;
} page;

static void put_wrapped(const page *on, const char *text, int indent, const char *style)
{
    bool styled = on->styled && style;
    g_auto(GStrv) lines = ui_text_wrap(text, MIN(on->width, LONGEST_PROSE) - indent);
    for (char **line = lines; *line; line++)
        g_string_append_printf(on->out, "%*s%s%s%s\n", **line ? indent : 0, "", styled ? style : "",
                               *line, styled ? UI_ANSI_PLAIN : "");
}

static void put_fields(const page *on, ui_parts fields)
{
    int label_width = 0;
    for (size_t i = 0; i < fields.count; i++)
        label_width = MAX(label_width, ui_text_width(fields.parts[i].text));
    label_width = MIN(label_width, on->width / 2);

    for (size_t i = 0; i < fields.count; i++) {
        g_autoptr(GString) value = g_string_new(NULL);
        ui_append_value(value, &fields.parts[i].value, UI_FORMAT_TEXT);
        g_auto(GStrv) labels = ui_text_wrap(fields.parts[i].text, label_width);
        g_auto(GStrv) values = ui_text_wrap(value->str, on->width - INDENT - label_width - GAP);
        for (char **label = labels, **line = values; *label || *line;) {
            const char *left = *label ? *label++ : "", *right = *line ? *line++ : "";
            int padding = *right ? label_width - ui_text_width(left) + GAP : 0;
            g_string_append_printf(on->out, "%*s%s%*s%s\n", INDENT, "", left, padding, "", right);
        }
    }
}

/* Draws the charts side by side on one canvas, each under its title. */
static void put_chart_row(const page *on, ui_parts row, int width, int usual_height)
{
    int height = 0;
    for (size_t i = 0; i < row.count; i++)
        height = MAX(height, ui_chart_height(row.parts[i].chart, width, usual_height));
    ui_canvas *whole = ui_canvas_new(on->width, height + 1);
    for (size_t i = 0; i < row.count; i++) {
        const ui_chart *chart = row.parts[i].chart;
        int left = INDENT + (int)i * (width + CHART_GAP);
        ui_canvas *drawn = ui_chart_draw(chart, width, ui_chart_height(chart, width, usual_height));
        ui_canvas_text(whole, left, 0, width, UI_COLOUR_TITLE, chart->title);
        ui_canvas_paste(whole, drawn, left, 1);
        ui_canvas_free(drawn);
    }
    for (int y = 0; y < whole->height; y++) {
        ui_canvas_append_line(whole, y, on->styled, on->out);
        g_string_append_c(on->out, '\n');
    }
    ui_canvas_free(whole);
}

static void put_charts(const page *on, ui_parts charts)
{
    bool panels = charts.parts->kind == UI_PART_PANEL;
    int room = on->width - INDENT + CHART_GAP;
    int across = room / ((panels ? PANEL_WIDTH : CHART_WIDTH) + CHART_GAP);
    across = CLAMP(across, 1, (int)MIN(charts.count, 6));
    int width = MIN(room / across - CHART_GAP, panels ? CHART_WIDTH : WIDEST_CHART);
    for (size_t first = 0; first < charts.count; first += (size_t)across) {
        if (first > 0)
            g_string_append_c(on->out, '\n');
        ui_parts row = {charts.parts + first, MIN((size_t)across, charts.count - first)};
        put_chart_row(on, row, width, panels ? PANEL_HEIGHT : CHART_HEIGHT);
    }
}

static void put_group(const page *on, ui_parts group)
{
    const ui_part *first = group.parts;
    if (first->kind == UI_PART_SECTION) {
        put_wrapped(on, first->text, 0, UI_ANSI_BOLD);
    } else if (first->kind == UI_PART_NOTE) {
        put_wrapped(on, first->text, INDENT, NULL);
    } else if (first->kind == UI_PART_WARNING) {
        g_autofree char *warning = g_strconcat("Warning: ", first->text, NULL);
        put_wrapped(on, warning, INDENT, UI_ANSI_WARNING);
    } else if (first->table) {
        if (first->text)
            put_wrapped(on, first->text, INDENT, UI_ANSI_BOLD);
        ui_render_table_text(first->table, on->width, on->styled, on->out);
    } else if (first->chart) {
        put_charts(on, group);
    } else {
        put_fields(on, group);
    }
}

void ui_render_text(const ui_report *report, ui_parts parts, bool styled, GString *out)
{
    page on = {out, ui_columns(), styled};
    if (report->title)
        put_wrapped(&on, report->title, 0, UI_ANSI_BOLD);
    bool after_heading = false;
    while (parts.count > 0) {
        ui_parts group = ui_parts_take(&parts);
        bool is_heading = group.parts->kind == UI_PART_SECTION;
        if (is_heading && (parts.count == 0 || parts.parts->kind == UI_PART_SECTION))
            continue;
        if (out->len > 0 && !after_heading)
            g_string_append_c(out, '\n');
        put_group(&on, group);
        after_heading = is_heading;
    }
}
