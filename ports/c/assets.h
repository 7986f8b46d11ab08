#ifndef ASSETS_H
#define ASSETS_H

#include "reader.h"

/* The values of the tag's last byte. */
typedef enum { UNTAGGED, VULKAN, D3D12, TIGHT } row_pitch;

void describe_name(const uint8_t name[64]);
void describe_image(const assets_image *image, const assets_mip *mips, bytes data, row_pitch rule);

#endif
