#include "ui/report/render/plot.h"

#include <math.h>

/* In steps: how far rounding may put a tick outside its axis. */
#define SLACK 1e-6

typedef struct {
    double low, high;
    bool whole; /* only whole numbers so far, which want no ticks in between */
} extent;

static void include(extent *range, double value)
{
    if (!(fabs(value) < UI_LARGEST))
        return;
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
    range->whole &= value == floor(value);
}

/* The least distance between neighbouring bars. */
static double spacing_of(const ui_series *series)
{
    double least = INFINITY;
    for (size_t i = 1; i < series->count; i++)
        if (series->x[i] != series->x[i - 1])
            least = fmin(least, fabs(series->x[i] - series->x[i - 1]));
    return least < UI_LARGEST ? least : 1;
}

ui_slot ui_chart_slot(const ui_chart *chart, const ui_series *series)
{
    if (series->mark != UI_BARS)
        return (ui_slot){0, series->mark == UI_HISTOGRAM ? spacing_of(series) : 0};
    double neighbours = 0, position = 0;
    for (size_t i = 0; i < chart->series->len; i++) {
        if (ui_chart_series(chart, i) == series)
            position = neighbours;
        neighbours += ui_chart_series(chart, i)->mark == UI_BARS;
    }
    double width = 0.76 * spacing_of(series) / neighbours;
    return (ui_slot){(position - (neighbours - 1) / 2) * width, width};
}

static void include_series(extent *range, const ui_series *series, ui_axis axis)
{
    const double *arrays[2][4] = {{series->x, series->x_end},
                                  {series->y, series->y_end, series->low, series->high}};
    for (int a = 0; a < 4; a++)
        for (size_t i = 0; arrays[axis][a] && i < series->count; i++)
            include(range, arrays[axis][a][i]);
    if (!ui_series_is_bars(series))
        return;
    if (axis == UI_Y) {
        include(range, 0);
        return;
    }
    bool whole = range->whole;
    double half = spacing_of(series) / 2;
    for (size_t i = 0; i < series->count; i++) {
        include(range, series->x[i] - half);
        include(range, series->x[i] + half);
    }
    range->whole = whole;
}

static extent extent_of(const ui_chart *chart, ui_axis axis)
{
    extent range = {INFINITY, -INFINITY, !chart->percent[axis] && !chart->grid.values};
    for (size_t i = 0; i < chart->series->len; i++)
        include_series(&range, ui_chart_series(chart, i), axis);
    for (guint i = 0; i < chart->references->len; i++)
        if (g_array_index(chart->references, ui_reference, i).axis == axis)
            include(&range, g_array_index(chart->references, ui_reference, i).value);
    if (chart->grid.values) {
        include(&range, axis == UI_X ? chart->grid.x_min : chart->grid.y_min);
        include(&range, axis == UI_X ? chart->grid.x_max : chart->grid.y_max);
    }
    return range;
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double rough)
{
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading <= 1.2 ? 1 : leading <= 2.6 ? 2 : leading <= 6 ? 5 : 10);
}

static ui_scale scale_over(extent range, int ticks)
{
    if (range.low > range.high)
        range = (extent){0, 1, false};
    if (range.high - range.low <= 1e-9 * fabs(range.high) + 1e-12) {
        double half = fmax(0.5, 0.05 * fabs(range.high));
        range.low -= range.low == 0 ? 0 : half;
        range.high += half;
    }
    double step = round_step((range.high - range.low) / MAX(ticks, 1));
    return (ui_scale){range.low, range.high,
                      range.whole && range.high - range.low > 1 ? fmax(step, 1) : step, .end = 1};
}

static void round_outwards(ui_scale *scale, bool low, bool high)
{
    if (low)
        scale->low = floor(scale->low / scale->step + SLACK) * scale->step;
    if (high)
        scale->high = ceil(scale->high / scale->step - SLACK) * scale->step;
}

static bool has_loose_marks(const ui_chart *chart)
{
    for (size_t i = 0; i < chart->series->len; i++)
        if (ui_chart_series(chart, i)->mark == UI_POINTS ||
            ui_chart_series(chart, i)->mark == UI_ARROWS)
            return true;
    return false;
}

