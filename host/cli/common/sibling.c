#include "cli/common/sibling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

BaizeStatus sibling_find(const char *name, const char *advice, char path[PATH_MAX],
                         BaizeError *error)
{
    size_t size = strlen(name) + 1;
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - size);
    if (length <= 0) {
        return FAIL(error, BAIZE_NO_DEVICE, "cannot tell where baize is installed, to find %s: %s",
                    name, strerror(errno));
    }
    path[length] = '\0';
    memcpy(strrchr(path, '/') + 1, name, size);
    if (access(path, F_OK) != 0) {
        return FAIL(error, BAIZE_NO_DEVICE, "there is no %s: %s", path, advice);
    }
    return BAIZE_OK;
}

BaizeStatus sibling_become(const char *name, const char *advice, char *command,
                           char *const *arguments, BaizeError *error)
{
    char path[PATH_MAX];
    TRY(sibling_find(name, advice, path, error));
    size_t count = 0;
    while (arguments[count]) {
        ++count;
    }
    char **words = calloc(count + 3, sizeof *words);
    if (!words) {
        return FAIL_MEMORY(error);
    }
    words[0] = path;
    words[1] = command;
    memcpy(words + 2, arguments, count * sizeof *words);
    execv(path, words);
    BaizeStatus status = FAIL(error, BAIZE_NO_DEVICE, "cannot run %s: %s", path, strerror(errno));
    free(words);
    return status;
}
