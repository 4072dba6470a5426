// evenray-mpi: `evenray render` over the ranks of an MPI job. It is a program of its own, so that evenray
// starts where there is no MPI.
#include "cli/messages.h"
#include "cli/render_request.h"

#include <evenray/version.h>
#include <mpi.h>
#include <string.h>

// MPI counts in ints, and holds a copy of what it reduces.
enum {
    PIXELS_PER_REDUCTION = 1 << 17
};

// Its failures end the job, as is MPI's default, so no result below needs a check.
static void broadcast(void *data, size_t size) {
    MPI_Bcast(data, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

// MPI does not promise to align its own buffers as a FilmPixel is.
static void merge_pixels(void *others, void *sums, int *count, MPI_Datatype *type) {
    (void)type;
    for (size_t offset = 0; offset < (size_t)*count * sizeof(FilmPixel); offset += sizeof(FilmPixel)) {
        FilmPixel sum;
        FilmPixel other;
        memcpy(&sum, (char *)sums + offset, sizeof sum);
        memcpy(&other, (char *)others + offset, sizeof other);
        film_pixel_merge(&sum, &other);
        memcpy((char *)sums + offset, &sum, sizeof sum);
    }
}

static void reduce(FilmPixel *pixels, size_t count) {
    int rank;
    MPI_Datatype type;
    MPI_Op merge;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(sizeof(FilmPixel), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(merge_pixels, true, &merge);
    for (size_t first = 0; first < count; first += PIXELS_PER_REDUCTION) {
        const int length = count - first < PIXELS_PER_REDUCTION ? (int)(count - first) : PIXELS_PER_REDUCTION;
        MPI_Reduce(rank == 0 ? MPI_IN_PLACE : pixels + first, pixels + first, length, type, merge, 0,
                   MPI_COMM_WORLD);
    }
    MPI_Op_free(&merge);
    MPI_Type_free(&type);
}

// The ranks of one machine take its cards in turn.
static void choose_card(DeviceChoice *device) {
    MPI_Comm machine;
    int rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    const int cards = device->kind == DEVICE_AUTO || device->kind == DEVICE_CUDA ? device_card_count() : 0;
    if (device->card < cards) {
        device->card += rank % (cards - device->card);
    }
}

static int render_in_team(RenderRequest *request) {
    int thread_support;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &thread_support);
    if (thread_support < MPI_THREAD_FUNNELED) {
        Error error;
        error_set(&error, ERROR_SYSTEM,
                  "this MPI does not allow threads in a rank; use one built with thread support");
        MPI_Abort(MPI_COMM_WORLD, report_error(&error));
    }
    RenderTeam team = {.broadcast = broadcast, .reduce = reduce};
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    choose_card(&request->device);
    const int status = render_request_run(request, team.size > 1 ? &team : NULL);
    if (team.size > 1 && (status == ERROR_INPUT || status == ERROR_SYSTEM)) {
        MPI_Abort(MPI_COMM_WORLD, status); // the other ranks may be waiting for this one
    }
    MPI_Finalize();
    return status;
}

int main(int count, char **arguments) {
    const char *command = count > 1 ? arguments[1] : "";
    if (strcmp(command, "render") == 0) {
        RenderRequest request;
        render_request_parse(&request, count - 1, arguments + 1);
        return render_in_team(&request);
    }
    if (strcmp(command, "--version") == 0) {
        printf("evenray-mpi %s\n", EVR_VERSION);
        return 0;
    }
    const bool wants_help = strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0;
    fputs("Usage: mpirun -n RANKS evenray-mpi render SCENE [options]\n\n"
          "Renders one image over all the ranks. The options are those of `evenray render --help`.\n",
          wants_help ? stdout : stderr);
    return wants_help ? 0 : ERROR_INPUT;
}
