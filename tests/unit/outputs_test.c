// No command loses a file: not an input, not another output, and not a checkpoint that is in use.
#include "base/files.h"
#include "base/guard.h"
#include "base/lock.h"
#include "base/memory.h"
#include "tests/support/testing.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORLD                                                                   \
    "LookAt 0 0 5  0 0 0  0 1 0\nCamera \"perspective\" \"float fov\" 30\n"     \
    "Film \"rgb\" \"string filename\" \"film.png\" \"integer xresolution\" 16 " \
    "\"integer yresolution\" 12\nWorldBegin\nLightSource \"infinite\"\nShape \"sphere\"\n"
#define RENDER "render --device cpu --threads 1 --spp 2 --resolution 16x12 "

// The tests change folder.
static char project_root[PATH_MAX];

static void shell(const char *command) {
    const Run run = run_shell("%s", command);
    if (run.status != 0) {
        fail_msg("%s: %s", command, run.output);
    }
}

static Run succeeding(const char *arguments) {
    const Run run = run_evenray("%s", arguments);
    if (run.status != 0) {
        fail_msg("%s: %s", arguments, run.output);
    }
    return run;
}

static int enter_scratch(void **state) {
    if (scratch_create(state) != 0 || chdir(scratch_path(state, ".").text) != 0) {
        return -1;
    }
    scratch_write(state, "plain.pbrt", WORLD);
    succeeding(RENDER "plain.pbrt -o r.png -o i.png -o v.pfm");
    return mkdir("sub", 0700);
}

static Run list_files(void) {
    return run_shell("find . -type f -exec cksum {} + | sort");
}

static void assert_refused(const char *arguments, const char *message) {
    const Run before = list_files();
    const Run run = run_evenray("%s", arguments);
    if (run.status != 2 || !strstr(run.output, message)) {
        fail_msg("%s: status %d: %s", arguments, run.status, run.output);
    }
    assert_string_equal(list_files().output, before.output);
}

static void each_file_that_a_pbrt_scene_names_is_spared(void **state) {
    scratch_write(state, "mesh.ply",
                  "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                  "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                  "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    scratch_write(state, "gold.spd", "400 0.5\n700 0.6\n");
    assert_int_equal(run_shell("cp '%s/tests/fuzz/seeds/bsdf/tiny.bsdf' skin.bsdf", project_root).status, 0);
    scratch_write(state, "sub/part.inc",
                  "MakeNamedMaterial \"idle\" \"string type\" \"diffuse\" \"string normalmap\" \"I.PNG\"\n"
                  "Material \"measured\" \"string filename\" \"skin.bsdf\"\n"
                  "Material \"diffuse\" \"spectrum reflectance\" \"gold.spd\"\n"
                  "Shape \"plymesh\" \"string filename\" \"mesh.ply\"\n");
    scratch_write(state, "s.pbrt", WORLD "Include \"sub\\\\part.inc\"\n");
    shell("ln -s ../mesh.ply sub/link && ln mesh.ply twin && ln -s . here");
    const char *const names[] = {"mesh.ply", "sub/../mesh.ply", "sub/link", "twin",         "here/mesh.ply",
                                 "gold.spd", "skin.bsdf",       "i.png",    "sub/part.inc", "./s.pbrt"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, RENDER "s.pbrt --stats %s", names[index]);
        assert_refused(arguments, "is an input");
    }
    assert_refused(RENDER "s.pbrt --environment r.png -o ./r.png", "is an input");
    assert_refused(RENDER "s.pbrt --reference r.png --albedo ./r.png", "is an input");
    succeeding(RENDER "s.pbrt -o film.png");
    succeeding(RENDER "s.pbrt -o film.png");
}

static void a_lens_and_its_aperture_are_spared(void **state) {
    scratch_write(state, "lens.dat", "0 0 0 20\n100 0 1.5 30\n-100 90 1 30\n");
    scratch_write(state, "s.pbrt",
                  "Camera \"realistic\" \"string lensfile\" \"lens.dat\"\n"
                  "\"string aperture\" \"i.png\" WorldBegin LightSource \"infinite\"");
    assert_refused(RENDER "s.pbrt --stats lens.dat", "is an input");
    assert_refused(RENDER "s.pbrt -o i.png", "is an input");
}

