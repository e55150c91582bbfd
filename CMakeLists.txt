cmake_minimum_required(VERSION 3.18)
file(STRINGS host/include/baize/base.h version_line REGEX "define BAIZE_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(baize VERSION ${version} LANGUAGES C)

option(BAIZE_TESTS "Build the tests (needs cmocka)" OFF)
option(BAIZE_WERROR "Treat warnings as errors" OFF)
option(BAIZE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(BAIZE_VIEWER AUTO CACHE STRING "Build the viewer: ON, OFF, or AUTO if its packages are found")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Equal bits on every back end and machine need contraction off, in set-up as in the kernels.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
if(BAIZE_WERROR)
  add_compile_options(-Werror)
endif()
if(BAIZE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)

file(GLOB library_sources CONFIGURE_DEPENDS
  host/base/*.c host/model/*.c host/backend/*.c host/backend/cpu/*.c host/backend/opencl/*.c
  host/sim/*.c host/io/*.c)
add_library(baize ${library_sources})
add_library(baize::baize ALIAS baize)
target_include_directories(baize PUBLIC host/include PRIVATE host .)
target_compile_definitions(baize PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(baize
  PRIVATE PkgConfig::OPENCL PkgConfig::YAML PkgConfig::XXHASH Threads::Threads m)
include(cmake/kernels.cmake)

file(GLOB command_sources CONFIGURE_DEPENDS host/cli/*.c)
if(command_sources)
  add_executable(baize_command ${command_sources})
  set_target_properties(baize_command PROPERTIES OUTPUT_NAME baize)
  target_link_libraries(baize_command PRIVATE baize PkgConfig::JANSSON m)
endif()

if(BAIZE_VIEWER)
  add_subdirectory(viewer)
endif()

if(BAIZE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
