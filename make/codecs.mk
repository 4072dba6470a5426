# The optional libraries that unpack meshes, images and volumes. Each is used if its header is found; DRACO=no leaves one out.

# Whether the header is there, and declares the name.
declares = $(shell $(CC) $(CPPFLAGS) -E -dD -x c -include $(1) /dev/null 2>/dev/null | grep -qw $(2) && echo yes || echo no)
DRACO := $(or $(DRACO),$(call declares,draco/draco_features.h,DRACO_MESH_COMPRESSION_SUPPORTED))
MESHOPT := $(or $(MESHOPT),$(call declares,meshoptimizer.h,meshopt_decodeFilterExp))
TIFF := $(or $(TIFF),$(call declares,tiffio.h,TIFFClientOpenExt))
WEBP := $(or $(WEBP),$(call declares,webp/decode.h,WebPDecode))
NANOVDB := $(or $(NANOVDB),$(call declares,nanovdb/PNanoVDB.h,PNANOVDB_ROOT_TILE_OFF_KEY))

# Its flag, its library, and the one source that calls it.
define codec
ifeq ($($(1)),yes)
LIBRARIES += $(addprefix -l,$(2))
$(BUILD)/objects/$(3).o tidy/$(3): private CODEC_FLAGS := -DWITH_$(1)
endif
endef
$(eval $(call codec,DRACO,draco,src/import/gltf/draco.cpp))
$(eval $(call codec,MESHOPT,meshoptimizer,src/import/gltf/meshopt.c))
$(eval $(call codec,TIFF,,src/image/tiff.c))
$(eval $(call codec,WEBP,webp,src/image/webp.c))
$(eval $(call codec,NANOVDB,,src/import/nanovdb/tree.c))