static void each_file_that_a_model_names_is_spared(void **state) {
    scratch_write(state, "rock.obj", "mtllib rock.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    shell("cp r.png rock.png");
    const char *const libraries[] = {
        "newmtl a\nmap_Ka rock.png\n",
        "newmtl a\r\nDISP -cc on -mm 0 1 C:\\maps\\Rock.PNG\r\n",
        "newmtl a\nnewmtl unused\nmap_Kd rock.png\n",
        "newmtl a\nmap_Kd rock.png\nmap_Kd r.png\n",
    };
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        scratch_write(state, "rock.mtl", libraries[index]);
        assert_refused(RENDER "rock.obj", "rock.png is an input");
    }
    assert_refused(RENDER "rock.obj -o a.png --stats rock.mtl", "is an input");

    shell("head -c 36 /dev/zero > 'a b.bin'");
    scratch_write(state, "rock.gltf",
                  "{\"asset\": {\"version\": \"2.0\"}, \"images\": [{\"uri\": \"rock.png\"}],"
                  "\"buffers\": [{\"uri\": \"a%20b.bin\", \"byteLength\": 36}]}");
    assert_refused(RENDER "rock.gltf", "rock.png is an input");
    assert_refused(RENDER "rock.gltf -o a.png --stats 'a b.bin'", "is an input");
}

static void no_two_outputs_share_a_file(void **state) {
    (void)state;
    shell("ln -s ../n.png sub/ahead.png && ln -s . here");
    const char *const clashes[] = {
        RENDER "plain.pbrt -o n.exr --checkpoint ./n.exr",
        RENDER "plain.pbrt -o n.png --variance ./n.png",
        RENDER "plain.pbrt -o n.png --depth sub/../n.png",
        RENDER "plain.pbrt -o n.png -o here/n.png",
        RENDER "plain.pbrt -o n.png --normal sub/ahead.png",
        RENDER "plain.pbrt -o r.png --stats ./r.png",
        RENDER "plain.pbrt --turntable 3 -o n.png --stats n-002.png",
        "diff r.png i.png --heatmap n.png --signed ./n.png",
        "convert r.png -o n.png -o ./n.png",
    };
    for (size_t index = 0; index < COUNT_OF(clashes); index++) {
        assert_refused(clashes[index], "two outputs");
    }
    assert_refused(RENDER "plain.pbrt --depth a.pfm --depth b.pfm", "given twice");
    assert_refused(RENDER "plain.pbrt --checkpoint a --checkpoint b", "given twice");
    assert_refused("diff r.png i.png --sheet a.png --sheet b.png", "given twice");
    succeeding(RENDER "plain.pbrt -o sub/ahead.png");
    shell("test -L sub/ahead.png && test -f n.png");
}

static void letter_case_counts_as_it_does_on_the_disk(void **state) {
    (void)state;
    FileGuard guard = {0};
    Error error;
    assert_succeeds(guard_output(&guard, "new.png", &error), error);
    const bool disk_ignores_case = access("R.PNG", F_OK) == 0;
    assert_int_equal(guard_output(&guard, "NEW.png", &error), !disk_ignores_case);
    assert_false(guard_output(&guard, "./NEW.png", &error));
    assert_false(guard_output(&guard, "./new.png", &error));
    guard_free(&guard);
}

