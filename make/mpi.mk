# evenray-mpi, which `make` builds where an MPI compiler is installed. MPI=no leaves it out.
MPICC ?= $(shell command -v mpicc)
MPI ?= $(if $(MPICC),yes,no)

ifeq ($(MPI),yes)
# Open MPI's and MPICH's wrappers both show their command; its flags let our own compiler do the work.
MPI_COMMAND := $(shell $(MPICC) -show)
MPI_INCLUDES := $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_COMMAND)))
MPI_LIBRARIES := $(filter -L% -l% -Wl%,$(MPI_COMMAND))

all: $(BUILD)/evenray-mpi

$(BUILD)/objects/src/mpi/main.c.o: src/mpi/main.c $(SETTINGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE_C) $(MPI_INCLUDES) -c -o $@ $<

$(BUILD)/evenray-mpi: $(call objects_of,src/mpi/main.c $(filter-out src/cli/main.c,$(COMMAND_SOURCES))) $(LIBRARY)
	$(CXX) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(MPI_LIBRARIES)
endif
