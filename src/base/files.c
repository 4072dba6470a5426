#include "base/files.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_descriptor(int descriptor, const char *path, Bytes *bytes, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return FAIL_INPUT(error, "cannot read %s: it is a folder or a device, not a file", path);
    }
    const size_t size = (size_t)status.st_size;
    unsigned char *data = memory_allocate(size + 1, 1, error);
    if (!data) {
        return false;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t count = read(descriptor, data + done, size - done);
        if (count <= 0) {
            error_set(error, ERROR_SYSTEM, "cannot read %s: %s", path,
                      count < 0 ? strerror(errno) : "it shrank");
            free(data);
            return false;
        }
        done += (size_t)count;
    }
    *bytes = (Bytes){data, size};
    return true;
}

bool file_read(const char *path, Bytes *bytes, Error *error) {
    // Without O_NONBLOCK, opening a pipe waits for a writer.
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    }
    const bool done = read_descriptor(descriptor, path, bytes, error);
    close(descriptor);
    return done;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const size_t path_length = strlen(path);
    const size_t extension_length = strlen(extension);
    return path_length >= extension_length &&
           strcasecmp(path + path_length - extension_length, extension) == 0;
}

static void output_release(OutputFile *output) {
    free(output->path);
    free(output->temporary_path);
    *output = (OutputFile){0};
}

static bool fail_to_write(const char *path, Error *error) {
    const bool system_failed =
        errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EFBIG || errno == EPIPE;
    error_set(error, system_failed ? ERROR_SYSTEM : ERROR_INPUT, "cannot write %s: %s", path,
              strerror(errno));
    return false;
}

// These lead to whatever the shell opened, which may be a log that already holds text.
static bool is_standard_stream(const char *path) {
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/")) == 0;
}

// A rename would replace a device or a pipe, such as /dev/stdout, so those are written in place.
static bool is_written_in_place(const char *path) {
    struct stat status;
    return is_standard_stream(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool name_output(OutputFile *output, const char *path, Error *error) {
    if (is_written_in_place(path)) {
        output->path = memory_print(error, "%s", path);
        return output->path != NULL;
    }
    // Through a symbolic link, it is the target that is replaced.
    char *target = realpath(path, NULL);
    output->path = target ? target : memory_print(error, "%s", path);
    if (output->path) {
        const int folder_length = (int)(path_name(output->path) - output->path);
        output->temporary_path = memory_print(error, "%.*s.%.200s.%d.part", folder_length, output->path,
                                              path_name(output->path), (int)getpid());
    }
    return output->temporary_path != NULL;
}

bool output_open(OutputFile *output, const char *path, Error *error) {
    *output = (OutputFile){0};
    if (name_output(output, path, error)) {
        output->stream = output->temporary_path ? fopen(output->temporary_path, "wbe") : fopen(path, "abe");
        if (output->stream) {
            return true;
        }
        fail_to_write(path, error);
    }
    output_release(output);
    return false;
}

bool output_commit(OutputFile *output, Error *error) {
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream);
    whole = whole && (!output->temporary_path || fdatasync(fileno(output->stream)) == 0);
    if (!whole) {
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s", output->path, strerror(errno));
        output_discard(output);
        return false;
    }
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    if (!closed || (output->temporary_path && rename(output->temporary_path, output->path) != 0)) {
        fail_to_write(output->path, error);
        output_discard(output);
        return false;
    }
    output_release(output);
    return true;
}

void output_discard(OutputFile *output) {
    if (output->stream) {
        fclose(output->stream);
    }
    if (output->temporary_path) {
        unlink(output->temporary_path);
    }
    output_release(output);
}

bool output_check(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return true; // opening and closing a pipe would end its reader
    }
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    output_discard(&output);
    return true;
}

// Whether `entry` is what name_output() calls a temporary file for `name`.
static bool is_temporary_name(const char *entry, const char *name) {
    const size_t length = strlen(name);
    if (entry[0] != '.' || strncmp(entry + 1, name, length) != 0 || entry[1 + length] != '.') {
        return false;
    }
    const char *process = entry + length + 2;
    const size_t digits = strspn(process, "0123456789");
    return digits > 0 && strcmp(process + digits, ".part") == 0;
}

void output_remove_leftovers(const char *path) {
    const char *name = path_name(path);
    char folder_path[PATH_MAX];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (is_temporary_name(entry->d_name, name)) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
    }
    closedir(folder);
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    fwrite(data, 1, size, output.stream);
    return output_commit(&output, error);
}
