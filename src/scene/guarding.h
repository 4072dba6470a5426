// Keeps outputs from replacing the files that a scene names.
#ifndef SCENE_GUARDING_H
#define SCENE_GUARDING_H

#include "base/guard.h"
#include "scene/names.h"

// As guard_input(), for each of the paths.
bool guard_each_input(FileGuard *guard, const Names *paths, Error *error);

#endif
