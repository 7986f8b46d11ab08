#ifndef ASSETS_H
#define ASSETS_H

#include "reader.h"

/* The values of the tag's last byte. */
typedef enum { UNTAGGED, VULKAN, D3D12, TIGHT } row_pitch;

typedef enum { SCENE, IMAGES, TEXTURES, MATERIALS, MESHES, SKINS, NODES, LIGHTS, CAMERAS, CLIPS, TABLES } table;

void describe_pixels(const assets_pixels *image, const assets_mip *mips, bytes data, row_pitch rule);
/* The whole model that ends `room`. A table without a chunk has as many records as in Lysa's view. */
void describe_whole(bytes file, bytes room, const uint32_t lysa_counts[TABLES]);

#endif
