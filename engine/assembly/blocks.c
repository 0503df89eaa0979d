#include "assembly/blocks.h"

#include "design/theta_grid.h"

#include <math.h>
#include <stdlib.h>

static uint32_t block_of_row(const tailor_blocks *all, const tailor_sparse_lines *rows, size_t row)
{
    uint32_t none = (uint32_t)all->count, block = none;
    for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++) {
        uint32_t own = all->dormancy.of_variable[rows->indices[at]];
        if (at > rows->starts[row] && own != block)
            return none;
        block = own;
    }
    return block;
}

/* Narrows the block's count of items by one of its rows, if that weighs them all alike. */
static void read_count(tailor_block *block, const tailor_sparse *sparse, size_t row)
{
    const tailor_sparse_lines *rows = &sparse->by_row;
    double of_head = 0, of_item = 0;
    size_t items = 0;
    for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++) {
        if (rows->indices[at] == block->head) {
            of_head = rows->weights[at];
        } else if (items == 0 || rows->weights[at] == of_item) {
            of_item = rows->weights[at];
            items++;
        }
    }
    if (items < block->item_count || of_item <= 0)
        return;
    const tailor_sparse_row *bounds = &sparse->rows[row];
    double fewest = ceil((bounds->lower - bounds->tolerance - of_head) / of_item);
    double most = floor((bounds->upper + bounds->tolerance - of_head) / of_item);
    block->fewest = (uint32_t)tailor_clamp(fewest, block->fewest, block->item_count);
    block->most = (uint32_t)tailor_clamp(most, 0, block->most);
}

static void list_members(tailor_blocks *all, const tailor_sparse *sparse, size_t items)
{
    const tailor_dormancy *of = &all->dormancy;
    for (size_t item = 0; item < items; item++)
        all->blocks[of->of_variable[item]].most++;
    for (size_t row = 0; row < sparse->row_count; row++)
        all->blocks[of->of_row[row]].row_count++;
    uint32_t next = 0;
    for (size_t index = 0; index <= all->count; index++) {
        tailor_block *block = &all->blocks[index];
        block->head = (uint32_t)(items + index);
        block->first_item = next;
        next += block->most + block->row_count;
        block->row_count = 0;
    }
    for (uint32_t item = 0; item < items; item++) {
        tailor_block *block = &all->blocks[of->of_variable[item]];
        all->members[block->first_item + block->item_count++] = item;
    }
    for (uint32_t row = 0; row < sparse->row_count; row++) {
        tailor_block *block = &all->blocks[of->of_row[row]];
        all->members[block->first_item + block->item_count + block->row_count++] = row;
        if (of->of_row[row] < all->count)
            read_count(block, sparse, row);
    }
}

bool tailor_blocks_init(tailor_blocks *all, const tailor_sparse *sparse,
                        const tailor_passage_layout *layout)
{
    size_t variables = sparse->variable_count, count = layout->passage_count;
    *all = (tailor_blocks){
        .count = count,
        .blocks = calloc(count + 1, sizeof *all->blocks),
        .members = calloc(variables + sparse->row_count + 1, sizeof *all->members),
        .dormancy = {calloc(variables + 1, sizeof(uint32_t)),
                     calloc(sparse->row_count + 1, sizeof(uint32_t)),
                     calloc(count + 1, sizeof(bool))},
        .scratch = calloc(variables + 1, sizeof *all->scratch),
    };
    tailor_dormancy *of = &all->dormancy;
    if (!all->blocks || !all->members || !of->of_variable || !of->of_row || !of->asleep ||
        !all->scratch)
        return false;
    for (size_t i = 0; count > 0 && i < variables; i++) {
        size_t block = i < layout->item_count ? layout->passage_of[i] : i - layout->item_count;
        of->of_variable[i] = (uint32_t)(block < count ? block : count);
    }
    for (size_t row = 0; row < sparse->row_count; row++)
        of->of_row[row] = block_of_row(all, &sparse->by_row, row);
    list_members(all, sparse, layout->item_count);
    return true;
}

void tailor_blocks_clear(tailor_blocks *all)
{
    free(all->blocks);
    free(all->members);
    free(all->dormancy.of_variable);
    free(all->dormancy.of_row);
    free(all->dormancy.asleep);
    free(all->scratch);
}

static const uint32_t *rows_of(const tailor_blocks *all, const tailor_block *block)
{
    return all->members + block->first_item + block->item_count;
}

void tailor_blocks_lull(tailor_blocks *all, const tailor_domain *domain)
{
    for (size_t index = 0; index < all->count; index++) {
        all->dormancy.asleep[index] = domain->states[all->blocks[index].head] == TAILOR_FREE;
        all->blocks[index].gain = INFINITY;
    }
    /* A block stays awake if one of its rows needs it, or has had its bounds widened. */
    for (size_t i = 0; all->count > 0 && i < domain->binding_count; i++) {
        uint32_t row = domain->binding[i];
        const tailor_row_range *range = &domain->rows[row];
        if (range->lower > 0 || range->upper < 0 ||
            range->lower != domain->sparse->rows[row].lower ||
            range->upper != domain->sparse->rows[row].upper)
            all->dormancy.asleep[all->dormancy.of_row[row]] = false;
    }
}

