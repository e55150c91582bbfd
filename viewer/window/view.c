#include "subcommands.h"
int view_main(char *const *a){return !a;}
