// How many threads can really run at once.
#pragma once

// The least of the affinity mask's size and the cgroup's CPU quota, and at least 1.
unsigned cores_available(void);

// The tightest CPU quota, in whole cores rounded up, or 0 if there is none. `membership_path` is
// in the format of /proc/self/cgroup, and `root` is where the hierarchies are mounted.
unsigned cores_in_quota(const char *membership_path, const char *root);