ui_scale ui_chart_scale(const ui_chart *chart, ui_axis axis, int ticks)
{
    if (axis == UI_X && chart->categories)
        return (ui_scale){0.5, (double)chart->category_count + 0.5, 1, .end = 1};
    extent range = extent_of(chart, axis);
    bool low_free = !isfinite(chart->low[axis]), high_free = !isfinite(chart->high[axis]);
    if (!low_free)
        range = (extent){chart->low[axis], fmax(range.high, chart->low[axis]), range.whole};
    if (!high_free)
        range = (extent){fmin(range.low, chart->high[axis]), chart->high[axis], range.whole};
    ui_scale scale = scale_over(range, ticks);
    scale.percent = chart->percent[axis];
    if (chart->grid.values)
        return scale;
    if (axis == UI_Y) {
        round_outwards(&scale, low_free, high_free);
    } else if (has_loose_marks(chart)) {
        double margin = 0.03 * (scale.high - scale.low);
        scale.low -= low_free ? margin : 0;
        scale.high += high_free ? margin : 0;
    }
    return scale;
}

ui_scale ui_chart_grid_scale(const ui_chart *chart)
{
    extent range = {0, 0, false};
    for (size_t i = 0; i < chart->grid.rows * chart->grid.columns; i++)
        include(&range, chart->grid.values[i]);
    if (range.low < 0) {
        range.high = fmax(range.high, -range.low);
        range.low = -range.high;
    }
    ui_scale scale = scale_over(range, 10);
    round_outwards(&scale, true, true);
    return scale;
}

void ui_scales_equalise(ui_scale *x, ui_scale *y, double aspect)
{
    double x_unit = fabs(x->end - x->start) / (x->high - x->low);
    double y_unit = fabs(y->end - y->start) / (y->high - y->low) * aspect;
    if (!(x_unit > 0 && y_unit > 0))
        return;
    ui_scale *roomy = x_unit > y_unit ? x : y;
    double growth = fmax(x_unit, y_unit) / fmin(x_unit, y_unit);
    double extra = (roomy->high - roomy->low) * (growth - 1) / 2;
    roomy->low -= extra;
    roomy->high += extra;
    roomy->step = round_step(roomy->step * growth);
}

double ui_scale_place(const ui_scale *scale, double value)
{
    if (!(fabs(value) < UI_LARGEST))
        return NAN;
    /* Far outside is as good as farther, and keeps coordinates small. */
    double share = CLAMP((value - scale->low) / (scale->high - scale->low), -20, 20);
    return scale->start + share * (scale->end - scale->start);
}

int ui_scale_tick_count(const ui_scale *scale)
{
    return (int)(floor(scale->high / scale->step + SLACK) -
                 ceil(scale->low / scale->step - SLACK)) +
           1;
}

double ui_scale_tick(const ui_scale *scale, int index)
{
    return (ceil(scale->low / scale->step - SLACK) + index) * scale->step + 0.0;
}

static ui_label label_to(const ui_scale *scale, double value, double resolution)
{
    double factor = scale->percent ? 100 : 1;
    int decimals = (int)fmax(0, ceil(-log10(resolution * factor) - SLACK));
    ui_label label;
    if (decimals > 6 || fabs(value) >= 1e9)
        g_snprintf(label.text, sizeof label.text, "%.3g", value);
    else
        g_snprintf(label.text, sizeof label.text, "%.*f%s", decimals, value * factor,
                   scale->percent ? "%" : "");
    return label;
}

ui_label ui_scale_label(const ui_scale *scale, double value)
{
    return label_to(scale, value, scale->step);
}

ui_label ui_scale_value_label(const ui_scale *scale, double value)
{
    bool is_count = !scale->percent && value == floor(value);
    return label_to(scale, value, is_count ? 1 : (scale->high - scale->low) / 150);
}

ui_label ui_scale_cell_label(const ui_scale *scale, double value)
{
    return label_to(scale, value, scale->high / 20);
}
