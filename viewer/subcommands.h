/* Each takes the arguments after its name, up to a NULL, and returns the exit status. */
#ifndef BAIZE_VIEWER_SUBCOMMANDS_H
#define BAIZE_VIEWER_SUBCOMMANDS_H

int view_main(char *const *arguments);
int render_main(char *const *arguments);

#endif
