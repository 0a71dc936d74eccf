// How many threads can really run at once.
#pragma once

// The least of the affinity mask's size and the cgroup's CPU quota, and at least 1.
unsigned cores_available(void);
