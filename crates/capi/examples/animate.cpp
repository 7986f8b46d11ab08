// animate LAYER MODEL SECONDS CLIP...: plays the clips together, morphs and skins each mesh as a vertex
// shader would, and prints the box around it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <lysa_assets.h>

namespace {

using Point = std::array<float, 3>;

void check(LysaStatus status) {
    if (status != LYSA_STATUS_OK) throw std::runtime_error(lysa_last_error());
}

// The file system is needed only while the model is read.
struct Model : LysaModel {
    Model(const char *layer, const char *path) : LysaModel{} {
        LysaVfs *made;
        check(lysa_vfs_new(&made));
        std::unique_ptr<LysaVfs, decltype(&lysa_vfs_free)> vfs(made, lysa_vfs_free);
        check(lysa_vfs_mount(vfs.get(), layer));
        check(lysa_model_open(vfs.get(), path, this));
    }
    Model(const Model &) = delete;
    Model &operator=(const Model &) = delete;
    ~Model() { lysa_model_free(this); }
};

void add_transformed(Point &sum, const LysaMatrix &matrix, const Point &p, float weight) {
    const float *m = matrix.m;
    for (size_t i = 0; i < 3; i++) {
        sum[i] += weight * (m[i] * p[0] + m[4 + i] * p[1] + m[8 + i] * p[2] + m[12 + i]);
    }
}

// What a vertex shader is given for one node.
struct Uniforms {
    LysaMatrix world;
    std::vector<LysaMatrix> joints;
    std::vector<float> weights;

    Point place(const LysaSurface &surface, size_t vertex) const {
        Point morphed, placed{};
        std::copy_n(surface.positions + 3 * vertex, 3, morphed.begin());
        for (size_t target = 0; target < surface.target_count; target++) {
            const float *offsets = surface.targets[target].positions;
            for (size_t i = 0; offsets && i < 3; i++) morphed[i] += weights[target] * offsets[3 * vertex + i];
        }
        if (joints.empty() || surface.influence_count == 0) {
            add_transformed(placed, world, morphed, 1);
            return placed;
        }
        for (size_t set = 0; set < surface.influence_count; set++) {
            const LysaInfluences &four = surface.influences[set];
            for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
                add_transformed(placed, joints[four.joints[i]], morphed, four.weights[i]);
            }
        }
        return placed;
    }
};

void print_box(const char *name, const LysaMesh &mesh, const Uniforms &uniforms) {
    Point low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
    for (size_t number = 0; number < mesh.surface_count; number++) {
        const LysaSurface &surface = mesh.surfaces[number];
        for (size_t corner = 0; corner < surface.index_count; corner++) {
            const Point point = uniforms.place(surface, surface.indices[corner]);
            for (size_t i = 0; i < 3; i++) {
                low[i] = std::min(low[i], point[i]);
                high[i] = std::max(high[i], point[i]);
            }
        }
    }
    std::printf("%s: %.4f %.4f %.4f to %.4f %.4f %.4f\n", name, low[0], low[1], low[2], high[0], high[1], high[2]);
}

void animate(const LysaModel &model, float seconds, const std::vector<const char *> &clips) {
    LysaPose *made;
    check(lysa_pose_new(&model, &made));
    std::unique_ptr<LysaPose, decltype(&lysa_pose_free)> pose(made, lysa_pose_free);
    for (const char *name : clips) {
        uint32_t clip;
        check(lysa_model_find_clip(&model, name, &clip));
        check(lysa_pose_play(pose.get(), clip, seconds));
    }

    std::vector<LysaMatrix> world(model.node_count);
    check(lysa_pose_world_matrices(pose.get(), world.data(), world.size()));
    for (uint32_t index = 0; index < model.node_count; index++) {
        const LysaNode &node = model.nodes[index];
        if (node.mesh == LYSA_NONE || !node.is_visible) continue;
        Uniforms uniforms{world[index], {}, std::vector<float>(node.weight_count)};
        check(lysa_pose_morph_weights(pose.get(), index, uniforms.weights.data(), uniforms.weights.size()));
        if (node.skin != LYSA_NONE) {
            uniforms.joints.resize(model.skins[node.skin].joint_count);
            check(lysa_pose_joint_matrices(pose.get(), node.skin, uniforms.joints.data(), uniforms.joints.size()));
        }
        print_box(node.name, model.meshes[node.mesh], uniforms);
    }
}

}  // namespace

int main(int argc, char **argv) try {
    if (argc < 4) throw std::runtime_error("usage: animate LAYER MODEL SECONDS CLIP...");
    animate(Model(argv[1], argv[2]), std::stof(argv[3]), {argv + 4, argv + argc});
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
