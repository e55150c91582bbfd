#include "products.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_product(const FTSENT *entry, const char *name, struct timespec since)
{
    if (entry->fts_info != FTS_F || folder_is_own_file(name)) {
        return false;
    }
    struct timespec time = entry->fts_statp->st_mtim;
    return time.tv_sec != since.tv_sec ? time.tv_sec > since.tv_sec : time.tv_nsec >= since.tv_nsec;
}

json_t *products_list(const Folder *folder)
{
    json_t *products = json_object();
    struct stat scene;
    if (!products || stat(folder_path(folder, FOLDER_SCENE).text, &scene) != 0) {
        return products;
    }
    FolderPath top = folder_path(folder, ".");
    FTS *walk = fts_open((char *[]){top.text, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk) {
        json_decref(products);
        return NULL;
    }
    for (const FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
        const char *name = entry->fts_path + strlen(top.text) + (entry->fts_level > 0);
        if (is_product(entry, name, scene.st_mtim)) {
            json_object_set_new(products, name, json_integer(entry->fts_statp->st_size));
        }
    }
    fts_close(walk);
    return products;
}

bool products_are_whole(const Folder *folder, json_t *products)
{
    const char *name = NULL;
    json_t *size = NULL;
    json_object_foreach (products, name, size) {
        struct stat file;
        if (stat(folder_path(folder, name).text, &file) != 0 ||
            file.st_size != json_integer_value(size)) {
            return false;
        }
    }
    return json_is_object(products);
}
