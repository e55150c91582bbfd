#include "cli/sweep/paths.h"

#include <stdio.h>
#include <string.h>

Folder folder_of_run(const char *sweep, uint32_t run)
{
    Folder folder = {.sweep = sweep};
    snprintf(folder.name, sizeof folder.name, "run-%05u", run);
    return folder;
}

FolderPath folder_path(const Folder *folder, const char *file)
{
    FolderPath path;
    snprintf(path.text, sizeof path.text, "%s/%s/%s", folder->sweep, folder->name, file);
    return path;
}

bool folder_contains(const char *name)
{
    return name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}
