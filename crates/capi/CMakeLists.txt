# Builds the library with cargo. Use it through add_subdirectory or FetchContent, or install it for
# find_package and pkg-config. Either way it gives LysaAssets::static and LysaAssets::shared.
cmake_minimum_required(VERSION 3.21)
project(LysaAssets VERSION 0.2.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(LYSA_ASSETS_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin"
  "$ENV{USERPROFILE}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(LYSA_ASSETS_PROFILE release CACHE STRING "Cargo's profile, whatever the build type is")
set(LYSA_ASSETS_FEATURES "" CACHE STRING "http or https, to download lazy packs")
set(LYSA_ASSETS_RUST_TARGET "" CACHE STRING "Rust's target triple, when cross-compiling")
set(LYSA_ASSETS_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
option(LYSA_ASSETS_INSTALL "Install the libraries, header and package files" ${PROJECT_IS_TOP_LEVEL})
if(CMAKE_CROSSCOMPILING AND NOT LYSA_ASSETS_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile, set LYSA_ASSETS_RUST_TARGET, such as aarch64-linux-android")
endif()

# What cargo calls each file, what it is installed as, and what Rust's standard library links.
set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(static_name liblysa_assets.a)
set(import_name "")
set(shared_folder ${CMAKE_INSTALL_LIBDIR})
set(rustc_flags "")
if(WIN32)
  set(built_name lysa_assets.dll)
  set(shared_name ${built_name})
  set(shared_folder ${CMAKE_INSTALL_BINDIR})
  set(import_name liblysa_assets.dll.a)
  if(MSVC)
    set(static_name lysa_assets.lib)
    set(import_name lysa_assets.dll.lib)
  endif()
  set(system_libraries advapi32 bcrypt dbghelp kernel32 ntdll userenv ws2_32)
elseif(APPLE)
  set(built_name liblysa_assets.dylib)
  set(shared_name liblysa_assets.${abi}.dylib)
  set(soname @rpath/${shared_name})
  set(rustc_flags -Clink-arg=-Wl,-install_name,${soname})
  set(system_libraries iconv)
else()
  set(built_name liblysa_assets.so)
  if(ANDROID)
    set(shared_name ${built_name})
    set(system_libraries dl log m)
  else()
    set(shared_name ${built_name}.${abi})
    set(system_libraries dl m pthread)
  endif()
  set(soname ${shared_name})
  set(rustc_flags -Clink-arg=-Wl,-soname,${soname})
endif()

set(cargo_flags --locked --lib --profile ${LYSA_ASSETS_PROFILE} --target-dir ${LYSA_ASSETS_TARGET_DIR}
  --features=${LYSA_ASSETS_FEATURES})
set(built ${LYSA_ASSETS_TARGET_DIR})
if(LYSA_ASSETS_RUST_TARGET)
  list(APPEND cargo_flags --target ${LYSA_ASSETS_RUST_TARGET})
  string(APPEND built /${LYSA_ASSETS_RUST_TARGET})
endif()
string(REGEX REPLACE "^dev$" debug profile_folder ${LYSA_ASSETS_PROFILE})
string(APPEND built /${profile_folder})

set(_lysa_include_dir ${PROJECT_SOURCE_DIR}/include)
set(_lysa_library_dir ${PROJECT_BINARY_DIR}/lib)
set(_lysa_shared_dir ${_lysa_library_dir})
set(archive_names ${static_name} ${import_name})
list(TRANSFORM archive_names PREPEND ${built}/ OUTPUT_VARIABLE built_archives)
list(TRANSFORM archive_names PREPEND ${_lysa_library_dir}/ OUTPUT_VARIABLE archives)
set(shared ${_lysa_shared_dir}/${shared_name})

# It always runs, since only cargo knows what is out of date.
add_custom_target(lysa_assets_cargo ALL
  COMMAND ${LYSA_ASSETS_CARGO} rustc ${cargo_flags} -- ${rustc_flags}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${_lysa_library_dir}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built_archives} ${_lysa_library_dir}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/${built_name} ${shared}
  BYPRODUCTS ${archives} ${shared}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)

set(scope GLOBAL)
configure_file(cmake/targets.cmake.in build-targets.cmake @ONLY)
include(${PROJECT_BINARY_DIR}/build-targets.cmake)
add_dependencies(LysaAssets::static lysa_assets_cargo)
add_dependencies(LysaAssets::shared lysa_assets_cargo)

if(LYSA_ASSETS_INSTALL)
  include(cmake/install.cmake)
endif()
