/* A chart's frame: its size, axes and reference lines. */
#include "ui/report/render/svg.h"

#include "ui/report/render/format.h"
#include "ui/report/text.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 500, HEIGHT = 300, SMALL_WIDTH = 250, SMALL_HEIGHT = 190 };
enum { CHARACTER = 7, LINE = 18, LONGEST_NAME = 24, COLOUR_BAR = 50, OVERHANG = 5 };

ui_point ui_svg_place(const ui_svg *svg, double x, double y)
{
    ui_point at = {ui_scale_place(&svg->scales[UI_X], x), ui_scale_place(&svg->scales[UI_Y], y)};
    return svg->chart->categories ? (ui_point){at.y, at.x} : at;
}

void ui_svg_step(GString *out, char command, ui_point to)
{
    ui_append_fixed(g_string_append_c(out, command), to.x, 1);
    ui_append_fixed(g_string_append_c(out, ' '), to.y, 1);
}

void ui_svg_box(GString *out, ui_point corner, ui_point opposite)
{
    ui_svg_step(out, 'M', corner);
    ui_append_fixed(g_string_append_c(out, 'H'), opposite.x, 1);
    ui_append_fixed(g_string_append_c(out, 'V'), opposite.y, 1);
    ui_append_fixed(g_string_append_c(out, 'H'), corner.x, 1);
    g_string_append_c(out, 'z');
}

void ui_svg_text(GString *out, ui_point at, const char *attributes, const char *text, int most)
{
    if (!text)
        return;
    g_autofree char *fitted = ui_text_fit(text, most);
    g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", at.x, at.y, attributes);
    ui_append_text(out, fitted, UI_FORMAT_HTML);
    g_string_append(out, "</text>");
}

/* The chart's axis that runs across the page. */
static ui_axis across(const ui_svg *svg)
{
    return svg->chart->categories ? UI_Y : UI_X;
}

static ui_axis down(const ui_svg *svg)
{
    return svg->chart->categories ? UI_X : UI_Y;
}

static void put_rule(const ui_svg *svg, ui_axis axis, double at, const char *attributes)
{
    bool upright = axis == across(svg);
    g_string_append(svg->out, "<path d=\"");
    ui_svg_step(svg->out, 'M', upright ? (ui_point){at, svg->top} : (ui_point){svg->left, at});
    ui_svg_step(svg->out, 'L', upright ? (ui_point){at, svg->bottom} : (ui_point){svg->right, at});
    g_string_append_printf(svg->out, "\" %s/>", attributes);
}

static ui_label tick_label(const ui_scale *scale, int index)
{
    return ui_scale_label(scale, ui_scale_tick(scale, index));
}

static void put_axis(const ui_svg *svg, ui_axis axis)
{
    const ui_scale *scale = &svg->scales[axis];
    bool names = axis == UI_X && svg->chart->categories;
    for (int i = 0; i < ui_scale_tick_count(scale); i++) {
        double at = ui_scale_place(scale, ui_scale_tick(scale, i));
        ui_label label = tick_label(scale, i);
        if (!names)
            put_rule(svg, axis, at, "stroke=\"#e8ecf1\"");
        if (axis == across(svg))
            ui_svg_text(svg->out, (ui_point){at, svg->bottom + 16}, "text-anchor=\"middle\"",
                        label.text, LONGEST_NAME);
        else
            ui_svg_text(svg->out, (ui_point){svg->left - 7, at + 4}, "text-anchor=\"end\"",
                        names ? svg->chart->categories[i] : label.text, LONGEST_NAME);
    }
}

static void put_captions(const ui_svg *svg)
{
    ui_svg_text(svg->out, (ui_point){(svg->left + svg->right) / 2, svg->bottom + 34},
                "text-anchor=\"middle\"", svg->chart->labels[across(svg)], WIDTH / CHARACTER);
    if (!svg->chart->categories)
        ui_svg_text(svg->out, (ui_point){-(svg->top + svg->bottom) / 2, 12},
                    "text-anchor=\"middle\" transform=\"rotate(-90)\"", svg->chart->labels[UI_Y],
                    HEIGHT / CHARACTER + 6);
}

static void put_references(const ui_svg *svg)
{
    for (guint i = 0; i < svg->chart->references->len; i++) {
        const ui_reference *line = &g_array_index(svg->chart->references, ui_reference, i);
        const ui_scale *scale = &svg->scales[line->axis];
        double at = ui_scale_place(scale, line->value);
        if (line->value < scale->low || line->value > scale->high)
            continue;
        put_rule(svg, line->axis, at, "stroke=\"#566274\" stroke-dasharray=\"4 4\"");
        ui_point where = {svg->right - 4, at < svg->top + LINE ? at + 14 : at - 5};
        bool to_left = true;
        if (line->axis == across(svg)) {
            to_left = at + CHARACTER * ui_text_width(line->label) > svg->right;
            where = (ui_point){at + (to_left ? -5 : 5), svg->top + 12 + 14 * (i % 3)};
        }
        ui_svg_text(svg->out, where,
                    to_left ? "class=\"halo\" text-anchor=\"end\"" : "class=\"halo\"", line->label,
                    2 * LONGEST_NAME);
    }
}

