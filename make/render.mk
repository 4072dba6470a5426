# What the checkpoint fuzzer needs of the renderer.
FUZZ_SOURCES += $(addprefix src/render/,checkpoint.c identity.c record.c)
