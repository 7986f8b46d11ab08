# Copy this folder anywhere. Configure it with -DCMAKE_PREFIX_PATH=<where the library is installed>,
# or with -DLYSA_ASSETS_URL=<the repository's git URL> to fetch and build the library too.
cmake_minimum_required(VERSION 3.21)
project(LysaAssetsExamples C CXX)

if(LYSA_ASSETS_URL)
  include(FetchContent)
  FetchContent_Declare(lysa_assets GIT_REPOSITORY ${LYSA_ASSETS_URL} GIT_TAG main SOURCE_SUBDIR crates/capi)
  FetchContent_MakeAvailable(lysa_assets)
else()
  find_package(LysaAssets 0.2 REQUIRED)
endif()

add_executable(browse browse.c)
target_compile_features(browse PRIVATE c_std_99)
target_link_libraries(browse PRIVATE LysaAssets::static)

add_executable(animate animate.cpp)
target_compile_features(animate PRIVATE cxx_std_17)
target_link_libraries(animate PRIVATE LysaAssets::shared)