/* Removes the largest of the values, and returns it. */
static double take_largest(double *values, size_t count)
{
    size_t best = 0;
    double largest = values[0];
    for (size_t i = 1; i < count; i++) {
        best = values[i] > largest ? i : best;
        largest = tailor_max(values[i], largest);
    }
    values[best] = values[count - 1];
    return largest;
}

/* dues has what the duals take from each variable's cost. */
static double gain_of(const tailor_blocks *all, const tailor_block *block,
                      const tailor_simplex *simplex, const double *dues)
{
    /* The gains, negated, fill the scratch from the front, and the losses from the back. */
    double *gains = all->scratch, *end = gains + block->item_count + 1;
    double total = simplex->costs[block->head] - dues[block->head];
    size_t gaining = 0, losing = 0;
    for (uint32_t i = 0; i < block->item_count; i++) {
        uint32_t item = all->members[block->first_item + i];
        bool open = simplex->domain->states[item] == TAILOR_FREE;
        double reduced = open ? simplex->costs[item] - dues[item] : 0;
        gains[gaining] = -reduced;
        *(end - losing - 1) = reduced;
        total += tailor_max(reduced, 0);
        gaining += reduced > 0;
        losing += open & (reduced <= 0);
    }
    double *losses = end - losing;
    for (; gaining > block->most; gaining--)
        total += take_largest(gains, gaining);
    for (; gaining < block->fewest && losing > 0; gaining++)
        total += take_largest(losses, losing--);
    return total;
}

size_t tailor_blocks_price(tailor_blocks *all, tailor_simplex *simplex)
{
    const tailor_sparse *sparse = simplex->sparse;
    const tailor_domain *domain = simplex->domain;
    size_t undecided = 0, sleeping = 0;
    for (size_t index = 0; index < all->count; index++) {
        all->blocks[index].gain = INFINITY;
        undecided += domain->states[all->blocks[index].head] == TAILOR_FREE;
    }
    if (undecided == 0)
        return 0;
    size_t shared = 0;
    for (size_t place = 0; place < simplex->basis.size; place++) {
        uint32_t row = simplex->basis.rows[place];
        simplex->terms[shared] = (tailor_term){row, simplex->duals[row]};
        shared += all->dormancy.of_row[row] == all->count;
    }
    tailor_sparse_combine(sparse, simplex->terms, shared, simplex->basis.terms,
                          simplex->by_variable);
    for (size_t index = 0; index < all->count; index++) {
        tailor_block *block = &all->blocks[index];
        if (domain->states[block->head] == TAILOR_FREE && simplex->values[block->head] < 0.5)
            block->gain = gain_of(all, block, simplex, simplex->by_variable);
        sleeping += all->dormancy.asleep[index];
    }
    simplex->work += sparse->by_row.starts[sparse->row_count];
    return sleeping;
}

static void wake(tailor_blocks *all, tailor_simplex *simplex, size_t index)
{
    const tailor_block *block = &all->blocks[index];
    all->dormancy.asleep[index] = false;
    simplex->active[simplex->active_count++] = block->head;
    for (uint32_t i = 0; i < block->item_count; i++) {
        uint32_t item = all->members[block->first_item + i];
        if (simplex->domain->states[item] == TAILOR_FREE)
            simplex->active[simplex->active_count++] = item;
    }
    for (uint32_t i = 0; i < block->row_count; i++)
        if (tailor_domain_binds(simplex->domain, rows_of(all, block)[i]))
            simplex->watched[simplex->watched_count++] = rows_of(all, block)[i];
}

size_t tailor_blocks_wake(tailor_blocks *all, tailor_simplex *simplex, size_t most, double floor)
{
    size_t woken = 0;
    for (; woken < most; woken++) {
        size_t best = all->count;
        double highest = floor;
        for (size_t index = 0; index < all->count; index++)
            if (all->dormancy.asleep[index] && all->blocks[index].gain > highest) {
                highest = all->blocks[index].gain;
                best = index;
            }
        if (best == all->count)
            break;
        wake(all, simplex, best);
    }
    if (woken > 0)
        tailor_simplex_reopen(simplex, simplex->active_count);
    return woken;
}

size_t tailor_blocks_trim(const tailor_blocks *all, double floor, tailor_basis_entry *entries,
                          size_t count)
{
    size_t variables = 0, rows = 0;
    for (size_t i = 0; i < count; i++) {
        tailor_basis_entry entry = entries[i];
        uint32_t of_variable = all->dormancy.of_variable[entry.variable];
        uint32_t of_row = all->dormancy.of_row[entry.row];
        entries[i] = (tailor_basis_entry){TAILOR_NO_PLACE, TAILOR_NO_PLACE, 0};
        if (of_variable == all->count || all->blocks[of_variable].gain >= floor) {
            entries[variables].variable = entry.variable;
            entries[variables++].cost = entry.cost;
        }
        if (of_row == all->count || all->blocks[of_row].gain >= floor)
            entries[rows++].row = entry.row;
    }
    return variables > rows ? variables : rows;
}
