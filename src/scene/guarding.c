#include "scene/guarding.h"

bool guard_each_input(FileGuard *guard, const Names *paths, Error *error) {
    for (size_t slot = 0; slot < paths->slot_count; slot++) {
        if (!guard_input(guard, paths->slots[slot].text, error)) {
            return false;
        }
    }
    return true;
}
