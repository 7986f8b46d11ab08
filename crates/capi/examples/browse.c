// browse PATH LAYER...: mounts the layers, then lists a directory, describes a model or prints a file.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lysa_assets.h>

static LysaStatus list(const LysaVfs *vfs, const char *directory) {
    LysaListing listing;
    LysaStatus status = lysa_vfs_list(vfs, directory, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        printf("%s%s\n", listing.entries[i].path, listing.entries[i].is_directory ? "/" : "");
    }
    lysa_listing_free(&listing);
    return status;
}

static LysaStatus print_file(const LysaVfs *vfs, const char *path) {
    LysaStream *stream;
    char piece[4096];
    size_t count = sizeof piece;
    LysaStatus status = lysa_vfs_open(vfs, path, &stream);
    while (status == LYSA_STATUS_OK && count == sizeof piece) {
        status = lysa_stream_read(stream, piece, sizeof piece, &count);
        fwrite(piece, 1, count, stdout);
    }
    lysa_stream_free(stream);
    return status;
}

// An engine would upload each of image->levels as it is, and decode only for a GPU without the format.
static LysaStatus describe_image(const LysaImage *image) {
    size_t size = (size_t)4 * image->width * image->height, clear = 0;
    uint8_t *rgba = malloc(size);
    LysaStatus status = lysa_image_decode(image, 0, rgba, size);
    for (size_t i = 3; status == LYSA_STATUS_OK && i < size; i += 4) clear += rgba[i] < 128;
    printf("image %s: %u x %u, %zu levels, %s\n", image->name, (unsigned)image->width,
           (unsigned)image->height, image->level_count, clear > 0 ? "see-through" : "solid");
    free(rgba);
    return status;
}

static void describe_node(const LysaModel *model, const LysaNode *node) {
    printf("node %s", node->name);
    if (node->mesh != LYSA_NONE) {
        const LysaMesh *mesh = &model->meshes[node->mesh];
        for (size_t i = 0; i < mesh->surface_count; i++) {
            uint32_t material = mesh->surfaces[i].material;
            printf(", %zu triangles of %s", mesh->surfaces[i].index_count / 3,
                   material == LYSA_NONE ? "no material" : model->materials[material].name);
        }
        for (size_t i = 0; i < mesh->target_count; i++) printf(", morph %s", mesh->target_names[i]);
    }
    if (node->skin != LYSA_NONE) printf(", %zu joints", model->skins[node->skin].joint_count);
    if (node->light != LYSA_NONE) printf(", light %s", model->lights[node->light].name);
    if (node->camera != LYSA_NONE) printf(", camera %s", model->cameras[node->camera].name);
    printf("%s%s\n", *node->extras ? ", " : "", node->extras);
}

static LysaStatus describe_model(const LysaVfs *vfs, const char *path) {
    LysaModel model;
    LysaStatus status = lysa_model_open(vfs, path, &model);
    for (size_t i = 0; i < model.node_count; i++) describe_node(&model, &model.nodes[i]);
    for (size_t i = 0; i < model.clip_count; i++) {
        const LysaClip *clip = &model.clips[i];
        printf("clip %s: %.3f s, %zu tracks\n", clip->name, clip->duration, clip->track_count);
    }
    for (size_t i = 0; status == LYSA_STATUS_OK && i < model.image_count; i++) {
        status = describe_image(&model.images[i]);
    }
    lysa_model_free(&model);
    return status;
}

static LysaStatus show(const LysaVfs *vfs, const char *path) {
    LysaStat info;
    LysaStatus status = lysa_vfs_stat(vfs, path, &info);
    if (status != LYSA_STATUS_OK) return status;
    if (info.is_directory) return list(vfs, path);
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".assets") == 0) return describe_model(vfs, path);
    return print_file(vfs, path);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: browse PATH LAYER... (lysa-assets %s)\n", lysa_version());
        return 2;
    }
    LysaVfs *vfs;
    LysaStatus status = lysa_vfs_new(&vfs);
    for (int i = 2; status == LYSA_STATUS_OK && i < argc; i++) status = lysa_vfs_mount(vfs, argv[i]);
    if (status == LYSA_STATUS_OK) status = show(vfs, argv[1]);
    if (status != LYSA_STATUS_OK) fprintf(stderr, "error %d: %s\n", (int)status, lysa_last_error());
    lysa_vfs_free(vfs);
    return status != LYSA_STATUS_OK;
}
