// Running out of memory on purpose.
#ifndef TESTS_SUPPORT_ALLOCATIONS_H
#define TESTS_SUPPORT_ALLOCATIONS_H

// Imports the scene again and again, failing each of our allocations in turn. Each try must end in an error
// that says so, and leave nothing allocated.
void assert_import_survives_each_failed_allocation(const char *path);

#endif
