#include "cli/shots/text.h"

#include <stdio.h>

#include "cli/common/output/format.h"
#include <string.h>

/* A character is about twice as high as it is wide, so these keep a table's shape. */
enum {
    MAP_COLUMNS = 64,
    MAP_ROWS = 16,
};

static const char shades[] = ".:+*#@";
#define SHADE_COUNT ((int)sizeof shades - 1)

/* "never" and "seldom" are different answers, so neither is printed as 0.0. */
static void print_chance(const Outcomes *outcomes, uint32_t count)
{
    double percent = 100 * outcomes_probability(outcomes, count);
    if (count == 0 || percent < 0.05) {
        printf("%7s", count == 0 ? "-" : "<0.1");
    } else {
        printf("%7.1f", percent);
    }
}

/* "head_left" takes two lines: its first word on line 0, and its second on line 1. */
static void print_pocket_names(int line)
{
    for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
        const char *name = baize_pocket_name(pocket);
        int length = (int)strcspn(name, "_");
        printf("%7.*s", line == 0 ? length : 7, line == 0 ? name : name + length + 1);
    }
}

void outcomes_print_chances(const Outcomes *outcomes)
{
    printf("Chances, in percent:\n\n%4s", "");
    print_pocket_names(0);
    printf("%7s%7s\n%4s", "any", "off", "ball");
    print_pocket_names(1);
    printf("%7s%7s\n", "pocket", "table");
    for (uint32_t ball = 0; ball < outcomes->ball_count; ++ball) {
        const uint32_t *pockets = outcomes->balls[ball].pockets;
        printf("%4u", ball);
        for (int pocket = 0; pocket < BAIZE_POCKET_COUNT; ++pocket) {
            print_chance(outcomes, pockets[pocket]);
        }
        print_chance(outcomes, outcomes_pocketed(outcomes, ball));
        print_chance(outcomes, pockets[BAIZE_POCKET_OFF]);
        const char *name = baize_scene_ball(outcomes->scene, ball)->name;
        if (name || ball == outcomes->cue_ball) {
            fputs("  ", stdout);
            print_sanitized(stdout, name ? name : "cue ball", "");
        }
        putchar('\n');
    }
    double scratch =
        outcomes_probability(outcomes, outcomes_pocketed(outcomes, outcomes->cue_ball));
    printf("\nScratch: %.1f%%, with a standard error of %.2f. No chance has one above %.2f.\n",
           100 * scratch, 100 * outcomes_standard_error(outcomes, scratch),
           100 * outcomes_standard_error(outcomes, 0.5));
}

static void print_rail(void)
{
    for (int column = -1; column <= MAP_COLUMNS; ++column) {
        bool corner = column == -1 || column == MAP_COLUMNS;
        if (corner) {
            putchar('O');
        } else if (column == MAP_COLUMNS / 2 - 1) {
            putchar('(');
        } else {
            putchar(column == MAP_COLUMNS / 2 ? ')' : '-');
        }
    }
    putchar('\n');
}

void outcomes_print_map(const Outcomes *outcomes)
{
    uint32_t map[MAP_ROWS][MAP_COLUMNS] = {{0}};
    uint32_t peak = 0;
    for (int row = 0; row < OUTCOMES_ROWS; ++row) {
        for (int column = 0; column < OUTCOMES_COLUMNS; ++column) {
            uint32_t *count =
                &map[row * MAP_ROWS / OUTCOMES_ROWS][column * MAP_COLUMNS / OUTCOMES_COLUMNS];
            *count += outcomes->cells[row][column];
            peak = *count > peak ? *count : peak;
        }
    }
    if (peak == 0) {
        puts("\nThe cue ball never ends on the table.");
        return;
    }
    puts("\nWhere the cue ball ends, from above, with the head on the left:\n");
    print_rail();
    for (int row = 0; row < MAP_ROWS; ++row) {
        putchar('|');
        for (int column = 0; column < MAP_COLUMNS; ++column) {
            int shade = outcomes_shade(map[row][column], peak, SHADE_COUNT);
            putchar(shade < 0 ? ' ' : shades[shade]);
        }
        puts("|");
    }
    print_rail();
    fputs("Copies, at least:", stdout);
    for (int shade = 0; shade <= outcomes_shade(peak, peak, SHADE_COUNT); ++shade) {
        printf("   %c %u", shades[shade], outcomes_shade_floor(peak, shade, SHADE_COUNT));
    }
    putchar('\n');
}
