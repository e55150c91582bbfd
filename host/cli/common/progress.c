#include "cli/common/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/system.h"
#include "cli/common/output/format.h"

enum {
    REDRAW_MS = 100,
    LINE_LIMIT = 100,
    TEXT_WIDTH = 44, /* kept for the text beside the bar, so that the bar holds still */
    SHORTEST_BAR = 8,
};

/* One less than the terminal's, since writing in the last column wraps the line. */
static int line_width(void)
{
    struct winsize size;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    return columns <= LINE_LIMIT ? columns - 1 : LINE_LIMIT;
}

/* The first frame may include a driver's compiling, so it counts only while there is no other. */
static double seconds_left(const Progress *progress, uint32_t done, double now_ms)
{
    double frame_ms = done > progress->first_done
                          ? (now_ms - progress->first_ms) / (done - progress->first_done)
                          : (now_ms - progress->start_ms) / done;
    return frame_ms * (progress->total - done) / 1000;
}

static void show(Progress *progress, const char *line)
{
    int width = line_width();
    fprintf(stderr, "\r%-*.*s", width, width, line);
    progress->drawn_width = width;
}

static void draw(Progress *progress, uint32_t done, double now_ms)
{
    double fraction = (double)done / progress->total;
    char bar[LINE_LIMIT] = "";
    int cells = line_width() - TEXT_WIDTH;
    if (cells >= SHORTEST_BAR) {
        bar[0] = '[';
        memset(bar + 1, '-', (size_t)cells);
        memset(bar + 1, '#', (size_t)(fraction * cells));
        bar[cells + 1] = ']';
    }
    char left[80] = "";
    if (done > 0) {
        snprintf(left, sizeof left, "%s left",
                 format_duration(seconds_left(progress, done, now_ms)).text);
    }
    char line[256];
    snprintf(line, sizeof line, "%s%4d%%  %s %u/%u  %s", bar, (int)(100 * fraction), progress->unit,
             done, progress->total, left);
    show(progress, line);
    progress->drawn_ms = now_ms;
}

Progress progress_start(uint32_t total)
{
    return (Progress){
        .on_terminal = total > 0 && isatty(STDERR_FILENO),
        .total = total,
        .unit = "frame",
        .start_ms = system_ms(),
    };
}

Progress progress_notice(const char *text)
{
    Progress progress = {0};
    if (isatty(STDERR_FILENO)) {
        show(&progress, text);
    }
    return progress;
}

void progress_update(Progress *progress, uint32_t done)
{
    if (!progress->on_terminal) {
        return;
    }
    double now_ms = system_ms();
    bool first = done > 0 && progress->first_done == 0;
    if (first) {
        progress->first_done = done;
        progress->first_ms = now_ms;
    }
    if (first || progress->drawn_width == 0 || now_ms - progress->drawn_ms >= REDRAW_MS) {
        draw(progress, done, now_ms);
    }
}

void progress_clear(Progress *progress)
{
    if (progress->drawn_width > 0) {
        fprintf(stderr, "\r%*s\r", progress->drawn_width, "");
        progress->drawn_width = 0;
    }
}
