# Converts each model when it, one of its side files or gltf2lysa itself changes.
#   cmake -S examples/cmake -B build -G Ninja && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(models LANGUAGES NONE)

set(MODELS "${PROJECT_SOURCE_DIR}/../../fixtures/demo/res/models" CACHE PATH "A folder of glTF files")
find_program(GLTF2LYSA gltf2lysa REQUIRED)

file(GLOB models CONFIGURE_DEPENDS "${MODELS}/*.glb" "${MODELS}/*.gltf")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/res/models")
foreach(model IN LISTS models)
    cmake_path(GET model STEM LAST_ONLY name)
    set(output "${PROJECT_BINARY_DIR}/res/models/${name}.assets")
    set(depfile "${PROJECT_BINARY_DIR}/${name}.d")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${GLTF2LYSA}" --depfile "${depfile}" "${model}" "${output}"
        DEPENDS "${model}" "${GLTF2LYSA}"
        DEPFILE "${depfile}"
        VERBATIM)
    list(APPEND outputs "${output}")
endforeach()
add_custom_target(models ALL DEPENDS ${outputs})
