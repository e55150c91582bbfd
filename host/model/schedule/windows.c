#include "model/schedule/windows.h"

/* In blocks. A CPU prefetches long rows best, and these are whole SIMD vectors. */
#define CPU_WINDOW_WIDTH 64
#define GPU_WINDOW_WIDTH 8

typedef struct Sweep {
    KernelId kernel;
    int starter;
    int overlap; /* blocks that neighbouring windows share: both their halos */
    int planes;
} Sweep;

/* In the order that they run. */
static const Sweep SWEEPS[] = {
    {KERNEL_grid_springs, STARTER_SPRINGS, 2 * FORCE_HALO / BLOCK, FORCE_PLANES},
    {KERNEL_grid_fabric, STARTER_FABRIC, 2 * FORCE_HALO / BLOCK, FABRIC_PLANES},
    {KERNEL_grid_project, STARTER_PROJECT, 2 * PROJECT_HALO / BLOCK, PROJECT_PLANES}};

static int divide_up(int a, int b)
{
    return b > 1 ? (a + b - 1) / b : a;
}

static int stride_of(const Machine *machine, Sweep sweep)
{
    return WINDOW_STRIDE(machine->gpu_shape, machine_window_reals(machine), sweep.planes);
}

/* The stride from window to window in x and y, to cover `cover` blocks. */
static void choose_steps(const Machine *machine, Sweep sweep, const int cover[2], int steps[2])
{
    /* Leave padding for SIMD loads past the end of a plane. */
    int capacity = stride_of(machine, sweep) - (machine->gpu_shape ? 0 : MAX_LANES);
    /* A row that is only a little too long is not worth a second halo. */
    int columns = (cover[0] + CPU_WINDOW_WIDTH * 3 / 4) / CPU_WINDOW_WIDTH;
    steps[0] = machine->gpu_shape ? GPU_WINDOW_WIDTH - sweep.overlap : divide_up(cover[0], columns);
    steps[1] = machine->gpu_shape ? steps[0] : cover[1];
    while (steps[0] * steps[1] > 1 &&
           (steps[0] + sweep.overlap) * (steps[1] + sweep.overlap) > capacity) {
        --steps[(machine->gpu_shape ? 1 : 8) * steps[1] >= steps[0] && steps[1] > 1];
    }
    if (machine->gpu_shape) {
        return;
    }
    /* Add rows of windows until the workers' loads are equal, or the halos would cost too much. */
    columns = divide_up(cover[0], steps[0]);
    int rows = divide_up(cover[1], steps[1]);
    int workers = (int)machine->workers;
    while (rows * columns % workers != 0 && rows * columns < 4 * workers &&
           cover[1] / (rows + 1) >= 4) {
        ++rows;
    }
    steps[1] = divide_up(cover[1], rows);
}

static BaizeStatus add_cloth(Model *model, const Machine *machine, Sweep sweep, int cloth,
                             BaizeError *error)
{
    ClothInts *ints = &model->cloth_ints.items[cloth];
    ints->starter = ints->starter == STARTER_PREDICT ? sweep.starter : ints->starter;
    const int cover[2] = {GRID_BLOCKS(ints->columns) - sweep.overlap,
                          GRID_BLOCKS(ints->rows) - sweep.overlap};
    int steps[2];
    choose_steps(machine, sweep, cover, steps);
    for (int y = 0; y < cover[1]; y += steps[1]) {
        for (int x = 0; x < cover[0]; x += steps[0]) {
            Window window = {.cloth = cloth, .x = x, .y = y};
            window.width = (cover[0] - x < steps[0] ? cover[0] - x : steps[0]) + sweep.overlap;
            window.height = (cover[1] - y < steps[1] ? cover[1] - y : steps[1]) + sweep.overlap;
            TRY(ARRAY_PUSH(model->windows, window, error));
        }
    }
    return BAIZE_OK;
}

static bool needs(const Model *model, int cloth, Sweep sweep)
{
    const Real *stiffness = model->cloth_reals.items[cloth].stiffness;
    return model->cloth_ints.items[cloth].columns > 0 &&
           (sweep.starter == STARTER_SPRINGS
                ? stiffness[STRUCTURAL] + stiffness[SHEAR] + stiffness[BEND] > 0
            : sweep.starter == STARTER_FABRIC ? model->cloth_plans.items[cloth].is_grid_fabric
                                              : model->cloth_ints.items[cloth].rigid != 0);
}

BaizeStatus windows_add(Model *model, const Machine *machine, BaizeError *error)
{
    for (size_t s = 0; s < COUNT_OF(SWEEPS); ++s) {
        Sweep sweep = SWEEPS[s];
        Pass pass = {.kernel = sweep.kernel,
                     .first_task = (int)model->windows.count,
                     .items = GPU_ITEMS,
                     .scratch = WINDOW_INFO_REALS + stride_of(machine, sweep) * sweep.planes};
        for (int c = 0; c < (int)model->cloth_plans.count; ++c) {
            TRY(needs(model, c, sweep) ? add_cloth(model, machine, sweep, c, error) : BAIZE_OK);
        }
        pass.tasks = (int)model->windows.count - pass.first_task;
        TRY(pass.tasks > 0 ? ARRAY_PUSH(model->passes, pass, error) : BAIZE_OK);
    }
    return BAIZE_OK;
}