static void other_commands_spare_their_inputs(void **state) {
    succeeding(RENDER "plain.pbrt --sample-range 0:2 --checkpoint part");
    shell("mkdir a b && cp r.png a/x.png && cp r.png a/x.png.heatmap.png && cp a/* b");
    assert_refused("diff r.png i.png --heatmap r.png", "is an input");
    assert_refused("diff r.png i.png --sheet sub/../i.png", "is an input");
    assert_refused("diff r.png i.png --variance v.pfm --signed v.pfm", "is an input");
    assert_refused("convert r.png --exposure 1 -o ./r.png", "is an input");
    assert_refused("merge part -o n.png --stats ./part", "is an input");
    assert_refused("merge part --checkpoint ./part", "is an input");
    shell("printf '0.1,0.2\\n0.6,0.7\\n' > points.csv && cp r.png sheet.png");
    assert_refused("compare --samplers random,points.csv -o .", "is an input");
    assert_refused("compare plain.pbrt --device cpu --reference sheet.png -o sub/..", "is an input");
    scratch_write(state, "lit.pbrt", WORLD "Material \"diffuse\" \"string normalmap\" \"sheet.png\"\n");
    assert_refused("compare lit.pbrt --device cpu -o .", "is an input");
    assert_int_equal(run_evenray("diff a b --heatmap b").status, 2);
    shell("cmp r.png b/x.png.heatmap.png");
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    shell("chmod 640 r.png && chmod 444 i.png");
    succeeding(RENDER "plain.pbrt -o r.png");
    struct stat status;
    assert_int_equal(stat("r.png", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_refused(RENDER "plain.pbrt -o i.png", "read-only");
    assert_refused("convert r.png -o i.png", "read-only");
}

static void a_read_only_checkpoint_is_resumed_and_left(void **state) {
    (void)state;
    succeeding(RENDER "plain.pbrt --sample-range 0:2 --checkpoint kept");
    shell("cp kept before && chmod a-w kept");
    const Run run = run_evenray(RENDER "plain.pbrt --spp 5 --checkpoint kept -o more.pfm");
    assert_int_equal(run.status, 0);
    assert_contains(run.output, "the new samples are not saved");
    shell("cmp kept before && test -s more.pfm");
    assert_refused("merge before --checkpoint kept", "read-only");
}

static void the_points_for_each_count_are_inputs(void **state) {
    scratch_write(state, "p-2.csv", "0.25,0.25\n0.75,0.75\n");
    assert_refused(RENDER "plain.pbrt --sampler 'p-{spp}.csv' --stats p-2.csv", "p-2.csv");
}

static void an_exposure_that_is_found_late_is_told(void **state) {
    scratch_write(state, "dim.pbrt", "WorldBegin LightSource \"infinite\" \"float scale\" 0.001");
    assert_contains(succeeding(RENDER "dim.pbrt -o dim.png --target-error 0.1 --exposure auto").output,
                    "measured after sampling");
}

static void a_checkpoint_has_one_writer(void **state) {
    (void)state;
    succeeding(RENDER "plain.pbrt --sample-range 0:2 --checkpoint part");
    shell("ln -s film alias");
    WriterLock lock;
    OutputFile saving;
    Error error;
    assert_succeeds(writer_lock_take(&lock, "film", &error) && output_open(&saving, "film", &error), error);
    assert_refused(RENDER "missing.pbrt --checkpoint film", "in use");
    assert_refused(RENDER "plain.pbrt --checkpoint sub/../alias", "in use");
    assert_refused("merge part --checkpoint film", "in use");
    output_discard(&saving);
    writer_lock_release(&lock);

    shell("touch .film.lock .film.77.part"); // as a killed render leaves them
    succeeding(RENDER "plain.pbrt --checkpoint alias");
    assert_null(strstr(list_files().output, "/.film"));
}

static void merge_misses_the_last_parts(void **state) {
    (void)state;
    succeeding(RENDER "plain.pbrt --spp 12 --sample-range 0:4 --checkpoint a");
    succeeding(RENDER "plain.pbrt --spp 12 --sample-range 4:8 --checkpoint b");
    succeeding(RENDER "plain.pbrt --spp 12 --sample-range 8:12 --checkpoint c");
    assert_contains(succeeding("merge b a --checkpoint ab").output, "--sample-range 8:12");
    assert_contains(succeeding("merge ab -o n.png").output, "8 of 12 samples");
    assert_null(strstr(succeeding("merge ab c -o n.png").output, "warning"));
}

static void a_limit_on_file_size_leaves_nothing_behind(void **state) {
    (void)state;
    succeeding(RENDER "plain.pbrt --checkpoint part");
    const char *const commands[] = {"render plain.pbrt --device cpu -o v.pfm", "convert r.png -o v.pfm",
                                    "merge part -o v.pfm", "diff r.png i.png --heatmap v.pfm",
                                    "compare --spp 2 --seeds 2 -o sub"};
    const Run before = list_files();
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        const Run run = run_shell("ulimit -f 1; \"$EVENRAY\" %s", commands[index]);
        assert_contains(run.output, "File too large");
        assert_int_equal(run.status, 3);
        assert_string_equal(list_files().output, before.output);
    }
}

static void statistics_can_go_to_standard_output(void **state) {
    (void)state;
    const char *const commands[] = {RENDER "plain.pbrt --reference r.png --checkpoint part",
                                    RENDER "plain.pbrt --turntable 2", "merge part -o n.png"};
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        json_t *stats = json_loads(run_evenray("%s --stats - 2>/dev/null", commands[index]).output, 0, NULL);
        assert_int_equal(json_integer_value(json_object_get(stats, "width")), 16);
        json_decref(stats);
    }
    assert_int_not_equal(access("-", F_OK), 0);
}

#define folder_test(function) cmocka_unit_test_setup_teardown(function, enter_scratch, scratch_remove)

int main(void) {
    // The tests change folder, so the program needs its full path.
    char *program = realpath(getenv("EVENRAY") ? getenv("EVENRAY") : "build/evenray", NULL);
    setenv("EVENRAY", program ? program : "evenray", 1);
    free(program);
    if (!getcwd(project_root, sizeof project_root)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        folder_test(each_file_that_a_pbrt_scene_names_is_spared),
        folder_test(a_lens_and_its_aperture_are_spared),
        folder_test(each_file_that_a_model_names_is_spared),
        folder_test(no_two_outputs_share_a_file),
        folder_test(letter_case_counts_as_it_does_on_the_disk),
        folder_test(other_commands_spare_their_inputs),
        folder_test(a_replaced_file_keeps_its_permissions),
        folder_test(a_read_only_checkpoint_is_resumed_and_left),
        folder_test(the_points_for_each_count_are_inputs),
        folder_test(an_exposure_that_is_found_late_is_told),
        folder_test(a_checkpoint_has_one_writer),
        folder_test(merge_misses_the_last_parts),
        folder_test(a_limit_on_file_size_leaves_nothing_behind),
        folder_test(statistics_can_go_to_standard_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
