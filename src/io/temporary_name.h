// The one file that must not outlive the process, however that ends short of SIGKILL.
#pragma once

// From now on, an ending signal removes `path`, which must stay valid. NULL ends the watch.
void temporary_name_watch(const char *path);

// Removes the watched file, if any. Safe in a signal handler.
void temporary_name_remove(void);
