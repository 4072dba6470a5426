# The sampler lab. `make comparison` redraws the comparison in the README.

$(call objects_of,src/lab/report/html.c): src/lab/report/report.css src/lab/report/report.js

FUZZ_SOURCES += src/lab/point_file.c

.PHONY: comparison
comparison: $(BUILD)/evenray
	$(BUILD)/evenray compare scenes/cornell-box.pbrt --samplers random,zsobol,owen,even --spp 64 \
		--resolution 128x128 --picture-spp 16 -o $(BUILD)/comparison
	@mkdir -p images
	cp $(BUILD)/comparison/convergence.svg images/comparison-convergence.svg
	cp $(BUILD)/comparison/sheet.png images/comparison-sheet.png