static double left_margin(const ui_svg *svg, const char *const *names, size_t count)
{
    int widest = 0;
    for (size_t i = 0; names && i < count; i++)
        widest = MAX(widest, MIN(ui_text_width(names[i]), LONGEST_NAME));
    for (int i = 0; !names && i < ui_scale_tick_count(&svg->scales[UI_Y]); i++)
        widest = MAX(widest, (int)strlen(tick_label(&svg->scales[UI_Y], i).text));
    return CHARACTER * widest + 12 + (!names && svg->chart->labels[UI_Y] ? LINE + 5 : 0);
}

/* Sets the plot's box and scales, and returns the size of the whole picture. */
static ui_point lay_out(ui_svg *svg)
{
    const ui_chart *chart = svg->chart;
    ui_point size = svg->small ? (ui_point){SMALL_WIDTH, SMALL_HEIGHT} : (ui_point){WIDTH, HEIGHT};
    svg->scales[UI_X] = ui_chart_scale(chart, UI_X, svg->small ? 4 : 8);
    svg->scales[UI_Y] = ui_chart_scale(chart, UI_Y, svg->small ? 4 : 6);
    svg->top = 10;
    svg->right = size.x - 16;
    if (ui_chart_is_matrix(chart)) {
        svg->top = LINE + 4;
        svg->left = left_margin(svg, chart->grid.row_labels, chart->grid.rows);
        svg->bottom = svg->top + (double)chart->grid.rows * LINE;
        return (ui_point){size.x, svg->bottom + 4};
    }

    double below = chart->labels[across(svg)] ? 42 : 24;
    svg->left = left_margin(svg, chart->categories, chart->category_count);
    svg->right -= chart->grid.values ? COLOUR_BAR - 16 : chart->categories ? 2 * LINE : 0;
    if (chart->categories)
        size.y =
            svg->top + below + (double)chart->category_count * (12 + 15.0 * chart->series->len);
    else if (chart->square)
        size.y = svg->top + below + (svg->right - svg->left) * (chart->grid.values ? 1 : 0.85);
    svg->bottom = size.y - below;

    svg->scales[across(svg)].start = svg->left;
    svg->scales[across(svg)].end = svg->right;
    svg->scales[down(svg)].start = chart->categories ? svg->top : svg->bottom;
    svg->scales[down(svg)].end = chart->categories ? svg->bottom : svg->top;
    if (chart->square && !chart->categories)
        ui_scales_equalise(&svg->scales[UI_X], &svg->scales[UI_Y], 1);
    return size;
}

static void put_plot(const ui_svg *svg)
{
    const ui_chart *chart = svg->chart;
    put_axis(svg, UI_X);
    put_axis(svg, UI_Y);
    put_captions(svg);
    put_rule(svg, UI_Y, svg->scales[UI_Y].start, "stroke=\"#aab3c0\"");

    /* An inner svg element clips, and needs no id that could clash with another chart's. */
    double x = svg->left - OVERHANG, width = svg->right + OVERHANG - x;
    double y = svg->top - OVERHANG, height = svg->bottom + OVERHANG - y;
    g_string_append_printf(svg->out,
                           "\n<svg x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" "
                           "viewBox=\"%.0f %.0f %.0f %.0f\">",
                           x, y, width, height, x, y, width, height);
    if (chart->grid.values)
        ui_svg_surface(svg);
    for (size_t i = 0; i < chart->series->len; i++)
        ui_svg_series(svg, ui_chart_series(chart, i));
    g_string_append(svg->out, "</svg>\n");

    put_references(svg);
    for (size_t i = 0; i < chart->series->len; i++)
        ui_svg_labels(svg, ui_chart_series(chart, i));
    if (chart->grid.values)
        ui_svg_colour_bar(svg);
}

void ui_svg_chart(GString *out, const ui_chart *chart, bool small)
{
    ui_svg svg = {.out = out, .chart = chart, .small = small};
    ui_point size = lay_out(&svg);
    g_string_append_printf(out, "<svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"", size.x,
                           size.y);
    ui_append_text(out, chart->title, UI_FORMAT_HTML);
    g_string_append(out, "\">");
    if (ui_chart_is_matrix(chart))
        ui_svg_matrix(&svg);
    else
        put_plot(&svg);
    g_string_append(out, "</svg>\n");
}
