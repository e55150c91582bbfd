/* Each takes the arguments after its name, up to a NULL, and returns the exit status. */
#pragma once

int view_main(char *const *arguments);
int render_main(char *const *arguments);
